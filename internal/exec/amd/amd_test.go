package amd

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/simtc/simtc/internal/amdgpu/amdtest"
	"github.com/simtc/simtc/internal/amdgpu/isa"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/target"
)

func machineFor(chip *target.Chip) *machine {
	m := new(machine)
	m.setChip(chip)
	return m
}

func TestEveryInstructionHasSemantics(t *testing.T) {
	for _, chip := range amdtest.Chips() {
		m := machineFor(chip)
		for op := isa.Op(1); op < isa.NumOps; op++ {
			if !op.On(chip) || op.Info().Format == isa.Pseudo {
				continue
			}
			in := &inst{Inst: isa.Inst{Op: op}}
			in.reads = in.Reads(chip, new(isa.Ranges))
			if err := m.findSemantics(in); (err != nil) != (op == isa.VMqsadU32U8) {
				t.Errorf("%s: %v: %v", chip.Name, op, err)
			}
		}
	}
}

func TestShortcutsAgreeWithTheirDefinitions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	special := []uint32{0, 1, 31, 32, 1 << 31, 1<<32 - 1<<24, 0x7f800000, 0x00800000, 0x3f800001, 0xbf800000, 0x3f800800, 0x1a000000}
	for op := isa.Op(1); op < isa.NumOps; op++ {
		w := &wave{machine: machineFor(amdtest.Chip([]string{"gfx942", "gfx1100"}[op%2*isa.Op(bit(op.On(amdtest.Chip("gfx1100"))))])), v: make([]lanes, 8), mode: 0xf0}
		info := op.Info()
		in := &inst{Inst: isa.Inst{Op: op, Dst: isa.V0, Carry: isa.VCC, Src: [4]isa.Operand{isa.V0 + 2, isa.V0 + 4, isa.V0 + 6}}}
		if info.Dst.Type == isa.Mask {
			in.Dst = isa.VCC
		}
		if info.Src[2].Type == isa.Mask {
			in.Src[2] = isa.S0
		}
		if op.Is(isa.FloatMods) {
			in.Mods = isa.Mods(random.Uint32()) & (isa.Neg0 | isa.Abs1)
		}
		if info.Dst.Type == isa.PackedF32 {
			in.Mods |= isa.OpSel0 | isa.OpSelHi1
		}
		if info.Format.IsShort() && info.Dst.Dwords == 1 && !info.Src[0].Type.IsFloat() && random.IntN(2) == 0 {
			part := func() isa.Part { return isa.Part(random.IntN(7)) }
			control := isa.SDWAControl{Src: [2]isa.Part{part(), part()}, Signed: [2]bool{true, false}}
			if !info.Dst.Type.IsFloat() {
				control.Dst, control.Unused = part(), isa.Unused(random.IntN(3))
			}
			in.Mods, in.Imm = isa.SDWA, control.Imm()
		}
		if !info.Format.IsVALU() || op.Is(isa.Multiplies|isa.Dot|isa.PicksByte) || w.compileVector(in) != nil || in.shortcut == nil {
			continue
		}
		for round := range 60 {
			for i := range len(w.v) * maxLanes {
				x := random.Uint32() &^ (uint32(round%2) << 30) // half of the rounds have no NaN
				if random.IntN(3) == 0 {
					x = special[random.IntN(len(special))] &^ (uint32(round%2) << 30)
				}
				if round%5 == 0 { // numbers near 1, and small exponents for v_ldexp
					x = []uint32{x&0x9fffffff + 0x30000000, x % 64}[bit(op == isa.VLdexpF64 && i/maxLanes == 4)]
				}
				w.v[i/maxLanes][i%maxLanes] = x
			}
			w.setMask(isa.VCC, exec.Mask(round%2))
			w.setMask(isa.S0, exec.Mask(random.Uint64()))
			w.setMask(isa.Exec, exec.Mask(random.Uint64()|-bit(round%3 == 0)))
			plain := &wave{machine: w.machine, v: slices.Clone(w.v), s: w.s, mode: w.mode}
			err := errors.Join(w.runShortcut(in), plain.runVector(in))
			for i := range 2 {
				if got, want := w.v[i][:w.size], plain.v[i][:w.size]; err != nil || w.s != plain.s || !slices.Equal(got, want) {
					t.Fatalf("%v: %v\n got %x, %x\nwant %x, %x", op, err, got, w.mask(isa.VCC), want, plain.mask(isa.VCC))
				}
			}
		}
	}
}

// variables reaches a constant, a pointer to it in a variable, and a function, each by another relocation.
const variables = `
@table = internal addrspace(1) constant [2 x i32] [i32 30, i32 40]
@pointer = addrspace(1) global ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @table, i64 4)
@count = protected addrspace(1) global i32 0
define hidden i32 @bump() noinline {
  %old = atomicrmw add ptr addrspace(1) @count, i32 2 monotonic
  ret i32 %old
}
define amdgpu_kernel void @k0(ptr addrspace(1) %out) {
  %p = load ptr addrspace(1), ptr addrspace(1) @pointer
  %x = load i32, ptr addrspace(1) %p
  %zero = call i32 @bump()
  %two = call i32 @bump()
  %sum = add i32 %x, %two
  store i32 %sum, ptr addrspace(1) %out
  ret void
}`

// compileVariables returns LLVM's relocatable and linked code objects.
func compileVariables(t testing.TB) [][]byte {
	relocatable := amdtest.Run(t, []byte(variables), "llc-22", "-mtriple="+target.AMD.Triple(), "-mcpu=gfx900", "-filetype=obj")
	path := filepath.Join(t.TempDir(), "k.o")
	if err := os.WriteFile(path, relocatable, 0o600); err != nil {
		t.Fatal(err)
	}
	return [][]byte{relocatable, amdtest.Run(t, nil, "ld.lld-22", "-shared", path, "-o", "-")}
}

func TestRelocations(t *testing.T) {
	for _, data := range compileVariables(t) {
		object := mustLoad(t, data)
		for range 2 {
			launch := (&testCase{block: 1}).launch(0)
			if _, err := object.Run(t.Context(), launch); err != nil || exec.GetUint(launch.Args[0].Data[:4]) != 42 {
				t.Errorf("got % x, %v; want 42", launch.Args[0].Data[:4], err)
			}
		}
	}
}

func TestLLVMCodeNeedsItsWaits(t *testing.T) {
	const source = `define amdgpu_kernel void @k0(ptr addrspace(1) %p) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %q = getelementptr i32, ptr addrspace(1) %p, i32 %i
  %x = load i32, ptr addrspace(1) %q
  %y = add i32 %x, 1
  %z = call i32 @llvm.amdgcn.update.dpp(i32 %y, i32 %y, i32 273, i32 15, i32 15, i1 false)
  %r = call i32 @llvm.amdgcn.ds.swizzle(i32 %z, i32 2079)
  store i32 %r, ptr addrspace(1) %q
  ret void
}`
	for _, name := range []string{"tonga", "gfx900"} {
		lines := slices.Collect(bytes.Lines(amdtest.Run(t, []byte(source), "llc-22", "-mtriple="+target.AMD.Triple(), "-mcpu="+name)))
		run := func(lines [][]byte) error {
			code := amdtest.Assemble(t, target.Lookup(name), slices.Concat(lines...), "-filetype=obj")
			_, err := mustLoad(t, code).Run(t.Context(), new(testCase).launch(0))
			return err
		}
		deleted := 0
		for i, line := range lines {
			if bytes.HasPrefix(line, []byte("\ts_waitcnt")) || bytes.HasPrefix(line, []byte("\ts_nop")) {
				if deleted++; run(slices.Concat(lines[:i], lines[i+1:])) == nil {
					t.Errorf("%s: the kernel runs without line %d, %q", name, i+1, line)
				}
			}
		}
		if err := run(lines); err != nil || deleted < 4 {
			t.Errorf("%s: %v, with %d waits", name, err, deleted)
		}
	}
}

func TestLoadRefuses(t *testing.T) {
	good := compileVariables(t)[1]
	patched := func(at int, value byte) []byte { return slices.Concat(good[:at], []byte{value}, good[at+1:]) }
	undefined := assemble(t, "gfx900", []testCase{{code: []string{"s_mov_b32 s0, missing@rel32@lo"}}})
	for want, data := range map[string][]byte{
		"truncated": good[:len(good)/2], "not for an AMD GPU": patched(18, 62), "not for the HSA ABI": patched(7, 0),
		"version 2": patched(8, 0), "EF_AMDGPU_MACH 0x1,": patched(48, 1), "@missing is not defined": undefined,
	} {
		if _, err := Load(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	cases := []testCase{{code: []string{"s_branch -1"}}}
	if _, err := mustLoad(t, assemble(t, "gfx900", cases)).Run(ctx, cases[0].launch(0)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestOccupancyHidesLatency(t *testing.T) {
	code := []string{"global_load_ubyte v1, v0, s[4:5]", "s_waitcnt vmcnt(0)"}
	cases := []testCase{{code: code, descriptor: []string{".amdhsa_next_free_vgpr 128"}}, {code: code, descriptor: []string{".amdhsa_next_free_vgpr 64"}}}
	object := mustLoad(t, assemble(t, "gfx900", cases))
	var stats [2]exec.Stats
	for i := range stats {
		launch := cases[i].launch(i)
		launch.Grid[0] = 160
		var err error
		if stats[i], err = object.Run(t.Context(), launch); err != nil {
			t.Fatal(err)
		}
	}
	if stats[0].Occupancy != 2 || stats[1].Occupancy != 4 || stats[0].Cycles != 2*stats[1].Cycles {
		t.Errorf("halving the registers should double the occupancy and halve the cycles: %+v", stats)
	}
}

// runDamaged runs a code object that may be nonsense. It can fail, but not panic.
func runDamaged(t *testing.T, data []byte) {
	if object, err := Load(data); err == nil && object.size < 1<<20 {
		launch := new(testCase).launch(0)
		launch.MaxSteps = 1000
		if stats, _ := object.Run(t.Context(), launch); stats.Instructions > launch.MaxSteps {
			t.Errorf("ran %d instructions", stats.Instructions)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, data := range compileVariables(f) {
		f.Add(data)
	}
	f.Fuzz(runDamaged)
}

func FuzzInstructions(f *testing.F) {
	var objects [][]byte
	for _, chip := range []string{"tahiti", "bonaire", "tonga", "gfx900", "gfx90a", "gfx950", "gfx1030", "gfx1100", "gfx1100:wave64", "gfx1201"} {
		objects = append(objects, assemble(f, chip, []testCase{{code: []string{`.ascii "mark"`, ".fill 7, 4, 0xbf800000"}}}))
	}
	f.Add(uint8(3), []byte{0x01, 0x03, 0x02, 0x02})
	f.Fuzz(func(t *testing.T, chip uint8, code []byte) {
		data := slices.Clone(objects[int(chip)%len(objects)])
		copy(data[strings.Index(string(data), "mark"):][:32], code)
		runDamaged(t, data)
	})
}

func BenchmarkRun(b *testing.B) {
	cases := []testCase{{block: 256, code: strings.Split(`s_movk_i32 s10, 1000
		1: v_and_b32 v1, 63, v0
		v_lshlrev_b32 v1, 2, v1
		global_load_dword v2, v1, s[4:5]
		s_waitcnt vmcnt(0)
		v_cmp_lt_u32 vcc, v1, v2
		v_cndmask_b32 v2, v1, v2, vcc
		v_cvt_f32_u32 v2, v2
		v_fma_f32 v3, v2, v2, 1.0
		v_add_f32 v3, v3, v2
		ds_write_b32 v1, v3
		s_sub_u32 s10, s10, 1
		s_cbranch_scc0 1b`, "\n")}}
	object, launch := mustLoad(b, assemble(b, "gfx900", cases)), cases[0].launch(0)
	var instructions uint64
	for b.Loop() {
		stats, err := object.Run(b.Context(), launch)
		if err != nil {
			b.Fatal(err)
		}
		instructions += stats.Instructions
	}
	b.ReportMetric(float64(instructions)/b.Elapsed().Seconds(), "instructions/s")
}
