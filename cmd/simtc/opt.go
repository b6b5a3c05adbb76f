package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/ir/input"
	"github.com/simtc/simtc/internal/ir/text"
	"github.com/simtc/simtc/internal/pipeline"
	"github.com/simtc/simtc/internal/target"
)

var opt = llvmTool{
	name:  "opt",
	short: "Run passes on IR and write it as text, with the flags of LLVM's opt",
	help: `Usage: opt [FLAG]... [FILE]

  -passes=A,B or -A -B           the passes to run
  -O2 or -passes='default<O2>'   the whole optimizer
  -aa-pipeline=A,B or -A -B      scopes are ignored unless scoped-noalias-aa is among them
  -data-layout=LAYOUT            in place of the module's own
  -disable-output                write nothing
  -verify-each                   check the result of every pass
`,
	example: "  simtc opt -S -O2 saxpy.ll\n  simtc opt -passes='print<uniformity>' -disable-output saxpy.ll",
	run:     runOpt,
}

func runOpt(args []string) error {
	var l llvmFlags
	others, err := l.parse(args)
	if err != nil {
		return err
	}
	o, discard, passes := input.Options{Triple: l.triple, KeepSpelling: true}, false, []string(nil)
	if l.level != "" {
		passes = append(passes, "default<O"+l.level+">")
	}
	for _, f := range others {
		switch f.name {
		case "S":
		case "disable-output":
			discard = f.isOn()
		case "data-layout":
			o.Layout = f.value
		case "passes", "p":
			passes = append(passes, passNames(f.value)...)
		default:
			passes = append(passes, f.String()[1:])
		}
	}
	name, source, err := readInput(l.input)
	if err != nil {
		return err
	}
	m, err := pipeline.Read(name, source, o)
	if err != nil {
		return err
	}
	job := pipeline.Job{Context: context.Background(), Module: m, Chip: chipForPasses(m, &l), Verify: l.verify, Report: os.Stderr}
	job.IgnoreScopes = l.aliasing != nil && !slices.Contains(l.aliasing, "scoped-noalias-aa") && !slices.Contains(l.aliasing, "default")
	nameTarget(m, &l)
	if err := runPasses(&job, passes); errors.Is(err, pipeline.ErrUnknownPass) {
		return usageErrorf("opt: %v, or unknown flag", err)
	} else if err != nil || discard {
		return err
	}
	return writeOutput(cmp.Or(l.output, "-"), text.Write(m))
}

// passNames flattens a pipeline such as "function(a,loop(b)),c". How passes nest and what they require is for simtc to say.
func passNames(list string) []string {
	names := strings.FieldsFunc(strings.ReplaceAll(list, "(", "(,"), func(r rune) bool { return r == ',' || r == ')' })
	return slices.DeleteFunc(names, func(name string) bool {
		return strings.HasSuffix(name, "(") || strings.HasPrefix(name, "require<") || strings.HasPrefix(name, "invalidate<")
	})
}

func runPasses(job *pipeline.Job, names []string) error {
	for {
		i := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, "default<O") })
		if i < 0 {
			return job.RunNamed(names)
		}
		if err := job.RunNamed(names[:i]); err != nil {
			return err
		}
		if job.Level = pipeline.Full; names[i] != "default<O0>" {
			if err := job.Optimize(); err != nil {
				return err
			}
		}
		names = names[i+1:]
	}
}

// chipForPasses returns the chip that passes consult. Like LLVM, it warns of a chip or a feature that it does not know, and goes on.
func chipForPasses(m *ir.Module, l *llvmFlags) *target.Chip {
	chip := target.Lookup(chipOf(m))
	if chip == nil {
		return nil
	}
	if named := target.Lookup(l.chip); named != nil && named.Vendor == m.Vendor {
		chip = named
	} else if l.chip != "" {
		fmt.Fprintf(os.Stderr, "opt: warning: chip %s is not supported, so %s is assumed\n", l.chip, chip.Name)
	}
	var features []string
	var assumed target.Features
	for _, feature := range l.features {
		if bit := accessFeature(feature); bit != 0 {
			if assumed |= bit; feature[0] == '-' {
				assumed &^= bit
			}
		} else if configured, err := target.Configure(chip.Name, append(features, feature)); err != nil {
			fmt.Fprintf(os.Stderr, "opt: warning: %v\n", err)
		} else {
			chip, features = configured, append(features, feature)
		}
	}
	chip.Features |= assumed
	return chip
}

// accessFeature knows the features that tell passes which accesses to make, and that no back end here can switch.
func accessFeature(feature string) target.Features {
	switch strings.TrimLeft(feature, "+-") {
	case "unaligned-access-mode", "unaligned-scratch-access", "unaligned-buffer-access":
		return target.UnalignedAccess
	case "max-private-element-size-16", "enable-flat-scratch":
		return target.WidePrivate
	}
	return 0
}

// nameTarget records -mcpu and -mattr in the functions that do not say otherwise.
func nameTarget(m *ir.Module, l *llvmFlags) {
	for _, f := range m.Definitions() {
		for _, attr := range []ir.Attr{{Key: "target-cpu", Value: l.chip}, {Key: "target-features", Value: strings.Join(l.features, ",")}} {
			if attr.Quoted = true; attr.Value != "" && !f.Attrs.Has(attr.Key) {
				f.Attrs = append(slices.Clip(f.Attrs), attr)
			}
		}
	}
}
