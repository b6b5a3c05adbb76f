// Package nvvmtest makes a kernel for each NVVM intrinsic, so that the interpreter, the emulator, the
// compilers and a real card can be held against each other.
package nvvmtest

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/simtc/simtc/internal/arith"
	"github.com/simtc/simtc/internal/exec"
	"github.com/simtc/simtc/internal/exec/interp/interptest"
	"github.com/simtc/simtc/internal/ir"
	"github.com/simtc/simtc/internal/nvvm"
	"github.com/simtc/simtc/internal/target"
)

// The one buffer of a kernel has a row for each argument, which the results then replace, and the
// contents of shared memory. A row has 16 bytes for each thread of one warp.
const (
	lanes, slotBytes = 32, 16
	rowBytes         = lanes * slotBytes
	sharedRow        = 10
)

// A Case is the kernel for one intrinsic.
type Case struct {
	nvvm.Intrinsic
	Kernel          string
	results, params []ir.Type
	types           *ir.Types
}

// Cases returns those whose results depend on nothing but the arguments and the launch.
func Cases() (cases []Case) {
	types := &ir.NewModule(target.NVIDIA).Types
	for _, in := range nvvm.All() {
		c := Case{Intrinsic: in, Kernel: strings.ReplaceAll(strings.TrimPrefix(in.String(), "llvm."), ".", "_"), types: types}
		if c.results, c.params = in.Signature(types); !c.mentions("clock", "timer", "smid", "warpid", "gridid", "total_smem", "elect") {
			cases = append(cases, c)
		}
	}
	return cases
}

func (c Case) mentions(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(c.String(), word) })
}

// IsExact reports whether PTX specifies every bit of the results.
func (c Case) IsExact() bool { return !c.mentions("approx", "div.full", "sqrt.f") }

// Launch returns the launch, with a new buffer.
func (c Case) Launch() exec.Launch {
	rng, data := rand.New(rand.NewPCG(uint64(len(c.Kernel)), 2)), []byte(nil)
	for row := range sharedRow + 1 {
		t := ir.I32
		if row < len(c.params) && !c.params[row].IsPointer() && c.params[row] != ir.I1 {
			t = c.params[row].Elem()
		}
		switch {
		case c.mentions(".mma.") && c.mentions("bf16") && t == ir.I32:
			data = append(data, smallNumbers(rng, ir.BF16)...)
		case c.mentions("tf32"):
			data = append(data, smallNumbers(rng, ir.F32)...)
		case c.mentions(".mma.", "f2h") && t.IsFloat():
			data = append(data, smallNumbers(rng, t)...)
		case c.mentions("atomic.add.gen.f"):
			data = append(data, smallNumbers(rng, c.results[0])...)
		default:
			data = append(data, interptest.Seeded(rng, t, rowBytes)...)
		}
	}
	return exec.Launch{Kernel: c.Kernel, Grid: exec.Dim{1, 1, 1}, Block: exec.Dim{lanes, 1, 1}, Args: []exec.Arg{{Kind: exec.Buffer, Data: data}}}
}

// smallNumbers have sums of products that are exact in any order.
func smallNumbers(rng *rand.Rand, t ir.Type) (data []byte) {
	for len(data) < rowBytes {
		data = binary.LittleEndian.AppendUint64(data, arith.Format(t).FromInt(rng.Int64N(17)-8))[:len(data)+t.Bits()/8]
	}
	return data
}

// fixed returns argument i, if a random one would be undefined.
func (c Case) fixed(i int) string {
	switch t := c.params[i]; {
	case t.IsPointer():
		return map[ir.Space]string{ir.Flat: "%flat", ir.GlobalSpace: "%mine", ir.Shared: "%shared"}[t.Space()]
	case i == 0 && c.mentions("shfl", "vote", "match", "bar.warp"), i == 1 && c.mentions("redux"):
		return "-1"
	case c.mentions("barrier0"):
	case c.mentions(".bar") && t == ir.I32:
		return [...]string{"1", "32"}[i]
	case c.mentions("nanosleep", "cp.async"):
		return "3"
	case c.mentions("fns") && i > 0:
		return [...]string{1: "%lane", 2: "%centred"}[i]
	}
	return ""
}

// Module returns the IR of the cases.
func Module(cases []Case) string {
	var s strings.Builder
	fmt.Fprintf(&s, "target triple = %q\n@shared = internal addrspace(3) global [%d x i8] undef, align 16\n", target.NVIDIA.Triple(), rowBytes)
	for _, c := range cases {
		c.write(&s)
	}
	return s.String()
}

func (c Case) write(s *strings.Builder) {
	line := func(format string, args ...any) { fmt.Fprintf(s, format+"\n", args...) }
	line("define ptx_kernel void @%s(ptr addrspace(1) %%data) {", c.Kernel)
	line("%%lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n%%centred = sub i32 %%lane, 16")
	line("%%mine = getelementptr [%d x i8], ptr addrspace(1) %%data, i32 %%lane", slotBytes)
	for row := range sharedRow + 1 {
		line("%%row%d = getelementptr i8, ptr addrspace(1) %%mine, i32 %d", row, row*rowBytes)
	}
	line("%%shared = getelementptr [%d x i8], ptr addrspace(3) @shared, i32 %%lane", slotBytes)
	line("%%flat = addrspacecast ptr addrspace(3) %%shared to ptr")
	usesMemory := slices.ContainsFunc(c.params, ir.Type.IsPointer)
	const barrier = "call void @llvm.nvvm.bar.warp.sync(i32 -1)"
	if usesMemory {
		line("%%before = load <4 x i32>, ptr addrspace(1) %%row%d\nstore <4 x i32> %%before, ptr addrspace(3) %%shared\n"+barrier, sharedRow)
	}
	var args, params, results []string
	for i, t := range c.params {
		arg := c.fixed(i)
		switch params = append(params, c.types.String(t)); {
		case t == ir.I1 && c.mentions("idp2a", "flo."): // it must be a constant
			arg = strconv.FormatBool(strings.Contains(c.Kernel, "_s"))
		case t == ir.I1:
			line("%%byte%d = load i8, ptr addrspace(1) %%row%[1]d\n%%arg%[1]d = trunc i8 %%byte%[1]d to i1", i)
		case arg == "":
			line("%%arg%d = load %s, ptr addrspace(1) %%row%[1]d", i, params[i])
		}
		args = append(args, params[i]+" "+cmp.Or(arg, fmt.Sprintf("%%arg%d", i)))
	}
	for _, t := range c.results {
		results = append(results, c.types.String(t))
	}
	name, result := c.String(), cmp.Or(strings.Join(results, ", "), "void")
	if c.Overloads() != "" {
		name += ".p0"
	}
	if len(results) > 1 {
		result = "{ " + result + " }"
	}
	line("%scall %s @%s(%s)", [...]string{"", "%result = "}[min(len(results), 1)], result, name, strings.Join(args, ", "))
	for i, t := range c.results {
		value := "%result"
		if len(results) > 1 {
			value = fmt.Sprintf("%%field%d", i)
			line("%s = extractvalue %s %%result, %d", value, result, i)
		}
		switch {
		case t == ir.I1:
			line("%%stored%d = zext i1 %s to i8\nstore i8 %%stored%[1]d, ptr addrspace(1) %%row%[1]d", i, value)
		case t.IsFloat(): // which NaN it is, is not specified
			line("%%nan%d = fcmp uno %s %s, %[3]s", i, results[i], value)
			marker := c.types.String(t.Elem()) + " 42.0"
			if t.IsVector() {
				marker = results[i] + " splat (" + marker + ")"
			}
			line("%%stored%d = select %s %%nan%[1]d, %[3]s, %s %s", i, c.types.String(t.WithElem(ir.I1)), marker, results[i], value)
			value = fmt.Sprintf("%%stored%d", i)
			fallthrough
		default:
			line("store %s %s, ptr addrspace(1) %%row%d", results[i], value, i)
		}
	}
	if c.mentions("cp.async") {
		line("call void @llvm.nvvm.cp.async.wait.all()")
	}
	if usesMemory {
		line(barrier+"\n%%after = load <4 x i32>, ptr addrspace(3) %%shared\nstore <4 x i32> %%after, ptr addrspace(1) %%row%d", sharedRow)
	}
	line("ret void\n}")
	line("declare %s @%s(%s)", result, name, strings.Join(params, ", "))
}
