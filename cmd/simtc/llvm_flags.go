package main

import (
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/target"
)

// An llvmTool stands in for one of LLVM's programs.
type llvmTool struct {
	name, short, help, example string
	run                        func(args []string) error
}

func (t *llvmTool) call(args []string) error {
	if slices.ContainsFunc(args, func(arg string) bool { return arg == "-h" || arg == "-help" || arg == "--help" }) {
		return writeOutput("-", []byte(t.usage()))
	}
	if err := t.run(args); err != nil {
		return failure{err}
	}
	return nil
}

func (t *llvmTool) usage() string {
	return t.short + ".\n\n" + t.help + commonHelp + "\nExamples:\n" + t.example + "\n"
}

func (t *llvmTool) command() *cobra.Command {
	cmd := &cobra.Command{
		Use: t.name, Short: t.short, DisableFlagParsing: true,
		RunE: func(_ *cobra.Command, args []string) error { return t.call(args) },
	}
	cmd.SetHelpFunc(func(cmd *cobra.Command, _ []string) { _, _ = io.WriteString(cmd.OutOrStdout(), t.usage()) })
	return cmd
}

const commonHelp = `  -mtriple=TRIPLE, -march=ARCH   the target, in place of the module's own
  -mcpu=CHIP, -mattr=+A,-B       the chip and its features
  -o FILE                        where to write; - is standard output

Without a file it reads standard input. Flags that only tune LLVM's own passes are ignored.
`

// llvmFlags are those that opt and llc share.
type llvmFlags struct {
	input, output string
	triple, chip  string
	features      []string
	level         string // the character after -O
	verify        bool
	aliasing      []string // the alias analyses, if any are named
}

// A flag is one as LLVM spells it: after one dash or two, with its value after = or as the next argument.
type flag struct{ name, value string }

func (f flag) String() string { return strings.TrimSuffix("-"+f.name+"="+f.value, "=") }

func (f flag) isOn() bool { return f.value != "0" && !strings.EqualFold(f.value, "false") }

// flagsWithValue may be followed by their value.
var flagsWithValue = []string{"o", "mtriple", "march", "mcpu", "mattr", "filetype", "passes", "p", "data-layout", "aa-pipeline"}

// tuningFlags choose among LLVM's own algorithms, or permit what simtc need not do. A result is right without them.
var tuningFlags = []string{
	"assume-default-is-flat-addrspace", "tbaa", "amdgpu-aa", "enable-amdgpu-aa", "enable-new-pm", "disable-verify",
	"verify-dom-info", "verify-misched", "verify-machine-dom-info", "global-isel", "global-isel-abort", "enable-misched", "enable-ipra",
	"asm-verbose", "relocation-model", "frame-pointer", "fp-contract", "enable-unsafe-fp-math", "enable-no-nans-fp-math",
	"enable-no-infs-fp-math", "enable-no-signed-zeros-fp-math", "use-gpu-divergence-analysis", "amdgpu-use-legacy-divergence-analysis",
	"amdgpu-atomic-optimizations", "amdgpu-atomic-optimizer-strategy", "amdgpu-scalarize-global-loads", "amdgpu-load-store-vectorizer",
	"amdgpu-enable-delay-alu", "amdgpu-enable-vopd", "amdgpu-dpp-combine", "amdgpu-function-calls", "amdgpu-sroa", "amdgpu-early-ifcvt",
	"amdgpu-spill-sgpr-to-vgpr", "amdgpu-verify-hsa-metadata", "disable-promote-alloca-to-vector", "disable-promote-alloca-to-lds",
	"simplifycfg-require-and-preserve-domtree", "opaque-pointers", "f",
}

// tuningFeatures are the like among the features of -mattr.
var tuningFeatures = []string{"flat-for-global", "promote-alloca", "load-store-opt", "enable-ds128", "real-true16", "dumpcode"}

// parse takes the shared flags and the name of the input, and returns the other flags in order.
func (l *llvmFlags) parse(args []string) (others []flag, err error) {
	for i := 0; i < len(args); i++ {
		if args[i] == "-" || !strings.HasPrefix(args[i], "-") {
			if l.input != "" {
				return nil, usageErrorf("there can be only one input, not %s and %s", l.input, args[i])
			}
			l.input = args[i]
			continue
		}
		name, value, hasValue := strings.Cut(strings.TrimPrefix(args[i][1:], "-"), "=")
		if !hasValue && slices.Contains(flagsWithValue, name) {
			if i++; i == len(args) {
				return nil, usageErrorf("-%s needs a value", name)
			}
			value = args[i]
		}
		if f := (flag{name, value}); !l.take(f) && !slices.Contains(tuningFlags, name) {
			others = append(others, f)
		}
	}
	if l.input == "" {
		l.input = "-"
	}
	return others, nil
}

func (l *llvmFlags) take(f flag) bool {
	switch f.name {
	case "o":
		l.output = f.value
	case "mtriple":
		l.triple = f.value
	case "march":
		if l.triple == "" {
			l.triple = f.value
		}
	case "mcpu":
		l.chip = f.value
	case "mattr":
		for feature := range strings.SplitSeq(f.value, ",") {
			if feature != "" && !slices.Contains(tuningFeatures, strings.TrimLeft(feature, "+-")) {
				l.features = append(l.features, feature)
			}
		}
	case "O0", "O1", "O2", "O3", "Os", "Oz":
		l.level = f.name[1:]
	case "aa-pipeline":
		l.aliasing = strings.Split(f.value, ",")
	case "basicaa", "basic-aa", "scoped-noalias-aa":
		l.aliasing = append(l.aliasing, f.name)
	case "verify-machineinstrs", "verify-each":
		l.verify = f.isOn()
	default:
		return false
	}
	return true
}

// chipOf returns the chip that a module's functions name, or else the most basic of its vendor, if it has one.
func chipOf(m *ir.Module) string {
	for _, f := range m.Definitions() {
		if chip := target.Lookup(f.Attrs.Value("target-cpu")); chip != nil && chip.Vendor == m.Vendor {
			return chip.Name
		}
	}
	return [...]string{target.AMD: "bonaire", target.NVIDIA: "sm_75"}[m.Vendor]
}
