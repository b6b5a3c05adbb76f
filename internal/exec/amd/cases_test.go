package amd

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/amdgpu/amdtest"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/softfloat"
	"github.com/simtc/simtc/internal/target"
)

// A testCase is a kernel from testdata, whose README has the format.
type testCase struct {
	where, fault      string
	chips             []string
	code, descriptor  []string
	want              []string
	block             uint32
	hasNeededLine     bool
	withoutNeededLine bool
}

func readCases(t testing.TB) (cases []testCase) {
	paths, _ := filepath.Glob("testdata/*.txt")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var lines []string
		for n, line := range strings.Split(string(text), "\n") {
			if line != "" && line[0] != '#' {
				lines = append(lines, strings.Split(line, " ; ")...)
			}
			if (line == "" || strings.Contains(line, " ; want ") || strings.Contains(line, " ; fault ")) && lines != nil {
				c := parseCase(t, fmt.Sprintf("%s:%d", filepath.Base(path), n+1), lines)
				if cases, lines = append(cases, c), nil; c.hasNeededLine {
					c.withoutNeededLine = true
					cases = append(cases, c)
				}
			}
		}
	}
	return cases
}

func parseCase(t testing.TB, where string, lines []string) testCase {
	c := testCase{where: where, chips: []string{"gfx900"}, block: maxLanes}
	for _, line := range lines {
		switch word, rest, _ := strings.Cut(strings.TrimSpace(line), " "); word {
		case "chips":
			c.chips = strings.Fields(rest)
		case "block":
			c.block = parseNumber(t, rest)[0]
		case "descriptor":
			c.descriptor = append(c.descriptor, ".amdhsa_"+rest)
		case "want":
			c.want = append(c.want, strings.Fields(rest)...)
		case "fault":
			c.fault = rest
		case "given":
			for setting := range strings.FieldsSeq(rest) {
				name, value, _ := strings.Cut(setting, "=")
				for i, dword := range parseNumber(t, value) {
					c.code = append(c.code, fmt.Sprintf("%c_mov_b32 %[1]c[%s+%d], %#x", name[0], name[1:], i, dword))
				}
			}
			c.code = append(c.code, "s_nop 7")
		default:
			c.code, c.hasNeededLine = append(c.code, line), c.hasNeededLine || word == "!"
		}
	}
	if c.want == nil && c.fault == "" {
		t.Fatalf("%s expects nothing", where)
	}
	return c
}

// parseNumber returns the dwords of a number.
func parseNumber(t testing.TB, text string) []uint32 {
	digits, kind, _ := strings.Cut(text, ":")
	bits, err := strconv.ParseUint(strings.TrimPrefix(digits, "-"), 0, 64)
	if digits[0] == '-' {
		bits = -bits
	}
	if format := map[string]softfloat.Format{"h": softfloat.Half, "f": softfloat.Single, "d": softfloat.Double}[kind]; format != 0 {
		var value float64
		value, err = strconv.ParseFloat(digits, 64)
		bits = format.From(value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return []uint32{uint32(bits), uint32(bits >> 32)}[:1+bit(kind == "d" || kind == "q")]
}

// assemble returns a relocatable code object whose kernel kN is the Nth case.
func assemble(t testing.TB, name string, cases []testCase) []byte {
	var text, metadata strings.Builder
	chip := amdtest.Chip(name)
	start, settings := "s_load_dwordx2 s[4:5], s[4:5], 0\ns_waitcnt lgkmcnt(0)", []string{
		"user_sgpr_private_segment_buffer 1", "user_sgpr_flat_scratch_init 1", "system_sgpr_private_segment_wavefront_offset 1",
	}
	if chip.Has(target.ArchitectedScratch) {
		settings = []string{"user_sgpr_dispatch_ptr 1", "user_sgpr_queue_ptr 1", "enable_private_segment 1", "user_sgpr_count 15"}
	}
	if chip.Has(target.AccRegisters) {
		settings = append(settings, "accum_offset 32", "next_free_vgpr 64")
	} else {
		settings = append(settings, "next_free_vgpr 32")
	}
	if chip.Generation >= target.GFX10 {
		settings = append(settings, fmt.Sprint("wavefront_size32 ", bit(chip.WaveSize == 32)))
	}
	if chip.Generation >= target.GFX12 {
		start = "s_load_b64 s[4:5], s[4:5], 0\ns_wait_kmcnt 0"
	}
	for i, c := range cases {
		fmt.Fprintf(&text, ".text\n.p2align 8\n.type k%d,@function\nk%[1]d:\n%s\n", i, start)
		for _, line := range c.code {
			if line, isNeeded := strings.CutPrefix(line, "!"); !isNeeded || !c.withoutNeededLine {
				fmt.Fprintln(&text, line)
			}
		}
		fmt.Fprintf(&text, "s_endpgm\n.rodata\n.p2align 6\n.amdhsa_kernel k%d\n", i)
		for _, setting := range append(settings,
			"next_free_sgpr 32", "group_segment_fixed_size 1024", "private_segment_fixed_size 16", "kernarg_size 8",
			"user_sgpr_kernarg_segment_ptr 1", "float_denorm_mode_32 3",
		) {
			name, _, _ := strings.Cut(".amdhsa_"+setting, " ")
			own := slices.IndexFunc(c.descriptor, func(s string) bool { return strings.HasPrefix(s, name) })
			if own < 0 {
				fmt.Fprintln(&text, ".amdhsa_"+setting)
			}
		}
		fmt.Fprintf(&text, "%s\n.end_amdhsa_kernel\n", strings.Join(c.descriptor, "\n"))
		fmt.Fprintf(&metadata, `- {.name: k%d, .symbol: k%[1]d.kd, .args: [{.offset: 0, .size: 8, .value_kind: global_buffer}],
  .kernarg_segment_size: 8, .kernarg_segment_align: 8, .group_segment_fixed_size: 0, .private_segment_fixed_size: 0,
  .wavefront_size: 64, .sgpr_count: 0, .vgpr_count: 0, .max_flat_workgroup_size: 1024}
`, i)
	}
	fmt.Fprintf(&text, ".amdgpu_metadata\namdhsa.version: [1, 2]\namdhsa.kernels:\n%s.end_amdgpu_metadata\n", &metadata)
	return amdtest.Assemble(t, chip, []byte(text.String()), "-filetype=obj")
}

func mustLoad(t testing.TB, data []byte) *Object {
	object, err := Load(data)
	if err != nil {
		t.Fatal(err)
	}
	return object
}

// launch returns the launch of the Nth kernel, on a buffer of 1000 bytes in which each holds its offset.
func (c *testCase) launch(n int) exec.Launch {
	buffer := make([]byte, 1000)
	for i := range buffer {
		buffer[i] = byte(i)
	}
	return exec.Launch{
		Kernel: fmt.Sprintf("k%d", n), Grid: exec.Dim{1, 1, 1}, Block: exec.Dim{cmp.Or(c.block, maxLanes), 1, 1},
		Args: []exec.Arg{{Kind: exec.Buffer, Data: buffer}}, MaxSteps: 100_000,
	}
}

func TestCases(t *testing.T) {
	all, chips := readCases(t), []string(nil)
	for _, c := range all {
		chips = append(chips, c.chips...)
	}
	chips = slices.Compact(slices.Sorted(slices.Values(chips)))
	for _, chip := range chips {
		t.Run(chip, func(t *testing.T) {
			t.Parallel()
			cases := slices.DeleteFunc(slices.Clone(all), func(c testCase) bool { return !slices.Contains(c.chips, chip) })
			object := mustLoad(t, assemble(t, chip, cases))
			for n, c := range cases {
				launch := c.launch(n)
				m, err := object.prepare(t.Context(), &launch)
				if err == nil {
					err = m.runGroup()
				}
				var fault *exec.Fault
				switch {
				case c.fault != "" && c.hasNeededLine == c.withoutNeededLine:
					if !errors.As(err, &fault) || !strings.Contains(strings.Join(strings.Fields(err.Error()), " "), c.fault) {
						t.Errorf("%s: want a fault with %q, got %v", c.where, c.fault, err)
					}
				case err != nil:
					t.Errorf("%s: %v", c.where, err)
				default:
					c.compare(t, m, launch.Args[0].Data)
				}
			}
		})
	}
}

func (c *testCase) compare(t *testing.T, m *machine, buffer []byte) {
	w := &m.waves[0]
	for _, want := range c.want {
		name, list, _ := strings.Cut(want, "=")
		name, start, _ := strings.Cut(name, "@")
		n, _ := strconv.Atoi(name[1:])
		first, _ := strconv.Atoi(start)
		for i, text := range strings.Split(list, ",") {
			for j, dword := range parseNumber(t, text) {
				got, isNamed := map[string]uint64{
					"scc": bit(w.scc), "vcc": uint64(w.s[isa.VCC+isa.Operand(j)]), "exec": uint64(w.s[isa.Exec+isa.Operand(j)]),
					"sectors": m.stats.Sectors, "conflicts": m.stats.BankConflicts, "time": w.time,
				}[name]
				switch {
				case isNamed:
				case name == "buffer":
					got = exec.GetUint(buffer[first+4*(i+j):][:4])
				case name[0] == 'a':
					got = uint64(w.vgpr(isa.A0 + isa.Operand(n+j))[first+i])
				case name[0] == 'v':
					got = uint64(w.v[n+j][first+i])
				default:
					got = uint64(w.s[n+i+j])
				}
				if uint32(got) != dword {
					t.Errorf("%s: %s: dword %d of item %d is %#x, want %#x", c.where, want, j, i, got, dword)
				}
			}
		}
	}
}
