package ir

// An Op is what a value is or does. Intrinsics are ops too: their Args are those of LLVM 22's call.
type Op uint16

// The ops. Each has a row in the table of ops.
const (
	// Constants and parameters, which are in no block. A cast, a getelementptr or a binary op in no block is a constant expression.
	OpInvalid   Op = iota
	OpParam        // Aux is its position
	OpConst        // a scalar of at most 64 bits, null included; Aux is its bits, zero-extended
	OpWideConst    // a wider integer; Args are i64 constants, the lowest first
	OpZero         // of any type that OpConst cannot have
	OpUndef
	OpPoison
	OpAggregate // a struct, an array or a vector; Args are its elements
	OpData      // an array of scalars of 8, 16, 32 or 64 bits, in Notes.Data
	OpGlobal    // Aux is an index into Module.Globals
	OpMeta      // an argument of an intrinsic: Notes.Meta, or a local value in Args[0]
	OpAsm       // the callee in Notes.Asm

	// What passes leave for the sweep.
	OpForward // replaced by Args[0]
	OpRemoved

	// Terminators. Their targets are the block's Succs.
	OpBr
	OpCondBr // condition; the target for true comes first
	OpSwitch // value, then the constant of each successor after the first, which is the default
	OpRet    // result, if any
	OpUnreachable

	// Arithmetic.
	OpAdd
	OpSub
	OpMul
	OpUDiv
	OpSDiv
	OpURem
	OpSRem
	OpShl
	OpLShr
	OpAShr
	OpAnd
	OpOr
	OpXor
	OpFNeg
	OpFAdd
	OpFSub
	OpFMul
	OpFDiv
	OpFRem
	OpICmp // Aux is a Predicate
	OpFCmp // likewise
	OpSelect
	OpFreeze
	OpPhi

	// Casts.
	OpTrunc
	OpZExt
	OpSExt
	OpFPTrunc
	OpFPExt
	OpFPToUI
	OpFPToSI
	OpUIToFP
	OpSIToFP
	OpPtrToInt
	OpIntToPtr
	OpAddrSpaceCast
	OpBitcast

	// Vectors and aggregates.
	OpExtractElement // vector, index
	OpInsertElement  // vector, element, index
	OpShuffle        // two vectors, a constant mask
	OpExtractValue   // aggregate, then constant i32 indices
	OpInsertValue    // aggregate, element, then constant i32 indices
	OpBuild          // a vector or an aggregate from all of its elements; written as a chain of inserts

	// Memory and calls. An address is always Args[0], and the Aux of an access is an Access.
	OpAlloca // count, a poison of the allocated type; Aux holds the alignment
	OpGEP    // pointer, indices; Aux is the type indexed
	OpLoad
	OpStore     // address, value
	OpAtomicRMW // address, value
	OpCmpXchg   // address, expected, new
	OpFence
	OpCall // callee, arguments; Aux is the function type
	OpVAArg

	// Integer intrinsics.
	OpAbs
	OpSMin
	OpSMax
	OpUMin
	OpUMax
	OpSCmp
	OpUCmp
	OpFShl
	OpFShr
	OpBSwap
	OpBitReverse
	OpCtPop
	OpCtlz
	OpCttz
	OpSAddSat
	OpUAddSat
	OpSSubSat
	OpUSubSat
	OpSShlSat
	OpUShlSat
	OpSAddOverflow
	OpUAddOverflow
	OpSSubOverflow
	OpUSubOverflow
	OpSMulOverflow
	OpUMulOverflow
	OpPtrMask

	// Floating-point intrinsics.
	OpFAbs
	OpCopySign
	OpFMA
	OpFMulAdd
	OpSqrt
	OpMinNum
	OpMaxNum
	OpMinimum
	OpMaximum
	OpMinimumNum
	OpMaximumNum
	OpFloor
	OpCeil
	OpFTrunc
	OpRint
	OpNearbyInt
	OpRound
	OpRoundEven
	OpLRint
	OpLLRint
	OpLRound
	OpLLRound
	OpFPToSISat
	OpFPToUISat
	OpCanonicalize
	OpIsFPClass
	OpLdexp
	OpFrexp
	OpExp
	OpExp2
	OpExp10
	OpLog
	OpLog2
	OpLog10
	OpSin
	OpCos
	OpPow
	OpPowI

	// Reductions of vectors.
	OpReduceAdd
	OpReduceMul
	OpReduceAnd
	OpReduceOr
	OpReduceXor
	OpReduceSMin
	OpReduceSMax
	OpReduceUMin
	OpReduceUMax
	OpReduceFAdd
	OpReduceFMul
	OpReduceFMin
	OpReduceFMax

	// Intrinsics on memory, and hints.
	OpMemCpy  // destination, source, length; Aux holds both alignments
	OpMemMove // likewise
	OpMemSet  // destination, byte, length
	OpLifetimeStart
	OpLifetimeEnd
	OpAssume
	OpNoAliasScopeDecl
	OpSideEffect
	OpDoNothing
	OpExpect
	OpStackSave
	OpStackRestore
	OpTrap
	OpDebugTrap
	OpReadCycleCounter

	// AMD: the launch.
	OpWorkitemIDX
	OpWorkitemIDY
	OpWorkitemIDZ
	OpWorkgroupIDX
	OpWorkgroupIDY
	OpWorkgroupIDZ
	OpImplicitArgPtr
	OpKernargSegmentPtr
	OpDispatchPtr
	OpQueuePtr
	OpDispatchID
	OpGroupStaticSize
	OpWavefrontSize
	OpIsShared
	OpIsPrivate

	// AMD: across lanes and waves.
	OpSBarrier
	OpBarrierSignal
	OpBarrierSignalIsFirst
	OpBarrierWait
	OpWaveBarrier
	OpSWaitcnt
	OpSSleep
	OpEndProgram
	OpBallot
	OpReadFirstLane
	OpReadLane
	OpWriteLane
	OpMbcntLo
	OpMbcntHi
	OpDSPermute
	OpDSBpermute
	OpDSSwizzle
	OpUpdateDPP
	OpMoveDPP8
	OpPermLane16
	OpPermLaneX16
	OpPermLane64
	OpMatrixProduct // an mfma or a wmma; Aux is a matrix.Product
	OpSetInactive
	OpStrictWWM
	OpWaveScan // not in LLVM; Aux is an RMW; a struct: the argument combined over the active lanes below each one, and over all
	OpDSAppend
	OpDSConsume

	// AMD: buffers (see buffer.go), and the intrinsics of package amdgcn, whose Aux is an amdgcn.Intrinsic.
	OpBufferLoad
	OpBufferAccess
	OpAMDMath
	OpAMDControl // it reads or changes the state of the wave, and stays in order with accesses

	// AMD: arithmetic.
	OpRcp
	OpRsq
	OpNativeSqrt
	OpNativeExp2
	OpNativeLog2
	OpNativeSin // of an angle in turns
	OpNativeCos // likewise
	OpFract
	OpFrexpMant
	OpFrexpExp
	OpFMed3
	OpClass
	OpTrigPreop
	OpDivScale
	OpDivFmas
	OpDivFixup
	OpMulU24
	OpMulI24
	OpMulHiU24
	OpMulHiI24
	OpUBfe
	OpSBfe
	OpAlignByte
	OpPerm

	// AMD: 8-bit floating-point numbers, whose formats depend on the chip. Each op on BF8 follows that on FP8.
	OpFromFP8
	OpFromBF8
	OpFromFP8Pair
	OpFromBF8Pair
	OpToFP8Pair
	OpToBF8Pair
	OpToFP8Stochastic
	OpToBF8Stochastic

	// NVIDIA. Aux is an nvvm.Intrinsic, which is also set on the ids of work-items and work-groups when they are NVIDIA's.
	OpGroupSizeX
	OpGroupSizeY
	OpGroupSizeZ
	OpGroupCountX
	OpGroupCountY
	OpGroupCountZ
	OpLaneID
	OpPTXRegister // another special register that never changes
	OpPTXMath
	OpPTXSync   // a barrier, a fence, a clock or an exchange within a warp: it stays in order with accesses, but makes none
	OpPTXMemory // it may read and write any memory

	NumOps
)
