package isa

// The encodings of the ALUs, each named for the first generation that has it.
var (
	sop1 = layout{
		format: SOP1, bytes: 4, prefix: 0xbe800000, mask: 0xff800000, opcode: field{shift: 8, width: 8},
		dst: field{shift: 16, width: 7}, imm: field{shift: 0, width: 8},
		src: [4]field{{shift: 0, width: 8}},
	}
	sop2 = layout{
		format: SOP2, bytes: 4, prefix: 0x80000000, mask: 0xc0000000, opcode: field{shift: 23, width: 7},
		dst: field{shift: 16, width: 7},
		src: [4]field{{shift: 0, width: 8}, {shift: 8, width: 8}},
	}
	sopk = layout{
		format: SOPK, bytes: 4, prefix: 0xb0000000, mask: 0xf0000000, opcode: field{shift: 23, width: 5},
		dst: field{shift: 16, width: 7}, imm: field{shift: 0, width: 16, signed: true},
		src: [4]field{{shift: 16, width: 7}},
	}
	sopc = layout{
		format: SOPC, bytes: 4, prefix: 0xbf000000, mask: 0xff800000, opcode: field{shift: 16, width: 7},
		imm: field{shift: 8, width: 4},
		src: [4]field{{shift: 0, width: 8}, {shift: 8, width: 8}},
	}
	sopp = layout{
		format: SOPP, bytes: 4, prefix: 0xbf800000, mask: 0xff800000, opcode: field{shift: 16, width: 7},
		imm: field{shift: 0, width: 16, signed: true},
	}
	vop1of6 = layout{
		format: VOP1, bytes: 4, prefix: 0x7e000000, mask: 0xfe000000, opcode: field{shift: 9, width: 8},
		firstOpcode: 384, numOpcodes: 128, dst: field{shift: 17, width: 8},
		src: [4]field{{shift: 0, width: 9}},
	}
	vop1of8 = layout{
		format: VOP1, bytes: 4, prefix: 0x7e000000, mask: 0xfe000000, opcode: field{shift: 9, width: 8},
		firstOpcode: 320, numOpcodes: 128, dst: field{shift: 17, width: 8},
		src: [4]field{{shift: 0, width: 9}},
	}
	vop2 = layout{
		format: VOP2, bytes: 4, prefix: 0x00000000, mask: 0x80000000, opcode: field{shift: 25, width: 6},
		firstOpcode: 256, numOpcodes: 62, dst: field{shift: 17, width: 8},
		src: [4]field{{shift: 0, width: 9}, {shift: 9, width: 8}},
	}
	vopc = layout{
		format: VOPC, bytes: 4, prefix: 0x7c000000, mask: 0xfe000000, opcode: field{shift: 17, width: 8},
		numOpcodes: 256,
		src:        [4]field{{shift: 0, width: 9}, {shift: 9, width: 8}},
	}
	vop3of6 = layout{
		format: VOP3, bytes: 8, prefix: 0xd0000000, mask: 0xfc000000, opcode: field{shift: 17, width: 9},
		dst: field{shift: 0, width: 8},
		src: vop3Sources, flags: []flag{{negs, 61}, {abses, 8}, {Clamp, 11}, {Div2, 59}},
	}
	carry6 = layout{
		format: VOP3, bytes: 8, prefix: 0xd0000000, mask: 0xfc000000, opcode: field{shift: 17, width: 9},
		dst: field{shift: 0, width: 8}, carry: field{shift: 8, width: 7},
		src: vop3Sources, flags: []flag{{negs, 61}, {Div2, 59}},
	}
	vop3of8 = layout{
		format: VOP3, bytes: 8, prefix: 0xd0000000, mask: 0xfc000000, opcode: field{shift: 16, width: 10},
		dst: field{shift: 0, width: 8},
		src: vop3Sources, flags: vop3Flags,
	}
	carry8 = layout{
		format: VOP3, bytes: 8, prefix: 0xd0000000, mask: 0xfc000000, opcode: field{shift: 16, width: 10},
		dst: field{shift: 0, width: 8}, carry: field{shift: 8, width: 7},
		src: vop3Sources, flags: carryFlags,
	}
	vop3of10 = layout{
		format: VOP3, bytes: 8, prefix: 0xd4000000, mask: 0xfc000000, opcode: field{shift: 16, width: 10},
		dst: field{shift: 0, width: 8},
		src: vop3Sources, flags: vop3Flags,
	}
	carry10 = layout{
		format: VOP3, bytes: 8, prefix: 0xd4000000, mask: 0xfc000000, opcode: field{shift: 16, width: 10},
		dst: field{shift: 0, width: 8}, carry: field{shift: 8, width: 7},
		src: vop3Sources, flags: carryFlags,
	}
	vop3p9 = layout{
		format: VOP3P, bytes: 8, prefix: 0xd3800000, mask: 0xff800000, opcode: field{shift: 16, width: 7},
		dst: field{shift: 0, width: 8},
		src: vop3Sources, flags: packedFlags,
	}
	vop3p10 = layout{
		format: VOP3P, bytes: 8, prefix: 0xcc000000, mask: 0xff800000, opcode: field{shift: 16, width: 7},
		dst: field{shift: 0, width: 8},
		src: vop3Sources, flags: packedFlags,
	}
	mfma = layout{
		format: MFMA, bytes: 8, prefix: 0xd3800000, mask: 0xff800000, opcode: field{shift: 16, width: 7},
		dst: field{shift: 0, width: 8}, imm: field{shift: 8, width: 7},
		src: vop3Sources,
	}

	// The two halves of a VOPD instruction. The second result is odd if the first is even, and even if it is odd.
	dualX = layout{
		format: VOP2, bytes: 8, prefix: 0xc8000000, mask: 0xfc000000, opcode: field{shift: 22, width: 4},
		dst: field{shift: 56, width: 8},
		src: [4]field{{shift: 0, width: 9}, {shift: 9, width: 8}},
	}
	dualY = layout{
		format: VOP2, bytes: 8, prefix: 0xc8000000, mask: 0xfc000000, opcode: field{shift: 17, width: 5},
		dst: field{shift: 49, width: 7, scale: 1},
		src: [4]field{{shift: 32, width: 9}, {shift: 41, width: 8}},
	}
)

var (
	vop3Sources = [4]field{{shift: 32, width: 9}, {shift: 41, width: 9}, {shift: 50, width: 9}}
	vop3Flags   = []flag{{negs, 61}, {abses, 8}, {Clamp, 15}, {Div2, 59}, {opSels | OpSelDst, 11}}
	carryFlags  = []flag{{negs, 61}, {Clamp, 15}, {Div2, 59}}
	packedFlags = []flag{{negs, 61}, {abses, 8}, {Clamp, 15}, {opSels, 11}, {OpSelHi0 | OpSelHi1, 59}, {OpSelHi2, 14}}

	mfmaLanePattern = field{shift: 61, width: 3}
	mfmaAccumulates = [3]field{{shift: 59, width: 1}, {shift: 60, width: 1}, {shift: 15, width: 1}} // of A, of B, and of C and D
)
