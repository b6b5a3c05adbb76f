package cuda

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/simtc/simtc/run"
)

const addPTX = `.version 7.0
.target sm_75
.address_size 64
.visible .entry add(.param .u64 .ptr .global .align 4 data, .param .u32 n) {
	.reg .b32 %r<3>;
	.reg .b64 %rd<2>;
	ld.param.u64 %rd0, [data];
	ld.param.u32 %r0, [n];
	mov.u32 %r1, %tid.x;
	mad.wide.u32 %rd1, %r1, 4, %rd0;
	ld.global.u32 %r2, [%rd1];
	add.u32 %r2, %r2, %r0;
	st.global.u32 [%rd1], %r2;
	ret;
}`

const allocationGap = 1 << 20

// A fakeCard stands in for the driver. Every kernel does what that of addPTX does.
type fakeCard struct {
	memory  map[uint64][]byte
	next    uint64
	outcome status // of every kernel
	flushes int    // of what kernels print
}

func (c *fakeCard) driver() *driver {
	create := func(h *handle) status { *h = 1; return success }
	accept := func(handle) status { return success }
	text := func(s string) func(status, **byte) status {
		return func(_ status, to **byte) status { *to = unsafe.StringData(s + "\x00"); return success }
	}
	return &driver{
		init: func(uint32) status { return success }, errorName: text("CUDA_ERROR_FAKE"), errorString: text("it failed"),
		deviceGet:       func(_ *int32, n int32) status { return status(n) },
		deviceName:      func(name *byte, n, _ int32) status { copy(unsafe.Slice(name, n), "Fake"); return success },
		deviceAttribute: func(value *int32, _, _ int32) status { *value = 8; return success },
		contextRetain:   func(h *handle, _ int32) status { return create(h) },
		contextRelease:  func(int32) status { return success },
		contextPush:     accept, contextPop: create, moduleUnload: accept, eventDestroy: accept,
		alloc: func(address *uint64, n uint64) status {
			c.next += allocationGap
			*address, c.memory[c.next] = c.next, make([]byte, n)
			return success
		},
		free: func(address uint64) status { delete(c.memory, address); return success },
		copyIn: func(to uint64, from *byte, n uint64) status {
			copy(c.memory[to], unsafe.Slice(from, n))
			return success
		},
		copyOut: func(to *byte, from, n uint64) status { copy(unsafe.Slice(to, n), c.memory[from]); return success },
		moduleLoad: func(h *handle, image *byte, _ uint32, _ *int32, values *uintptr) status {
			if strings.Contains(goString(image), "frobnicate") {
				log := unsafe.Slice((**byte)(unsafe.Pointer(values)), 3)[2]
				copy(unsafe.Slice(log, 64), "line 14; error: 'frobnicate' is unknown")
				return 218
			}
			return create(h)
		},
		moduleFunction:    func(h *handle, _ handle, _ string) status { return create(h) },
		functionAttribute: func(handle, int32, int32) status { return success },
		launch: func(_ handle, _, _, _, threads, _, _, _ uint32, _ handle, params, _ *unsafe.Pointer) status {
			args := unsafe.Slice(params, 2)
			for i := range threads {
				address := *(*uint64)(args[0]) + 4*uint64(i)
				*(*uint32)(unsafe.Pointer(&c.memory[address-address%allocationGap][address%allocationGap])) += *(*uint32)(args[1])
			}
			return success
		},
		eventCreate:      func(h *handle, _ uint32) status { return create(h) },
		eventRecord:      func(handle, handle) status { return success },
		eventQuery:       func(handle) status { return c.outcome },
		eventSynchronize: func(handle) status { c.flushes++; return success },
		eventElapsed:     func(milliseconds *float32, _, _ handle) status { *milliseconds = 0.5; return success },
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func adding(args ...run.Arg) run.Launch {
	return run.Launch{Grid: run.Dim{1}, Block: run.Dim{3}, Args: args}
}

func exercise(t *testing.T, d *Device) {
	m, data := must(d.Load([]byte(addPTX))), []uint32{1, 2, 3}
	stats := must(m.Launch(t.Context(), adding(run.Buffer(data), run.Value[uint32](10))))
	resident := must(d.Upload(run.Buffer(data)))
	for range 2 {
		must(m.Launch(t.Context(), adding(resident.Arg(), run.Value[uint32](100))))
	}
	if err := errors.Join(resident.CopyTo(run.Buffer(data)), resident.Close()); err != nil || !slices.Equal(data, []uint32{211, 212, 213}) || stats.Nanoseconds == 0 {
		t.Errorf("got %v after %d ns; error %v", data, stats.Nanoseconds, err)
	}
	withSpare := must(d.Load([]byte(strings.Replace(addPTX, ".u32 n)", ".u32 n, .param .u64 spare, .param .u64 empty)", 1))))
	whole := []uint32{1, 2, 3, 4, 5}
	must(withSpare.Launch(t.Context(), adding(run.Buffer(whole[2:]), run.Value[uint32](10), run.Buffer(whole[:4]), run.Buffer[uint32](nil))))
	if !slices.Equal(whole, []uint32{1, 2, 13, 14, 15}) {
		t.Errorf("buffers that overlap hold %v", whole)
	}
	for want, args := range map[string][]run.Arg{
		"takes 2 arguments, not 1":   {run.Buffer(data)},
		"must have 4 bytes, not 8":   {run.Buffer(data), run.Value(1.0)},
		"no pointer to local memory": {run.Local(16), run.Value[uint32](1)},
	} {
		if _, err := m.Launch(t.Context(), adding(args...)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := d.Load([]byte(strings.Replace(addPTX, "ret;", "frobnicate;", 1))); err == nil || !strings.Contains(err.Error(), "frobnicate") {
		t.Errorf("the error lacks the driver's log: %v", err)
	}
	if err := errors.Join(m.Close(), d.Close(), d.Close()); err != nil {
		t.Error(err)
	}
	if _, err := d.Upload(run.Buffer(data)); err == nil {
		t.Error("a closed card takes memory")
	}
}

func TestOnAFakeCard(t *testing.T) {
	card := &fakeCard{memory: map[uint64][]byte{}}
	d := must(open(card.driver(), 0))
	if exercise(t, d); len(card.memory) != 0 || card.flushes != 4 || d.Chip() != "sm_87" {
		t.Errorf("%d buffers are left after %d flushes on an %s", len(card.memory), card.flushes, d.Chip())
	}
}

func TestOnARealCard(t *testing.T) {
	d, err := Open(0)
	if errors.Is(err, ErrUnavailable) {
		t.Skip(err)
	}
	exercise(t, must(d, err))
}

func TestKernelThatFaultsOrNeverEnds(t *testing.T) {
	card := &fakeCard{memory: map[uint64][]byte{}, outcome: 700}
	driver := card.driver()
	m, data := must(must(open(driver, 0)).Load([]byte(addPTX))), make([]uint32, 3)
	_, err := m.Launch(t.Context(), adding(run.Buffer(data), run.Value[uint32](1)))
	if e, ok := errors.AsType[*Error](err); !ok || e.Code != 700 || data[0] != 0 || len(card.memory) != 0 {
		t.Errorf("got %v and %v, and %d buffers are left", err, data, len(card.memory))
	}
	ctx, cancel := context.WithCancel(t.Context())
	driver.eventQuery = func(handle) status { cancel(); return notReady }
	if _, err := m.Launch(ctx, adding(run.Buffer(data), run.Value[uint32](1))); !errors.Is(err, context.Canceled) || len(card.memory) != 1 {
		t.Errorf("got %v, and the kernel that runs on has %d buffers", err, len(card.memory))
	}
	if _, err := m.Launch(ctx, adding(run.Buffer(data), run.Value[uint32](1))); !errors.Is(err, context.Canceled) || len(card.memory) != 1 {
		t.Errorf("got %v, and a launch that never began leaves %d buffers", err, len(card.memory)-1)
	}
}

func TestCloseWaitsForALaunch(t *testing.T) {
	driver := (&fakeCard{memory: map[uint64][]byte{}}).driver()
	m, closed, polls := must(must(open(driver, 0)).Load([]byte(addPTX))), make(chan error, 1), 0
	driver.eventQuery = func(handle) status {
		if polls++; polls == 1 {
			go func() { closed <- m.Close() }()
		}
		if polls < 20 {
			return notReady
		}
		if len(closed) > 0 {
			t.Error("the module is unloaded while its kernel runs")
		}
		return success
	}
	launch := adding(run.Buffer(make([]uint32, 3)), run.Value[uint32](1))
	must(m.Launch(t.Context(), launch))
	if err := <-closed; err != nil {
		t.Error(err)
	}
	if _, err := m.Launch(t.Context(), launch); err == nil {
		t.Error("a closed module launches")
	}
}

func TestWithoutDriverOrCard(t *testing.T) {
	if _, err := openDriver(t.TempDir() + "/libcuda.so.1"); err == nil || !strings.Contains(err.Error(), "CUDA driver") {
		t.Errorf("got %v", err)
	}
	if _, err := open(new(fakeCard).driver(), 3); !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), "card 3") {
		t.Errorf("got %v", err)
	}
}
