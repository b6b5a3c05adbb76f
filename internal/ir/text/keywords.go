package text

import "github.com/simtc/simtc/internal/ir"

// The words that the reader and the writer share, each at the index of what it stands for.
var (
	linkageWords = [...]string{
		ir.External: "external", ir.Internal: "internal", ir.PrivateLinkage: "private",
		ir.AvailableExternally: "available_externally", ir.LinkOnce: "linkonce", ir.LinkOnceODR: "linkonce_odr",
		ir.WeakAny: "weak", ir.WeakODR: "weak_odr", ir.Common: "common", ir.ExternWeak: "extern_weak", ir.Appending: "appending",
	}
	visibilityWords = [...]string{ir.DefaultVisibility: "default", ir.Hidden: "hidden", ir.Protected: "protected"}
	orderingWords   = [...]string{
		ir.UnorderedAtomic: "unordered", ir.Monotonic: "monotonic", ir.Acquire: "acquire",
		ir.Release: "release", ir.AcqRel: "acq_rel", ir.SeqCst: "seq_cst",
	}
	rmwWords = [...]string{
		"xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax", "fmin",
		"uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum",
	}
	fcmpWords = [...]string{"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true"}
	icmpWords = [...]string{
		ir.EQ: "eq", ir.NE: "ne", ir.UGT: "ugt", ir.UGE: "uge", ir.ULT: "ult", ir.ULE: "ule",
		ir.SGT: "sgt", ir.SGE: "sge", ir.SLT: "slt", ir.SLE: "sle",
	}
	callConvWords = [...]string{
		ir.CConv: "ccc", ir.FastConv: "fastcc", ir.ColdConv: "coldcc", 14: "preserve_mostcc", 15: "preserve_allcc", 16: "swiftcc", 18: "tailcc",
		ir.PTXKernel: "ptx_kernel", ir.PTXDevice: "ptx_device", 75: "spir_func", ir.SPIRKernel: "spir_kernel",
		87: "amdgpu_vs", 88: "amdgpu_gs", 89: "amdgpu_ps", 90: "amdgpu_cs", ir.AMDGPUKernel: "amdgpu_kernel", 93: "amdgpu_hs",
		95: "amdgpu_ls", 96: "amdgpu_es", 100: "amdgpu_gfx", 104: "amdgpu_cs_chain", 105: "amdgpu_cs_chain_preserve", 124: "amdgpu_gfx_whole_wave",
	}
)

type flagWord struct {
	word  string
	flags ir.Flags
}

// The flags that each family of ops can have, in the order in which they are written.
var (
	wrapFlags     = []flagWord{{"nuw", ir.NUW}, {"nsw", ir.NSW}}
	exactFlags    = []flagWord{{"exact", ir.Exact}}
	disjointFlags = []flagWord{{"disjoint", ir.Disjoint}}
	nonNegFlags   = []flagWord{{"nneg", ir.NonNeg}}
	sameSignFlags = []flagWord{{"samesign", ir.SameSign}}
	gepFlags      = []flagWord{{"inbounds", ir.InBounds | ir.NSW}, {"nusw", ir.NSW}, {"nuw", ir.NUW}}
	accessFlags   = []flagWord{{"volatile", ir.Volatile}}
	cmpXchgFlags  = []flagWord{{"weak", ir.Weak}, {"volatile", ir.Volatile}}
	fastMathFlags = []flagWord{
		{"fast", ir.FastMath}, {"reassoc", ir.Reassoc}, {"nnan", ir.NoNaNs}, {"ninf", ir.NoInfs}, {"nsz", ir.NoSignedZeros},
		{"arcp", ir.AllowReciprocal}, {"contract", ir.Contract}, {"afn", ir.Approximate},
	}
)

func flagWordsOf(op ir.Op) []flagWord {
	switch op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl, ir.OpTrunc:
		return wrapFlags
	case ir.OpUDiv, ir.OpSDiv, ir.OpLShr, ir.OpAShr:
		return exactFlags
	case ir.OpOr:
		return disjointFlags
	case ir.OpZExt, ir.OpUIToFP:
		return nonNegFlags
	case ir.OpICmp:
		return sameSignFlags
	case ir.OpGEP:
		return gepFlags
	case ir.OpLoad, ir.OpStore, ir.OpAtomicRMW:
		return accessFlags
	case ir.OpCmpXchg:
		return cmpXchgFlags
	case ir.OpFNeg, ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFRem, ir.OpFCmp, ir.OpSelect, ir.OpPhi, ir.OpFPTrunc, ir.OpFPExt, ir.OpCall:
		return fastMathFlags
	}
	return nil
}

// opcode returns the op that an instruction's first word names. It repeats the table of ops as a switch,
// which is searched in a few comparisons and needs no map to be built at start-up.
func opcode(word string) ir.Op {
	switch word {
	case "br":
		return ir.OpBr
	case "switch":
		return ir.OpSwitch
	case "ret":
		return ir.OpRet
	case "unreachable":
		return ir.OpUnreachable
	case "add":
		return ir.OpAdd
	case "sub":
		return ir.OpSub
	case "mul":
		return ir.OpMul
	case "udiv":
		return ir.OpUDiv
	case "sdiv":
		return ir.OpSDiv
	case "urem":
		return ir.OpURem
	case "srem":
		return ir.OpSRem
	case "shl":
		return ir.OpShl
	case "lshr":
		return ir.OpLShr
	case "ashr":
		return ir.OpAShr
	case "and":
		return ir.OpAnd
	case "or":
		return ir.OpOr
	case "xor":
		return ir.OpXor
	case "fneg":
		return ir.OpFNeg
	case "fadd":
		return ir.OpFAdd
	case "fsub":
		return ir.OpFSub
	case "fmul":
		return ir.OpFMul
	case "fdiv":
		return ir.OpFDiv
	case "frem":
		return ir.OpFRem
	case "icmp":
		return ir.OpICmp
	case "fcmp":
		return ir.OpFCmp
	case "select":
		return ir.OpSelect
	case "freeze":
		return ir.OpFreeze
	case "phi":
		return ir.OpPhi
	case "trunc":
		return ir.OpTrunc
	case "zext":
		return ir.OpZExt
	case "sext":
		return ir.OpSExt
	case "fptrunc":
		return ir.OpFPTrunc
	case "fpext":
		return ir.OpFPExt
	case "fptoui":
		return ir.OpFPToUI
	case "fptosi":
		return ir.OpFPToSI
	case "uitofp":
		return ir.OpUIToFP
	case "sitofp":
		return ir.OpSIToFP
	case "ptrtoint", "ptrtoaddr":
		return ir.OpPtrToInt
	case "inttoptr":
		return ir.OpIntToPtr
	case "addrspacecast":
		return ir.OpAddrSpaceCast
	case "bitcast":
		return ir.OpBitcast
	case "extractelement":
		return ir.OpExtractElement
	case "insertelement":
		return ir.OpInsertElement
	case "shufflevector":
		return ir.OpShuffle
	case "extractvalue":
		return ir.OpExtractValue
	case "insertvalue":
		return ir.OpInsertValue
	case "alloca":
		return ir.OpAlloca
	case "getelementptr":
		return ir.OpGEP
	case "load":
		return ir.OpLoad
	case "store":
		return ir.OpStore
	case "atomicrmw":
		return ir.OpAtomicRMW
	case "cmpxchg":
		return ir.OpCmpXchg
	case "fence":
		return ir.OpFence
	case "call", "tail", "musttail", "notail":
		return ir.OpCall
	case "va_arg":
		return ir.OpVAArg
	}
	return ir.OpInvalid
}
