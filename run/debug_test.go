package run_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/exec/exectest"
	"github.com/simtc/simtc/run"
)

// The kernels run on 128 threads. Each has a word of its own, one in the other half of the work-group, and its neighbour's.
const debugged = `
@lds = internal addrspace(3) global [128 x i32] poison
define amdgpu_kernel void @k(ptr addrspace(1) %%data, ptr addrspace(1) %%flag, ptr addrspace(1) %%out) {
entry:
  %%id = call i32 @llvm.amdgcn.workitem.id.x()
  %%group = call i32 @llvm.amdgcn.workgroup.id.x()
  %%far = xor i32 %%id, 64
  %%near = xor i32 %%id, 1
  %%mine = getelementptr i32, ptr addrspace(3) @lds, i32 %%id
  %%theirs = getelementptr i32, ptr addrspace(3) @lds, i32 %%far
  %%neighbour = getelementptr i32, ptr addrspace(3) @lds, i32 %%near
  %%word = getelementptr i32, ptr addrspace(1) %%data, i32 %%id
  %%result = getelementptr [128 x i32], ptr addrspace(1) %%out, i32 %%group, i32 %%id
  %s
  ret void
}`

var shorthand = strings.NewReplacer(
	"; ", "\n",
	"BARRIER", "fence syncscope(\"workgroup\") release\ncall void @llvm.amdgcn.s.barrier()\nfence syncscope(\"workgroup\") acquire",
	"PUT", "store i32 %id, ptr addrspace(3) %mine",
	"KEEP", "store i32 %x, ptr addrspace(1) %result",
)

// eachExecutor runs a kernel on the interpreter for both vendors, and on both emulators.
func eachExecutor(t *testing.T, body string, groups uint32, d *run.Debugger, check func(name string, stats run.Stats)) {
	t.Helper()
	for _, name := range []string{"gfx900", "gfx1201", "sm_80", "gfx900 IR", "sm_80 IR"} {
		chip, isInterpreted := strings.CutSuffix(name, " IR")
		source := exectest.For(chip, fmt.Sprintf(debugged, shorthand.Replace(body)))
		module, err := run.Interpret(source, simtc.Options{Name: "k.ll"})
		if err == nil && !isInterpreted {
			var program *simtc.Program
			if program, err = simtc.Compile(t.Context(), source, simtc.Options{Chip: chip, Level: simtc.O0}); err == nil {
				module, err = run.Emulate("k", program.Code)
			}
		}
		if err != nil {
			t.Fatal(err)
		}
		args := []run.Arg{run.Buffer(make([]int32, 4096)), run.Buffer(make([]int32, 1)), run.Buffer(make([]int32, 128*groups))}
		stats, err := module.Launch(t.Context(), run.Launch{Grid: run.Dim{groups}, Block: run.Dim{128}, Args: args, Debugger: d})
		if err != nil {
			t.Fatal(name, err)
		}
		check(name, stats)
	}
}

func TestProblems(t *testing.T) {
	const handOver = "%first = icmp eq i32 %group, 0; br i1 %first, label %give, label %take; give:; store i32 1, ptr addrspace(1) %word; BARRIER; " +
		"GIVE; ret void; take:; TAKE; %x = load i32, ptr addrspace(1) %word; KEEP"
	between := func(give, take string) string {
		return strings.NewReplacer("GIVE", give, "TAKE", take).Replace(handOver)
	}
	for _, c := range []struct {
		name, body string
		groups     uint32
		want       string // a part of the only problem
		except     string // the emulators on which there is none
	}{
		{"ordered", "PUT; BARRIER; %x = load i32, ptr addrspace(3) %theirs; KEEP; BARRIER; PUT", 3, "", ""},
		{"no barrier", "PUT; %x = load i32, ptr addrspace(3) %theirs; KEEP", 1, "of shared memory", ""},
		{"no second barrier", "PUT; BARRIER; %x = load i32, ptr addrspace(3) %theirs; KEEP; store i32 1, ptr addrspace(3) %mine", 1, "of shared memory", ""},
		{"within a wave", "PUT; %x = load i32, ptr addrspace(3) %neighbour; KEEP", 1, "thread (1,0,0) of work-group (0,0,0) writes", "gfx"},
		{"wave barrier", "PUT; call void @llvm.amdgcn.wave.barrier(); %x = load i32, ptr addrspace(3) %neighbour; KEEP", 1, "", ""},
		{"one word", "store i32 %id, ptr addrspace(1) %flag", 1, "offset 0 of argument 1", ""},
		{"two groups", "BARRIER; store i32 %id, ptr addrspace(1) %word; BARRIER", 2, "work-group (1,0,0) writes", ""},
		{"bytes", "%p = getelementptr i8, ptr addrspace(1) %data, i32 %id; store i8 1, ptr addrspace(1) %p", 1, "", ""},
		{"reads", "%x = load i32, ptr addrspace(1) %word; KEEP", 3, "", ""},
		{"atomics", "%x = atomicrmw add ptr addrspace(1) %flag, i32 1 monotonic; KEEP", 3, "", ""},
		{"atomics that are loops", "atomicrmw nand ptr addrspace(3) @lds, i32 1 monotonic; atomicrmw fadd ptr addrspace(1) %flag, float 1.0 monotonic; " +
			"atomicrmw add ptr addrspace(1) %data, i8 1 monotonic", 3, "", ""},
		{"atomic and plain", "%x = atomicrmw add ptr addrspace(3) %theirs, i32 1 monotonic; KEEP; PUT", 1, "writes atomically", ""},
		{"handed over", between("atomicrmw add ptr addrspace(1) %flag, i32 1 release", "%n = atomicrmw add ptr addrspace(1) %flag, i32 1 acquire"), 4, "", ""},
		{"stored and loaded", between("%leads = icmp eq i32 %id, 0; br i1 %leads, label %lead, label %rest; rest:; ret void; lead:; "+
			"store atomic i32 1, ptr addrspace(1) %flag release, align 4", "%n = load atomic i32, ptr addrspace(1) %flag acquire, align 4"), 2, "", ""},
		{"not taken", between("atomicrmw add ptr addrspace(1) %flag, i32 1 release", ""), 2, "of argument 0", ""},
		{"some lanes", "%few = icmp ult i32 %id, 100; br i1 %few, label %in, label %end; in:; BARRIER; br label %end; end:", 2,
			"reached by 100 of the work-group's 128 threads; thread (100,0,0)", ""},
		{"two barriers", "%few = icmp ult i32 %id, 64; br i1 %few, label %one, label %two; one:; BARRIER; ret void; two:; PUT; BARRIER", 1,
			"thread (64,0,0) of work-group (0,0,0) waits at another", ""},
	} {
		d := &run.Debugger{Check: true}
		eachExecutor(t, c.body, c.groups, d, func(name string, _ run.Stats) {
			isClean := c.want == "" || c.except != "" && strings.HasPrefix(name, c.except) && !strings.HasSuffix(name, "IR")
			if got := d.Problems(); isClean && len(got) != 0 || !isClean && (len(got) != 1 || !strings.Contains(got[0].String(), c.want)) {
				t.Errorf("%s on %s: got %v, want %q", c.name, name, got, c.want)
			}
		})
	}
}

func TestProfile(t *testing.T) {
	const loop = "br label %loop; loop:; %i = phi i32 [0, %entry], [%next, %loop]; %p = getelementptr [32 x i32], ptr addrspace(1) %data, i32 %id; " +
		"store volatile i32 %i, ptr addrspace(1) %p; %next = add i32 %i, 1; %more = icmp ult i32 %next, 1000; br i1 %more, label %loop, label %end; end:"
	var last run.Progress
	d := &run.Debugger{Profile: true, Progress: func(p run.Progress) { last = p }}
	eachExecutor(t, loop, 4, d, func(name string, stats run.Stats) {
		var total run.HotSpot
		for _, s := range d.Hottest(1000) {
			total.Count, total.Sectors = total.Count+s.Count, total.Sectors+s.Sectors
		}
		if hottest := d.Hottest(1)[0]; total.Count != stats.Instructions || total.Sectors != stats.Sectors ||
			hottest.Count != 1000*stats.Waves || hottest.Lanes != 1000*4*128 || hottest.Function != "k" {
			t.Errorf("%s: the profile has %+v in all and %+v first, for %+v", name, total, hottest, stats)
		}
		if last.Groups < 2 || last.Instructions > stats.Instructions {
			t.Errorf("%s: the last progress is %+v", name, last)
		}
		last = run.Progress{}
	})
}
