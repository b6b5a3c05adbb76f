package mir

import (
	"fmt"
	"slices"
)

// Verify checks what the package's documentation promises of the graph, and that every virtual register is
// defined once, before each of its uses on every path.
func (f *Func) Verify() error {
	defined := make([]bool, f.NumRegs)
	for i := range f.Blocks {
		if err := f.verifyEdges(int32(i)); err != nil {
			return fmt.Errorf("b%d: %w", i, err)
		}
		b := &f.Blocks[i]
		for j := range b.Insts {
			in := &b.Insts[j]
			for _, def := range f.Defs(in) {
				if !def.IsVirtual() || in.Op == Assign {
					continue
				}
				if defined[def.Value] {
					return fmt.Errorf("b%d: %s defines %v again", i, f.Text(in), def)
				}
				defined[def.Value] = true
			}
		}
	}
	hasVariables := slices.ContainsFunc(f.Blocks, func(b Block) bool {
		return slices.ContainsFunc(b.Insts, func(in Inst) bool { return in.Op == Assign || in.Op == Read })
	})
	defer copy(f.Operands, slices.Clone(f.Operands)) // liveness marks them, and checking must change nothing
	for _, bank := range []Kind{VGPR, SGPR} {
		if bank == SGPR && (hasVariables || slices.ContainsFunc(f.Blocks, func(b Block) bool { return len(b.Phis) > 0 && b.Phis[0].Def.Kind == VGPR })) {
			continue // scalar registers are not in SSA form yet
		}
		if live := f.Liveness(bank); len(live.In(0)) > 0 {
			return fmt.Errorf("%v can be used before it is defined", Operand{Kind: bank, Value: live.In(0)[0]})
		}
	}
	return nil
}

func (f *Func) verifyEdges(i int32) error {
	b := &f.Blocks[i]
	if (len(b.Succs()) == 0) != (int(i) == len(f.Blocks)-1) {
		return fmt.Errorf("the last block, and no other, must be the exit")
	}
	for _, succ := range b.Succs() {
		preds := f.Blocks[succ].Preds
		loop := f.HeadedLoop(succ)
		switch {
		case len(b.Succs()) == 2 && len(preds) > 1:
			return fmt.Errorf("the edge to b%d is critical", succ)
		case int(b.PredIndex) >= len(preds) || preds[b.PredIndex] != i:
			return fmt.Errorf("it is not predecessor %d of b%d", b.PredIndex, succ)
		case succ <= i && (loop == nil || loop.Latch != i):
			return fmt.Errorf("it goes back to b%d but is not its latch", succ)
		}
	}
	return nil
}
