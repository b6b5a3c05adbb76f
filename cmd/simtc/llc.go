package main

import (
	"context"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/ir/input"
	"github.com/simtc/simtc/internal/pipeline"
)

var llc = llvmTool{
	name:  "llc",
	short: "Compile optimized IR, with the flags of LLVM's llc",
	help: `Usage: llc [FLAG]... [FILE]

  -filetype=asm|obj|null         assembly (the default), a relocatable code object, or nothing
  -O0, -O2                       whether to run the GPU passes and light clean-up
  -verify-machineinstrs          check the result of every stage
`,
	example: "  simtc llc -mcpu=gfx900 saxpy.ll -o -\n  simtc llc -mcpu=gfx900 -filetype=obj saxpy.ll -o saxpy.o",
	run:     runLLC,
}

func runLLC(args []string) error {
	var l llvmFlags
	others, err := l.parse(args)
	if err != nil {
		return err
	}
	o := simtc.Options{Chip: l.chip, Features: l.features, Triple: l.triple, Level: simtc.PreOptimized, Format: simtc.Assembly, Verify: l.verify}
	if l.level == "0" {
		o.Level = simtc.O0
	}
	discard := false
	for _, f := range others {
		switch f {
		case flag{"filetype", "obj"}:
			o.Format = simtc.Relocatable
		case flag{"filetype", "null"}:
			discard = true
		case flag{"filetype", "asm"}, flag{"amdhsa-code-object-version", "6"}, flag{"denormal-fp-math", "ieee"}, flag{"denormal-fp-math-f32", "ieee"}:
		default:
			return usageErrorf("llc: unknown or unsupported flag %s", f)
		}
	}
	name, source, err := readModule(l.input)
	if err != nil {
		return err
	}
	if o.Name = name; o.Chip == "" {
		if o.Chip, err = defaultChip(name, source, l.triple); err != nil {
			return err
		}
	}
	program, err := simtc.Compile(context.Background(), source, o)
	if err != nil || discard {
		return err
	}
	if l.output == "" {
		l.output = defaultOutput(l.input, o)
	}
	return writeOutput(l.output, program.Code)
}

func defaultChip(name string, source []byte, triple string) (string, error) {
	m, err := pipeline.Read(name, source, input.Options{Triple: triple})
	if err != nil {
		return "", err
	}
	if chip := chipOf(m); chip != "" {
		return chip, nil
	}
	return "", m.Source.Errorf(0, "the target %q is no supported GPU: give -mtriple or -mcpu", m.Triple)
}
