package isa

// The encodings of memory instructions, each named for the first generation that has it.
var (
	smem6 = layout{
		format: SMEM, bytes: 4, prefix: 0xc0000000, mask: 0xf8000000, opcode: field{shift: 22, width: 5},
		dst: field{shift: 15, width: 7}, imm: field{shift: 0, width: 8, scale: 2},
		src: [4]field{{shift: 9, width: 6, scale: 1}, {shift: 0, width: 8}},
	}
	smem8 = layout{
		format: SMEM, bytes: 8, prefix: 0xc0000000, mask: 0xfc000000, opcode: field{shift: 18, width: 8},
		dst: field{shift: 6, width: 7}, imm: field{shift: 32, width: 20},
		src: [4]field{{shift: 0, width: 6, scale: 1}, {shift: 32, width: 7}}, flags: []flag{{GLC, 16}},
	}
	smem9 = layout{
		format: SMEM, bytes: 8, prefix: 0xc0000000, mask: 0xfc000000, opcode: field{shift: 18, width: 8},
		dst: field{shift: 6, width: 7}, imm: field{shift: 32, width: 21, signed: true},
		src: [4]field{{shift: 0, width: 6, scale: 1}, {shift: 32, width: 7}}, flags: []flag{{GLC, 16}},
	}
	smem10 = layout{
		format: SMEM, bytes: 8, prefix: 0xf4000000, mask: 0xfc000000, opcode: field{shift: 18, width: 8},
		dst: field{shift: 6, width: 7}, imm: field{shift: 32, width: 21, signed: true},
		src: scalarSources10, flags: []flag{{GLC, 16}, {DLC, 14}},
	}
	smem11 = layout{
		format: SMEM, bytes: 8, prefix: 0xf4000000, mask: 0xfc000000, opcode: field{shift: 18, width: 8},
		dst: field{shift: 6, width: 7}, imm: field{shift: 32, width: 21, signed: true},
		src: scalarSources10, flags: []flag{{GLC, 14}, {DLC, 13}},
	}
	smem12 = layout{
		format: SMEM, bytes: 8, prefix: 0xf4000000, mask: 0xfc000000, opcode: field{shift: 13, width: 8},
		dst: field{shift: 6, width: 7}, imm: field{shift: 32, width: 24, signed: true},
		src: scalarSources10, flags: []flag{{ScopeSystem, 21}, {GLC | SLC, 23}},
	}

	ds6 = layout{
		format: DS, bytes: 8, prefix: 0xd8000000, mask: 0xfc000000, opcode: field{shift: 18, width: 8},
		dst: field{shift: 56, width: 8}, imm: field{shift: 0, width: 16},
		src: sharedSources, flags: []flag{{GDS, 17}},
	}
	ds8 = layout{
		format: DS, bytes: 8, prefix: 0xd8000000, mask: 0xfc000000, opcode: field{shift: 17, width: 8},
		dst: field{shift: 56, width: 8}, imm: field{shift: 0, width: 16},
		src: sharedSources, flags: []flag{{GDS, 16}},
	}
	ds90a = layout{
		format: DS, bytes: 8, prefix: 0xd8000000, mask: 0xfc000000, opcode: field{shift: 17, width: 8},
		dst: field{shift: 56, width: 8}, imm: field{shift: 0, width: 16}, accumulates: field{shift: 25, width: 1},
		src: sharedSources,
	}
	ds12 = layout{
		format: DS, bytes: 8, prefix: 0xd8000000, mask: 0xfc000000, opcode: field{shift: 18, width: 8},
		dst: field{shift: 56, width: 8}, imm: field{shift: 0, width: 16},
		src: sharedSources,
	}

	flat7 = layout{
		format: FLAT, bytes: 8, prefix: 0xdc000000, mask: 0xfc000000, opcode: field{shift: 18, width: 7},
		dst: field{shift: 56, width: 8},
		src: flatSources, flags: flatFlags7,
	}
	flat9 = layout{
		format: FLAT, bytes: 8, prefix: 0xdc000000, mask: 0xfc00e000, opcode: field{shift: 18, width: 7},
		dst: field{shift: 56, width: 8}, imm: field{shift: 0, width: 12}, accumulates: field{shift: 55, width: 1},
		src: flatSources, flags: flatFlags7,
	}
	global9 = layout{
		format: GLOBAL, bytes: 8, prefix: 0xdc008000, mask: 0xfc00e000, opcode: field{shift: 18, width: 7},
		dst: field{shift: 56, width: 8}, imm: field{shift: 0, width: 13, signed: true}, accumulates: field{shift: 55, width: 1},
		src: globalSources, flags: flatFlags7,
	}
	scratch9 = layout{
		format: SCRATCH, bytes: 8, prefix: 0xdc004000, mask: 0xfc00e000, opcode: field{shift: 18, width: 7},
		dst: field{shift: 56, width: 8}, imm: field{shift: 0, width: 13, signed: true}, accumulates: field{shift: 55, width: 1},
		src: globalSources, flags: flatFlags7,
	}
	flat942 = layout{
		format: FLAT, bytes: 8, prefix: 0xdc000000, mask: 0xfc00e000, opcode: field{shift: 18, width: 7},
		dst: field{shift: 56, width: 8}, imm: field{shift: 0, width: 12}, accumulates: field{shift: 55, width: 1},
		src: flatSources, flags: flatFlags942,
	}
	global942 = layout{
		format: GLOBAL, bytes: 8, prefix: 0xdc008000, mask: 0xfc00e000, opcode: field{shift: 18, width: 7},
		dst: field{shift: 56, width: 8}, imm: field{shift: 0, width: 13, signed: true}, accumulates: field{shift: 55, width: 1},
		src: globalSources, flags: flatFlags942,
	}
	scratch942 = layout{
		format: SCRATCH, bytes: 8, prefix: 0xdc004000, mask: 0xfc00c000, opcode: field{shift: 18, width: 7},
		dst: field{shift: 56, width: 8}, imm: field{shift: 0, width: 13, signed: true},
		hasAddress: field{shift: 13, width: 1}, accumulates: field{shift: 55, width: 1},
		src: globalSources, flags: flatFlags942,
	}
	flat10 = layout{
		format: FLAT, bytes: 8, prefix: 0xdc000000, mask: 0xfc00e000, opcode: field{shift: 18, width: 7},
		dst: field{shift: 56, width: 8}, imm: field{shift: 0, width: 11}, ones: 0x7d << 48,
		src: flatSources, flags: flatFlags10,
	}
	global10 = layout{
		format: GLOBAL, bytes: 8, prefix: 0xdc008000, mask: 0xfc00e000, opcode: field{shift: 18, width: 7},
		dst: field{shift: 56, width: 8}, imm: field{shift: 0, width: 12, signed: true},
		src: globalSources, flags: flatFlags10,
	}
	scratch10 = layout{
		format: SCRATCH, bytes: 8, prefix: 0xdc004000, mask: 0xfc00e000, opcode: field{shift: 18, width: 7},
		dst: field{shift: 56, width: 8}, imm: field{shift: 0, width: 12, signed: true},
		src: globalSources, flags: flatFlags10,
	}
	flat11 = layout{
		format: FLAT, bytes: 8, prefix: 0xdc000000, mask: 0xfc030000, opcode: field{shift: 18, width: 7},
		dst: field{shift: 56, width: 8}, imm: field{shift: 0, width: 12}, ones: 0x7c << 48,
		src: flatSources, flags: flatFlags11,
	}
	global11 = layout{
		format: GLOBAL, bytes: 8, prefix: 0xdc020000, mask: 0xfc030000, opcode: field{shift: 18, width: 7},
		dst: field{shift: 56, width: 8}, imm: field{shift: 0, width: 13, signed: true},
		src: globalSources, flags: flatFlags11,
	}
	scratch11 = layout{
		format: SCRATCH, bytes: 8, prefix: 0xdc010000, mask: 0xfc030000, opcode: field{shift: 18, width: 7},
		dst: field{shift: 56, width: 8}, imm: field{shift: 0, width: 13, signed: true}, hasAddress: field{shift: 55, width: 1},
		src: globalSources, flags: flatFlags11,
	}
	flat12 = layout{
		format: FLAT, bytes: 12, prefix: 0xec000000, mask: 0xff000000, opcode: field{shift: 14, width: 8},
		dst: field{shift: 32, width: 8}, imm: field{shift: 72, width: 24, signed: true}, ones: 0x7c,
		src: [4]field{{shift: 64, width: 8}, {}, {shift: 55, width: 8}}, flags: flatFlags12,
	}
	global12 = layout{
		format: GLOBAL, bytes: 12, prefix: 0xee000000, mask: 0xff000000, opcode: field{shift: 14, width: 8},
		dst: field{shift: 32, width: 8}, imm: field{shift: 72, width: 24, signed: true},
		src: globalSources12, flags: flatFlags12,
	}
	scratch12 = layout{
		format: SCRATCH, bytes: 12, prefix: 0xed000000, mask: 0xff000000, opcode: field{shift: 14, width: 8},
		dst: field{shift: 32, width: 8}, imm: field{shift: 72, width: 24, signed: true}, hasAddress: field{shift: 49, width: 1},
		src: globalSources12, flags: flatFlags12,
	}

	mubuf6 = layout{
		format: MUBUF, bytes: 8, prefix: 0xe0000000, mask: 0xfc010000, opcode: field{shift: 18, width: 7},
		dst: field{shift: 40, width: 8}, imm: field{shift: 0, width: 12},
		src: bufferSources, flags: []flag{{OffEn | IdxEn, 12}, {GLC, 14}, {Addr64, 15}, {SLC, 54}},
	}
	mubuf8 = layout{
		format: MUBUF, bytes: 8, prefix: 0xe0000000, mask: 0xfc010000, opcode: field{shift: 18, width: 7},
		dst: field{shift: 40, width: 8}, imm: field{shift: 0, width: 12}, accumulates: field{shift: 55, width: 1},
		src: bufferSources, flags: []flag{{OffEn | IdxEn, 12}, {GLC, 14}, {SLC, 17}},
	}
	mubuf942 = layout{
		format: MUBUF, bytes: 8, prefix: 0xe0000000, mask: 0xfc010000, opcode: field{shift: 18, width: 7},
		dst: field{shift: 40, width: 8}, imm: field{shift: 0, width: 12}, accumulates: field{shift: 55, width: 1},
		src: bufferSources, flags: []flag{{OffEn | IdxEn, 12}, {SC0, 14}, {SC1, 15}, {NT, 17}},
	}
	mubuf10 = layout{
		format: MUBUF, bytes: 8, prefix: 0xe0000000, mask: 0xfc010000, opcode: field{shift: 18, width: 8},
		dst: field{shift: 40, width: 8}, imm: field{shift: 0, width: 12},
		src: bufferSources, flags: []flag{{OffEn | IdxEn, 12}, {GLC, 14}, {DLC, 15}, {SLC, 54}},
	}
	mubuf11 = layout{
		format: MUBUF, bytes: 8, prefix: 0xe0000000, mask: 0xfc000000, opcode: field{shift: 18, width: 8},
		dst: field{shift: 40, width: 8}, imm: field{shift: 0, width: 12},
		src: bufferSources, flags: []flag{{OffEn | IdxEn, 54}, {SLC, 12}, {DLC, 13}, {GLC, 14}},
	}
	mubuf12 = layout{
		format: MUBUF, bytes: 12, prefix: 0xc4000000, mask: 0xfc400000, opcode: field{shift: 14, width: 8},
		dst: field{shift: 32, width: 8}, imm: field{shift: 72, width: 23}, ones: 1 << 55,
		src:   [4]field{{shift: 64, width: 8}, {shift: 41, width: 7}, {shift: 0, width: 7}, {shift: 32, width: 8}},
		flags: []flag{{OffEn | IdxEn, 62}, {ScopeSystem, 50}, {GLC | SLC, 52}, {DLC, 54}},
	}
)

var (
	scalarSources10 = [4]field{{shift: 0, width: 6, scale: 1}, {shift: 57, width: 7}}
	sharedSources   = [4]field{{shift: 32, width: 8}, {shift: 40, width: 8}, {shift: 48, width: 8}}
	flatSources     = [4]field{{shift: 32, width: 8}, {}, {shift: 40, width: 8}}
	globalSources   = [4]field{{shift: 32, width: 8}, {shift: 48, width: 7}, {shift: 40, width: 8}}
	globalSources12 = [4]field{{shift: 64, width: 8}, {shift: 0, width: 7}, {shift: 55, width: 8}}
	bufferSources   = [4]field{{shift: 32, width: 8}, {shift: 48, width: 5, scale: 2}, {shift: 56, width: 8}, {shift: 40, width: 8}}

	flatFlags7   = []flag{{GLC | SLC, 16}}
	flatFlags942 = []flag{{SC0 | NT, 16}, {SC1, 25}}
	flatFlags10  = []flag{{GLC | SLC, 16}, {DLC, 12}}
	flatFlags11  = []flag{{GLC | SLC, 14}, {DLC, 13}}
	flatFlags12  = []flag{{ScopeSystem, 50}, {GLC | SLC, 52}, {DLC, 54}}
)
