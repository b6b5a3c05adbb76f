package isa

// The encodings, each named for the first generation that has it.
var (
	sop1 = layout{
		format: SOP1, bytes: 4, prefix: 0xbe800000, mask: 0xff800000, opcode: field{shift: 8, width: 8},
		dst: field{shift: 16, width: 7},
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
	smem6 = layout{
		format: SMEM, bytes: 4, prefix: 0xc0000000, mask: 0xf8000000, opcode: field{shift: 22, width: 5},
		dst: field{shift: 15, width: 7}, imm: field{shift: 0, width: 8, scale: 2},
		src: [4]field{{shift: 9, width: 6, scale: 1}, {shift: 0, width: 8}},
	}
	smem8 = layout{
		format: SMEM, bytes: 8, prefix: 0xc0000000, mask: 0xfc000000, opcode: field{shift: 18, width: 8},
		dst: field{shift: 6, width: 7}, imm: field{shift: 32, width: 20},
		src:   [4]field{{shift: 0, width: 6, scale: 1}, {shift: 32, width: 7}},
		flags: []flag{{GLC, 16}},
	}
	smem9 = layout{
		format: SMEM, bytes: 8, prefix: 0xc0000000, mask: 0xfc000000, opcode: field{shift: 18, width: 8},
		dst: field{shift: 6, width: 7}, imm: field{shift: 32, width: 21, signed: true},
		src:   [4]field{{shift: 0, width: 6, scale: 1}, {shift: 32, width: 7}},
		flags: []flag{{GLC, 16}},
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
		dst:   field{shift: 0, width: 8},
		src:   [4]field{{shift: 32, width: 9}, {shift: 41, width: 9}, {shift: 50, width: 9}},
		flags: []flag{{negs, 61}, {abses, 8}, {Clamp, 11}, {Div2, 59}},
	}
	carry6 = layout{
		format: VOP3, bytes: 8, prefix: 0xd0000000, mask: 0xfc000000, opcode: field{shift: 17, width: 9},
		dst: field{shift: 0, width: 8}, carry: field{shift: 8, width: 7},
		src:   [4]field{{shift: 32, width: 9}, {shift: 41, width: 9}, {shift: 50, width: 9}},
		flags: []flag{{negs, 61}, {Div2, 59}},
	}
	vop3of8 = layout{
		format: VOP3, bytes: 8, prefix: 0xd0000000, mask: 0xfc000000, opcode: field{shift: 16, width: 10},
		dst:   field{shift: 0, width: 8},
		src:   [4]field{{shift: 32, width: 9}, {shift: 41, width: 9}, {shift: 50, width: 9}},
		flags: []flag{{negs, 61}, {abses, 8}, {Clamp, 15}, {Div2, 59}, {opSels | OpSelDst, 11}},
	}
	carry8 = layout{
		format: VOP3, bytes: 8, prefix: 0xd0000000, mask: 0xfc000000, opcode: field{shift: 16, width: 10},
		dst: field{shift: 0, width: 8}, carry: field{shift: 8, width: 7},
		src:   [4]field{{shift: 32, width: 9}, {shift: 41, width: 9}, {shift: 50, width: 9}},
		flags: []flag{{negs, 61}, {Clamp, 15}, {Div2, 59}},
	}
	vop3p = layout{
		format: VOP3P, bytes: 8, prefix: 0xd3800000, mask: 0xff800000, opcode: field{shift: 16, width: 7},
		dst:   field{shift: 0, width: 8},
		src:   [4]field{{shift: 32, width: 9}, {shift: 41, width: 9}, {shift: 50, width: 9}},
		flags: []flag{{negs, 61}, {abses, 8}, {Clamp, 15}, {opSels, 11}, {OpSelHi0 | OpSelHi1, 59}, {OpSelHi2, 14}},
	}
	ds6 = layout{
		format: DS, bytes: 8, prefix: 0xd8000000, mask: 0xfc000000, opcode: field{shift: 18, width: 8},
		dst: field{shift: 56, width: 8}, imm: field{shift: 0, width: 16},
		src:   [4]field{{shift: 32, width: 8}, {shift: 40, width: 8}, {shift: 48, width: 8}},
		flags: []flag{{GDS, 17}},
	}
	ds8 = layout{
		format: DS, bytes: 8, prefix: 0xd8000000, mask: 0xfc000000, opcode: field{shift: 17, width: 8},
		dst: field{shift: 56, width: 8}, imm: field{shift: 0, width: 16},
		src:   [4]field{{shift: 32, width: 8}, {shift: 40, width: 8}, {shift: 48, width: 8}},
		flags: []flag{{GDS, 16}},
	}
	flat7 = layout{
		format: FLAT, bytes: 8, prefix: 0xdc000000, mask: 0xfc000000, opcode: field{shift: 18, width: 7},
		dst:   field{shift: 56, width: 8},
		src:   [4]field{{shift: 32, width: 8}, {}, {shift: 40, width: 8}},
		flags: []flag{{GLC | SLC, 16}},
	}
	flat9 = layout{
		format: FLAT, bytes: 8, prefix: 0xdc000000, mask: 0xfc00e000, opcode: field{shift: 18, width: 7},
		dst: field{shift: 56, width: 8}, imm: field{shift: 0, width: 12},
		src:   [4]field{{shift: 32, width: 8}, {}, {shift: 40, width: 8}},
		flags: []flag{{GLC | SLC, 16}},
	}
	global9 = layout{
		format: GLOBAL, bytes: 8, prefix: 0xdc008000, mask: 0xfc00e000, opcode: field{shift: 18, width: 7},
		dst: field{shift: 56, width: 8}, imm: field{shift: 0, width: 13, signed: true},
		src:   [4]field{{shift: 32, width: 8}, {shift: 48, width: 7}, {shift: 40, width: 8}},
		flags: []flag{{GLC | SLC, 16}},
	}
	scratch9 = layout{
		format: SCRATCH, bytes: 8, prefix: 0xdc004000, mask: 0xfc00e000, opcode: field{shift: 18, width: 7},
		dst: field{shift: 56, width: 8}, imm: field{shift: 0, width: 13, signed: true},
		src:   [4]field{{shift: 32, width: 8}, {shift: 48, width: 7}, {shift: 40, width: 8}},
		flags: []flag{{GLC | SLC, 16}},
	}
	mubuf6 = layout{
		format: MUBUF, bytes: 8, prefix: 0xe0000000, mask: 0xfc010000, opcode: field{shift: 18, width: 7},
		dst: field{shift: 40, width: 8}, imm: field{shift: 0, width: 12},
		src:   [4]field{{shift: 32, width: 8}, {shift: 48, width: 5, scale: 2}, {shift: 56, width: 8}, {shift: 40, width: 8}},
		flags: []flag{{OffEn | IdxEn, 12}, {GLC, 14}, {Addr64, 15}, {SLC, 54}},
	}
	mubuf8 = layout{
		format: MUBUF, bytes: 8, prefix: 0xe0000000, mask: 0xfc010000, opcode: field{shift: 18, width: 7},
		dst: field{shift: 40, width: 8}, imm: field{shift: 0, width: 12},
		src:   [4]field{{shift: 32, width: 8}, {shift: 48, width: 5, scale: 2}, {shift: 56, width: 8}, {shift: 40, width: 8}},
		flags: []flag{{OffEn | IdxEn, 12}, {GLC, 14}, {SLC, 17}},
	}
)
