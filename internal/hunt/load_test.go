package hunt

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/simtc/simtc"
	"github.com/simtc/simtc/internal/hunt/randkernel"
	"github.com/simtc/simtc/internal/target"
)

var rounds = flag.Int("rounds", 1, "how many times each goroutine of TestUnderLoad compiles each kernel")

// joined returns a module with some random kernels that stand alone, each of them several times.
func joined(chip *target.Chip) []byte {
	const kernels, copies = 10, 6
	module := fmt.Appendf(nil, "target triple = %q\n", chip.Vendor.Triple())
	for seed, n := uint64(0), 0; n < kernels*copies; seed++ {
		head, kernel, _ := bytes.Cut(randkernel.New(seed, chip).Text(), []byte("\ndefine "))
		if bytes.Contains(kernel, []byte("\ndefine ")) || bytes.Contains(head, []byte("@")) || bytes.Contains(kernel, []byte("!0")) || len(kernel) > 16<<10 {
			continue
		}
		for range copies {
			module = fmt.Appendf(module, "\ndefine %s", bytes.Replace(kernel, []byte("@k("), fmt.Appendf(nil, "@k%d(", n), 1))
			n++
		}
	}
	return module
}

func compile(t testing.TB, source []byte, o simtc.Options) []byte {
	program, err := simtc.Compile(t.Context(), source, o)
	if err != nil {
		t.Error(err)
		return nil
	}
	return program.Code
}

// A worker keeps its memory from one function to the next, so this also shows that nothing is left in it.
func TestCodeDoesNotDependOnJobs(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"gfx900", "sm_80"} {
		source := joined(target.Lookup(name))
		want := compile(t, source, simtc.Options{Chip: name, Jobs: 1})
		for _, jobs := range []int{2, 16} {
			if !bytes.Equal(compile(t, source, simtc.Options{Chip: name, Jobs: jobs}), want) {
				t.Errorf("the code for %s from %d jobs is not that from one", name, jobs)
			}
		}
	}
}

func heapInUse() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // empties the pools
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func TestUnderLoad(t *testing.T) {
	const goroutines, slack = 12, 1 << 20
	type job struct {
		source, want []byte
		options      simtc.Options
	}
	var jobs []job
	for i, chip := range chips() {
		j := job{source: randkernel.New(uint64(i), chip).Text(), options: simtc.Options{Chip: chip.Name, Format: simtc.Format(i % 3)}}
		j.want = compile(t, j.source, j.options)
		jobs = append(jobs, j)
	}
	before := heapInUse()
	var all sync.WaitGroup
	for first := range goroutines {
		all.Go(func() {
			for i := range *rounds * len(jobs) {
				if j := jobs[(first+i)%len(jobs)]; !bytes.Equal(compile(t, j.source, j.options), j.want) {
					t.Errorf("the code for %s has changed", j.options.Chip)
				}
			}
		})
	}
	all.Wait()
	after := heapInUse()
	t.Logf("%d compilations took the heap from %d to %d bytes", goroutines**rounds*len(jobs), before, after)
	if after > before+slack {
		t.Error("memory is kept")
	}
	runtime.KeepAlive(jobs)
}

// A stalling context is cancelled when the compiler first asks about it, and keeps the compiler waiting for the answer,
// as a long pass would.
type stalling struct {
	context.Context
	once    sync.Once
	cancel  func()
	release chan struct{}
}

func (s *stalling) Err() error {
	first := false
	s.once.Do(func() { first = true })
	if first {
		s.cancel()
		<-s.release
	}
	return s.Context.Err()
}

func TestCancellingDoesNotWaitForAPass(t *testing.T) {
	inner, cancel := context.WithCancel(t.Context())
	ctx := &stalling{Context: inner, cancel: cancel, release: make(chan struct{})}
	defer close(ctx.release)
	if _, err := simtc.Compile(ctx, hugeFunction(10), simtc.Options{Chip: "gfx900"}); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}

func hugeFunction(steps int) []byte {
	text := []byte("define amdgpu_kernel void @k(ptr addrspace(1) %p) {\n%v0 = call i32 @llvm.amdgcn.workitem.id.x()\n")
	for i := range steps {
		text = fmt.Appendf(text, "%%m%d = mul i32 %%v%[1]d, %%v%[1]d\n%%v%d = xor i32 %%m%[1]d, %[1]d\n", i, i+1)
	}
	return fmt.Appendf(text, "store i32 %%v%d, ptr addrspace(1) %%p\nret void\n}\n", steps)
}

// BenchmarkCancel reports the longest that Compile goes on after its deadline, in a function of a million instructions.
func BenchmarkCancel(b *testing.B) {
	source, longest := hugeFunction(500_000), time.Duration(0)
	for i := 0; b.Loop(); i++ {
		idle := runtime.NumGoroutine()
		deadline := time.Now().Add(time.Duration(1+i%20) * 50 * time.Millisecond)
		ctx, cancel := context.WithDeadline(b.Context(), deadline)
		if _, err := simtc.Compile(ctx, source, simtc.Options{Chip: "gfx900"}); err != nil {
			longest = max(longest, time.Since(deadline))
		}
		for cancel(); runtime.NumGoroutine() > idle; { // until the abandoned pass has ended
			time.Sleep(time.Millisecond)
		}
	}
	b.ReportMetric(longest.Seconds()*1000, "ms-late")
}
