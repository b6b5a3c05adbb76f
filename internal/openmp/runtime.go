package openmp

import (
	"embed"
	"slices"
	"strings"
	"sync"

	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/link"
	"github.com/simtc/simtc/internal/target"
)

//go:embed runtime/*.ll
var sources embed.FS

// libraries holds the runtime for each vendor, from when a module first needs it.
var libraries [target.NVIDIA + 1]struct {
	once    sync.Once
	library *link.Library
	err     error
}

// runtimeText returns the runtime as one module.
func runtimeText(vendor target.Vendor) []byte {
	var text strings.Builder
	read := func(name string) string {
		data, err := sources.ReadFile("runtime/" + name + ".ll")
		check(err)
		return string(data)
	}
	text.WriteString(`target triple = "` + vendor.Triple() + "\"\n")
	layer := [...]string{target.AMD: "amd", target.NVIDIA: "nvidia"}[vendor]
	for _, name := range []string{layer, "state", "kernel", "parallel", "queries", "exclusion", "counters", "dynamic", "reduce", "granules", "pool"} {
		text.WriteString(read(name))
	}
	for _, counter := range [][3]string{{"4", "i32", "slt"}, {"4u", "i32", "ult"}, {"8", "i64", "slt"}, {"8u", "i64", "ult"}} {
		text.WriteString(strings.NewReplacer("$KIND", counter[0], "$T", counter[1], "$BELOW", counter[2]).Replace(read("loops")))
	}
	return []byte(text.String())
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// A runtime is the library, and what one module needs of it.
type runtime struct {
	m       *ir.Module
	library *link.Library
	warp    int

	threads        uint32 // in any block
	arguments      uint64 // of any region
	reductionBytes uint64 // for any kernel
}

// statePrefix starts the runtime's name for an entry point that takes the thread's state.
const statePrefix = "in."

func newRuntime(m *ir.Module, warp int) *runtime {
	l := &libraries[m.Vendor]
	l.once.Do(func() { l.library, l.err = link.Open("the OpenMP device runtime", runtimeText(m.Vendor)) })
	check(l.err)
	// Clang builds the width of a warp into the code of reductions.
	if g := m.Lookup("__openmp_nvptx_data_transfer_temporary_storage"); g != nil && m.Types.SizeOf(g.ValueType) != 4*uint64(warp) {
		panic(m.Source.Errorf(g.Pos, "clang compiled this module's reductions for waves of %d lanes, not %d", m.Types.SizeOf(g.ValueType)/4, warp))
	}
	return &runtime{m: m, library: l.library, warp: warp}
}

func (r *runtime) takesState(entry string) bool {
	return entry != "" && link.Defines(r.library, statePrefix+entry)
}

func (r *runtime) serves(entry string) bool {
	return link.Defines(r.library, entry) || r.takesState(entry)
}

// wrapEntriesUsedAsValues gives a body to each entry point whose address is taken, so that only calls are left.
func (r *runtime) wrapEntriesUsedAsValues() {
	for i, isTaken := range r.m.AddressTaken() {
		if g := r.m.Globals[i]; isTaken && isUndefinedEntry(g) {
			entry := g.Name
			g.Name, g.Linkage, g.Visibility, g.Func.Interface = "wrapped."+entry, ir.Internal, ir.DefaultVisibility, ir.Interface{}
			var b builder
			b.enter(g.Func)
			b.Block, b.Pos = b.NewBlock(), g.Pos
			if result := b.call(entry, b.ResultType(), b.Params...); result.Type == ir.Void {
				b.Emit(ir.OpRet, ir.Void, 0)
			} else {
				b.Emit(ir.OpRet, ir.Void, 0, result)
			}
		}
	}
}

// The pool's map has a bit for each granule, in words of 64.
const (
	defaultPoolBytes = 64 << 20
	mostPoolBytes    = 2 << 30
	poolWordBytes    = 64 * granuleBytes
)

// poolWords returns the size of the pool, which a program may set.
func (r *runtime) poolWords() uint64 {
	g := r.m.Lookup("simtc_omp_pool_bytes")
	if g == nil {
		return defaultPoolBytes / poolWordBytes
	}
	if g.Init == nil || g.Init.Op != ir.OpConst || !g.Init.Type.IsInt() || g.Init.Aux > mostPoolBytes {
		panic(r.m.Source.Errorf(g.Pos, "@%s must be defined as an integer of at most %d", g.Name, uint64(mostPoolBytes)))
	}
	return max(ir.AlignUp(g.Init.Aux, poolWordBytes)/poolWordBytes, 1)
}

func (r *runtime) uses(entries ...string) uint64 {
	if slices.ContainsFunc(entries, func(name string) bool { return r.m.Lookup(name) != nil }) {
		return 1
	}
	return 0
}

// link copies the runtime in. The linker folds the constants that describe the module, and the arrays that
// depend on it are defined afterwards, if anything that was copied uses them.
func (r *runtime) link() {
	m, words := r.m, r.poolWords()
	constant := func(name string, t ir.Type, bits uint64) *ir.Global {
		return m.Add(&ir.Global{Name: name, Type: m.Types.Pointer(ir.GlobalSpace), ValueType: t, IsConstant: true, Init: m.Constants.Const(t, bits)})
	}
	constants := []*ir.Global{
		constant("omp.warp_size", ir.I32, uint64(r.warp)),
		constant("omp.pool_words", ir.I32, words),
		constant("omp.has_pool", ir.I1, r.uses(allocShared, pushStack)),
		constant("omp.sets_threads", ir.I1, r.uses(statePrefix+"omp_set_num_threads")),
		constant("omp.reduces_teams", ir.I1, r.uses("__kmpc_reduction_get_fixed_buffer")),
	}
	check(link.Link(m, []*link.Library{r.library}, link.Options{Partial: true}))
	for _, g := range constants {
		g.Kind = ir.Deleted
	}
	r.defineArray("omp.states", 4*uint64(r.threads), 4)
	r.defineArray("omp.arguments", argumentBytes*r.arguments, argumentBytes)
	r.defineArray("omp.spare_buffer", r.reductionBytes, granuleBytes)
	r.defineArray("omp.pool", words*poolWordBytes, granuleBytes)
	r.defineArray("omp.pool_map", words*8, 8)
	r.defineArray("omp.pool_ledger", words*64*4, 4)
	if g := r.defineArray("__omp_rtl_device_environment", deviceEnvironmentBytes, 8); g != nil {
		g.Linkage, g.Visibility, g.ExternallyInitialized = ir.External, ir.Protected, true
	}
	m.Types.LayOut()
}

// deviceEnvironmentBytes is what libomptarget 22 writes, and it insists on that size.
const deviceEnvironmentBytes = 48

func (r *runtime) defineArray(name string, bytes, align uint64) *ir.Global {
	g := r.m.Lookup(name)
	if g == nil || g.Init != nil {
		return nil
	}
	g.ValueType, g.Align, g.Linkage = r.m.Types.Array(ir.I8, max(bytes, align)), align, ir.Internal
	if g.Init = r.m.Constants.Zero(g.ValueType); g.Type.Space() == ir.Shared {
		g.Init = r.m.Constants.Undef(g.ValueType)
	}
	return g
}
