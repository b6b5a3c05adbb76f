package main

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"
	"text/tabwriter"
)

// A column is one figure, for both compilers, and the ratio of the two.
type column struct {
	title     string
	decimals  int
	of        func(result) float64
	isSpeedup bool // the ratio is LLVM's over simtc's, and not the reverse
}

var columns = []column{
	{"CPU ms", 1, func(r result) float64 { return r.cpu.Seconds() * 1000 }, true},
	{"peak MB", 0, func(r result) float64 { return float64(r.peak) / 1e6 }, false},
	{"instructions", 0, func(r result) float64 { return float64(r.instructions) }, false},
	{"registers", 0, func(r result) float64 { return float64(r.registers) }, false},
	{"scratch bytes", 0, func(r result) float64 { return float64(r.scratch) }, false},
}

// ratio returns NaN if either figure is zero.
func (c column) ratio(llvm, simtc float64) float64 {
	switch {
	case llvm == 0 || simtc == 0:
		return math.NaN()
	case c.isSpeedup:
		return llvm / simtc
	}
	return simtc / llvm
}

func (c column) cells(llvm, simtc float64) string {
	return fmt.Sprintf("%.*f\t%.*f\t%s\t", c.decimals, llvm, c.decimals, simtc, formatRatio(c.ratio(llvm, simtc)))
}

// summarize returns the cells of the total, the geometric mean and the worst ratio.
func (c column) summarize(rows []row) [3]string {
	var llvm, simtc, logs, count float64
	worst := math.NaN()
	for _, r := range rows {
		llvm, simtc = llvm+c.of(r.llvm), simtc+c.of(r.simtc)
		if ratio := c.ratio(c.of(r.llvm), c.of(r.simtc)); !math.IsNaN(ratio) {
			logs, count = logs+math.Log(ratio), count+1
			if math.IsNaN(worst) || ratio < worst == c.isSpeedup {
				worst = ratio
			}
		}
	}
	return [3]string{c.cells(llvm, simtc), "\t\t" + formatRatio(math.Exp(logs/count)) + "\t", "\t\t" + formatRatio(worst) + "\t"}
}

func formatRatio(ratio float64) string {
	if math.IsNaN(ratio) {
		return "-"
	}
	return fmt.Sprintf("%.2f", ratio)
}

func report(out io.Writer, rows []row) error {
	heading, summary := []string{"\t", "module\t"}, []string{"total\t", "geometric mean\t", "worst\t"}
	for _, c := range columns {
		heading[0] += c.title + "\t\t\t"
		if c.isSpeedup {
			heading[1] += "LLVM\tsimtc\tspeed-up\t"
		} else {
			heading[1] += "LLVM\tsimtc\tratio\t"
		}
		for i, cells := range c.summarize(rows) {
			summary[i] += cells
		}
	}
	lines := heading
	for _, r := range rows {
		line := filepath.Base(r.path) + "\t"
		for _, c := range columns {
			line += c.cells(c.of(r.llvm), c.of(r.simtc))
		}
		lines = append(lines, line)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	if _, err := fmt.Fprintln(table, strings.Join(append(lines, summary...), "\n")); err != nil {
		return err
	}
	return table.Flush()
}
