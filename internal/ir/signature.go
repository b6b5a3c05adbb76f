package ir

// The signature of an intrinsic is its result, a colon and its parameters, with a letter for each type:
//
//	v void    b i1    c i8    s i16    i i32    l i64    h half    f float    d double    m metadata
//	n any scalar integer    p any scalar pointer    0 to 9 a pointer into that space    ? any type
//	g <2 x float>    H <2 x half>    S <2 x i16>    Y <2 x bfloat>, or as it used to be spelled, <2 x i16>
//	I, F, P, T  the overloaded type, which is the same wherever it appears: integers, floats, pointers, anything
//	J, B        integers, or i1, with as many lanes as the overloaded type
//	E           the element of the overloaded type, which is a vector
//
// A # precedes an argument that must be a constant, and braces enclose the fields of a struct.
var signatures = [NumOps]string{
	OpAbs: "I:I#b", OpSMin: "I:II", OpSMax: "I:II", OpUMin: "I:II", OpUMax: "I:II", OpSCmp: "J:II", OpUCmp: "J:II",
	OpFShl: "I:III", OpFShr: "I:III", OpBSwap: "I:I", OpBitReverse: "I:I", OpCtPop: "I:I", OpCtlz: "I:I#b", OpCttz: "I:I#b",
	OpSAddSat: "I:II", OpUAddSat: "I:II", OpSSubSat: "I:II", OpUSubSat: "I:II", OpSShlSat: "I:II", OpUShlSat: "I:II",
	OpSAddOverflow: "{IB}:II", OpUAddOverflow: "{IB}:II", OpSSubOverflow: "{IB}:II", OpUSubOverflow: "{IB}:II",
	OpSMulOverflow: "{IB}:II", OpUMulOverflow: "{IB}:II", OpPtrMask: "P:PJ",

	OpFAbs: "F:F", OpCopySign: "F:FF", OpFMA: "F:FFF", OpFMulAdd: "F:FFF", OpSqrt: "F:F",
	OpMinNum: "F:FF", OpMaxNum: "F:FF", OpMinimum: "F:FF", OpMaximum: "F:FF", OpMinimumNum: "F:FF", OpMaximumNum: "F:FF",
	OpFloor: "F:F", OpCeil: "F:F", OpFTrunc: "F:F", OpRint: "F:F", OpNearbyInt: "F:F", OpRound: "F:F", OpRoundEven: "F:F",
	OpLRint: "J:F", OpLLRint: "J:F", OpLRound: "J:F", OpLLRound: "J:F", OpFPToSISat: "J:F", OpFPToUISat: "J:F",
	OpCanonicalize: "F:F", OpIsFPClass: "B:F#i", OpLdexp: "F:FJ", OpFrexp: "{FJ}:F",
	OpExp: "F:F", OpExp2: "F:F", OpExp10: "F:F", OpLog: "F:F", OpLog2: "F:F", OpLog10: "F:F",
	OpSin: "F:F", OpCos: "F:F", OpPow: "F:FF", OpPowI: "F:Fn",

	OpReduceAdd: "E:I", OpReduceMul: "E:I", OpReduceAnd: "E:I", OpReduceOr: "E:I", OpReduceXor: "E:I",
	OpReduceSMin: "E:I", OpReduceSMax: "E:I", OpReduceUMin: "E:I", OpReduceUMax: "E:I",
	OpReduceFAdd: "E:EF", OpReduceFMul: "E:EF", OpReduceFMin: "E:F", OpReduceFMax: "E:F",

	OpMemCpy: "v:ppn", OpMemMove: "v:ppn", OpMemSet: "v:pcn", OpLifetimeStart: "v:p", OpLifetimeEnd: "v:p",
	OpAssume: "v:b", OpNoAliasScopeDecl: "v:m", OpSideEffect: "v:", OpDoNothing: "v:", OpExpect: "I:II",
	OpStackSave: "p:", OpStackRestore: "v:p", OpTrap: "v:", OpDebugTrap: "v:", OpReadCycleCounter: "l:",

	OpWorkitemIDX: "i:", OpWorkitemIDY: "i:", OpWorkitemIDZ: "i:", OpWorkgroupIDX: "i:", OpWorkgroupIDY: "i:", OpWorkgroupIDZ: "i:",
	OpImplicitArgPtr: "4:", OpKernargSegmentPtr: "4:", OpDispatchPtr: "4:", OpQueuePtr: "4:", OpDispatchID: "l:",
	OpGroupStaticSize: "i:", OpWavefrontSize: "i:", OpIsShared: "b:0", OpIsPrivate: "b:0",

	OpSBarrier: "v:", OpWaveBarrier: "v:", OpSWaitcnt: "v:#i", OpSSleep: "v:#i", OpEndProgram: "v:",
	OpBallot: "n:b", OpReadFirstLane: "T:T", OpReadLane: "T:Ti", OpWriteLane: "T:TiT", OpMbcntLo: "i:ii", OpMbcntHi: "i:ii",
	OpDSPermute: "i:ii", OpDSBpermute: "i:ii", OpDSSwizzle: "i:i#i", OpUpdateDPP: "T:TT#i#i#i#b",
	OpSetInactive: "T:TT", OpStrictWWM: "T:T", OpWaveScan: "{II}:I", OpDSAppend: "i:p#b", OpDSConsume: "i:p#b",
	OpBarrierSignal: "v:#i", OpBarrierSignalIsFirst: "b:#i", OpBarrierWait: "v:#s",
	OpMoveDPP8: "T:T#i", OpPermLane16: "T:TTii#b#b", OpPermLaneX16: "T:TTii#b#b", OpPermLane64: "T:T",

	OpFromFP8: "f:i#i", OpFromFP8Pair: "g:i#b", OpToFP8Pair: "i:ffi#b", OpToFP8Stochastic: "i:fii#i",
	OpFromBF8: "f:i#i", OpFromBF8Pair: "g:i#b", OpToBF8Pair: "i:ffi#b", OpToBF8Stochastic: "i:fii#i",

	OpRcp: "F:F", OpRsq: "F:F", OpNativeSqrt: "F:F", OpNativeExp2: "F:F", OpNativeLog2: "F:F", OpNativeSin: "F:F", OpNativeCos: "F:F",
	OpFract: "F:F", OpFrexpMant: "F:F", OpFrexpExp: "J:F", OpFMed3: "F:FFF", OpClass: "b:Fi", OpTrigPreop: "F:Fi",
	OpDivScale: "{Fb}:FF#b", OpDivFmas: "F:FFFb", OpDivFixup: "F:FFF", OpMulU24: "n:ii", OpMulI24: "n:ii",
	OpMulHiU24: "i:ii", OpMulHiI24: "i:ii", OpUBfe: "I:Iii", OpSBfe: "I:Iii", OpAlignByte: "i:iii", OpPerm: "i:iii",
}

// Accepts reports whether an intrinsic can have that result and those arguments.
func (ts *Types) Accepts(op Op, result Type, args []*Value) bool {
	return signatures[op] == "" || ts.Matches(signatures[op], result, args)
}

// Matches reports whether a signature allows that result and those arguments.
func (ts *Types) Matches(signature string, result Type, args []*Value) bool {
	colon := 1
	for signature[colon] != ':' {
		colon++
	}
	m := matcher{overloaded: result}
	letters := signature[colon+1:]
	for _, arg := range args { // the overloaded type first, since the others depend on it
		if letters != "" && letters[0] == '#' {
			if letters = letters[1:]; arg.Op != OpConst {
				return false
			}
		}
		if letters == "" {
			return false
		}
		if c := letters[0]; c == 'I' || c == 'F' || c == 'P' || c == 'T' {
			m.overloaded = arg.Type
		}
		letters = letters[1:]
	}
	return letters == "" && m.matchesArgs(signature[colon+1:], args) && m.matchesResult(ts, signature[:colon], result)
}

// A matcher compares types with the letters of a signature.
type matcher struct{ overloaded Type }

func (m matcher) matchesArgs(letters string, args []*Value) bool {
	for _, arg := range args {
		if letters[0] == '#' {
			letters = letters[1:]
		}
		if !m.matches(letters[0], arg.Type) {
			return false
		}
		letters = letters[1:]
	}
	return true
}

func (m matcher) matchesResult(ts *Types, letters string, t Type) bool {
	if letters[0] != '{' {
		return m.matches(letters[0], t)
	}
	if t.Kind() != KindStruct || ts.NumElems(t) != len(letters)-2 {
		return false
	}
	for i, field := range ts.Composite(t).Elems {
		if !m.matches(letters[1+i], field) {
			return false
		}
	}
	return true
}

var typeOfLetter = [...]Type{'b': I1, 'c': I8, 's': I16, 'i': I32, 'l': I64, 'h': F16, 'f': F32, 'd': F64, 'm': Metadata, 'v': Void}

func (m matcher) matches(letter byte, t Type) bool {
	switch letter {
	case 'I':
		return t == m.overloaded && t.IsInt()
	case 'F':
		return t == m.overloaded && t.isReal()
	case 'P':
		return t == m.overloaded && t.IsPointer()
	case 'T':
		return t == m.overloaded && t != Metadata
	case 'J':
		return t.IsInt() && t.Lanes() == m.overloaded.Lanes()
	case 'B':
		return t == m.overloaded.WithElem(I1)
	case 'E':
		return t == m.overloaded.Elem() && m.overloaded.IsVector()
	case 'n':
		return t.isScalarInt()
	case 'p':
		return t.isScalarPointer()
	case 'g':
		return t == Vector(F32, 2)
	case 'H':
		return t == Vector(F16, 2)
	case 'S':
		return t == Vector(I16, 2)
	case 'Y':
		return t == Vector(BF16, 2) || t == Vector(I16, 2)
	case '?':
		return true
	}
	if letter <= '9' {
		return t.isScalarPointer() && t.Space() == Space(letter-'0')
	}
	return t == typeOfLetter[letter]
}

func (t Type) isScalarInt() bool     { return t.IsInt() && !t.IsVector() }
func (t Type) isScalarPointer() bool { return t.IsPointer() && !t.IsVector() }

// isReal is IsFloat, and true of formats such as fp128 as well.
func (t Type) isReal() bool { return t.IsFloat() || t.Kind() == KindOpaque && t.Bits() > 0 }
