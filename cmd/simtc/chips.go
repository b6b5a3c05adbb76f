package main

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/simtc/simtc/internal/target"
)

func chipsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "chips", Short: "List the chips that simtc compiles for, and what each has", Example: "  simtc chips", Args: cobra.NoArgs,
		RunE: action(func(cmd *cobra.Command, _ []string) error { return listChips(cmd.OutOrStdout()) }),
	}
}

// shownFeatures are those that decide whether some IR can be compiled, or how well.
var shownFeatures = [...]struct {
	feature target.Features
	name    string
}{
	{target.FlatAddresses, "flat"}, {target.HalfArithmetic, "f16"}, {target.PackedHalf, "f16x2"}, {target.PackedFloat, "f32x2"},
	{target.DPP, "dpp"}, {target.DotProducts, "dot"}, {target.AccRegisters, "mfma"}, {target.WaveMatrix, "wmma"},
	{target.AtomicAddF32, "atomic-f32"}, {target.AtomicAddF64, "atomic-f64"},
}

func listChips(out io.Writer) error {
	var table strings.Builder
	table.WriteString("CHIP\tWAVE\tSHARED\tMODES\tHAS\n")
	for i := range target.Chips {
		chip := &target.Chips[i]
		var has, modes []string
		for _, shown := range shownFeatures {
			if chip.Has(shown.feature) {
				has = append(has, shown.name)
			}
		}
		if chip.Vendor == target.NVIDIA {
			modes = []string{"ptx" + strconv.Itoa(chip.PTX) + "+"}
		}
		for _, mode := range [...]string{"wave64", "cumode", "xnack", "sramecc"} {
			if other, err := target.Configure(chip.Name, []string{mode}); err == nil && *other != *chip {
				modes = append(modes, mode)
			}
		}
		fmt.Fprintf(&table, "%s\t%d\t%d KiB\t%s\t%s\n", chip.Name, chip.WaveSize, chip.SharedBytes>>10, orDash(modes), orDash(has))
	}
	aligned := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if _, err := io.WriteString(aligned, table.String()); err != nil {
		return err
	}
	return aligned.Flush()
}

func orDash(names []string) string {
	if len(names) == 0 {
		return "-"
	}
	return strings.Join(names, " ")
}
