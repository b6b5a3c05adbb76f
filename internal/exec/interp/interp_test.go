package interp_test

import (
	"context"
	"testing"

	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/exec/exectest"
	"github.com/simtc/simtc/internal/exec/interp"
	"github.com/simtc/simtc/internal/ir/text"
)

func TestKernels(t *testing.T) {
	exectest.Files(t, "testdata/*.ll", func(name string, source []byte) (exectest.Runner, error) {
		m, err := text.Read(name, source, text.Options{})
		return func(ctx context.Context, l exec.Launch) (exec.Stats, error) { return interp.Run(ctx, m, l) }, err
	})
}
