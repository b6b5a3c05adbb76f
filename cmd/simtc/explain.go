package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/simtc/simtc"
)

func explainCommand() *cobra.Command {
	var (
		compile  compileFlags
		options  simtc.ExplainOptions
		wantJSON bool
		page     string
	)
	cmd := &cobra.Command{
		Use:   "explain IN --chip CHIP",
		Short: "Say what a kernel compiles to, and why it might be slow",
		Long: `Compile as build does, and report on each kernel: its resources and occupancy, its register
pressure, its divergent branches and its memory accesses. What matters most comes first.
If the IR has debug locations (clang -g), the report speaks in source lines.`,
		Example: "  simtc explain norms.ll --chip gfx900\n  simtc explain norms.ll --chip gfx900 --block 64 --html norms.html",
		Args:    oneInput,
		RunE: action(func(cmd *cobra.Command, args []string) error {
			if wantJSON && page == "-" {
				return usageErrorf("--json and --html - cannot both have standard output")
			}
			o, err := compile.options(cmd)
			if err != nil {
				return err
			}
			var source []byte
			if o.Name, source, err = readInput(args[0]); err != nil {
				return err
			}
			options.ReadSource = func(path string) ([]byte, error) {
				if source, err := readSource(path); err == nil {
					return source, nil
				}
				return readSource(filepath.Join(filepath.Dir(args[0]), filepath.Base(path))) // the two may have moved together
			}
			report, err := simtc.Explain(cmd.Context(), source, o, options)
			if err != nil {
				return err
			}
			return writeReport(cmd.OutOrStdout(), report, wantJSON, page)
		}),
	}
	compile.define(cmd)
	flags := cmd.Flags()
	flags.StringVar(&options.Kernel, "kernel", "", "describe only the kernel with this `NAME`")
	flags.Var((*dimFlag)(&options.Block), "block", "the work-group to predict for, if the kernel requires none (default: a row of up to 256)")
	flags.Uint32Var(&options.SharedBytes, "shared", 0, "the `BYTES` of dynamic shared memory, for occupancy")
	flags.BoolVar(&options.IgnoreDebug, "ir", false, "speak in lines of the IR, and read no source file")
	flags.BoolVar(&wantJSON, "json", false, "print the report as one JSON object")
	flags.StringVar(&page, "html", "", "write the report as one page to `OUT`, or -, in place of the text")
	return cmd
}

func writeReport(out io.Writer, report *simtc.Report, wantJSON bool, page string) error {
	if page != "" {
		var html bytes.Buffer
		if err := report.WriteHTML(&html); err != nil {
			return err
		}
		if err := writeOutput(page, html.Bytes()); err != nil || !wantJSON {
			return err
		}
	}
	if wantJSON {
		return json.NewEncoder(out).Encode(report)
	}
	return report.WriteText(out)
}

// readSource reads a file that the input names, if it looks like source. The name could be that of a pipe.
func readSource(path string) ([]byte, error) {
	const largest = 8 << 20
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 || info.Size() > largest {
		return nil, errors.Join(err, errors.New("not a source file"))
	}
	return os.ReadFile(path)
}
