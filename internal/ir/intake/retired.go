package intake

import "github.com/simtc/simtc/internal/ir"

// An expansion appends the instructions that stand for a call, and returns the result or nil.
type expansion func(b *Body, op ir.Op, c *Call) *ir.Value

// retiredIntrinsics are those that LLVM has removed or renamed, or that mean nothing to a GPU's compiler.
var retiredIntrinsics = [...]struct {
	name string
	Intrinsic
}{
	{"llvm.memcpy.inline", Intrinsic{op: ir.OpMemCpy}},
	{"llvm.memset.inline", Intrinsic{op: ir.OpMemSet}},
	{"llvm.amdgcn.ldexp", Intrinsic{op: ir.OpLdexp}},
	{"llvm.amdgcn.alignbit", Intrinsic{op: ir.OpFShr}},
	{"llvm.amdgcn.wwm", Intrinsic{op: ir.OpStrictWWM}},
}

func retired(name string) Intrinsic {
	for i := range retiredIntrinsics {
		if r := &retiredIntrinsics[i]; ir.IsOverloadOf(name, r.name) {
			return r.Intrinsic
		}
	}
	return Intrinsic{}
}

func drop(*Body, ir.Op, *Call) *ir.Value { return nil }
