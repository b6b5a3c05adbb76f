package ir

import (
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/target"
)

// TestVerifyFindsWhatPassesBreak covers the mistakes that no input can have. The reader's tests have the others.
func TestVerifyFindsWhatPassesBreak(t *testing.T) {
	for want, damage := range map[string]func(entry, exit *Block){
		"":                                      func(entry, _ *Block) { entry.Values[0].ReplaceWith(entry.Func.Params[0]) },
		"removed, which is not in the function": func(entry, _ *Block) { entry.Values[0].Remove() },
		"add, which is not in the function":     func(entry, _ *Block) { entry.Values = entry.Values[1:] },
		"does not belong":                       func(entry, exit *Block) { entry.Values[0].Block = exit },
		"one terminator":                        func(entry, _ *Block) { entry.Values = entry.Values[:1] },
		"no predecessor of its successor":       func(_, exit *Block) { exit.Preds = nil },
		"0 values for 1 predecessors":           func(_, exit *Block) { exit.NewPhi(I32) },
		"a block is empty":                      func(entry, _ *Block) { entry.Func.NewBlock() },
		"is no valid operand":                   func(_, exit *Block) { exit.Values[0].Args[0] = exit.Func.NewValue(OpLoad, I32, 0) },
	} {
		m := NewModule(target.AMD)
		f := m.Define(m.Add(&Global{Name: "f", Type: m.Types.Pointer(Flat)}), m.Types.Func([]Type{I32, I32}, false))
		entry, exit := f.NewBlock(), f.NewBlock()
		b := Builder{Func: f, Block: entry}
		sum := b.OpConst(OpAdd, f.Params[0], 1)
		b.Jump(exit)
		b.Block = exit
		b.Emit(OpRet, Void, 0, sum)
		damage(entry, exit)
		if err := Verify(m); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestIntrinsicsHaveSignatures(t *testing.T) {
	for op := OpVAArg + 1; op < NumOps; op++ {
		isInATable := op >= OpGroupSizeX && op <= OpPTXMemory || op >= OpBufferLoad && op <= OpAMDControl || op == OpMatrixProduct
		if signatures[op] == "" && !isInATable {
			t.Errorf("%s has no signature", op)
		}
	}
}
