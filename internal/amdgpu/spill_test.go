package amdgpu_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// Wide loads take their addresses from spilled values, among others that are reloaded, in a file of 24 registers.
func TestWideLoadsAmongReloads(t *testing.T) {
	chip := chipsNamed(t, "gfx900")[0]
	for seed := range uint64(10) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var text strings.Builder
		text.WriteString(`define amdgpu_kernel void @k(ptr addrspace(1) %data) "amdgpu-waves-per-eu"="10" "amdgpu-flat-work-group-size"="1,64" {
  %sum0 = call i32 @llvm.amdgcn.workitem.id.x()
`)
		words := []string{"%sum0"}
		for i := range 40 {
			fmt.Fprintf(&text, `  %%index%d = and i32 %s, 15
  %%p%[1]d = getelementptr <4 x i32>, ptr addrspace(1) %%data, i32 %%index%[1]d
  %%wide%[1]d = load volatile <4 x i32>, ptr addrspace(1) %%p%[1]d
  %%word%[1]d = extractelement <4 x i32> %%wide%[1]d, i32 %[3]d
  %%sum%[4]d = xor i32 %%word%[1]d, %[5]s
`, i, words[rng.IntN(len(words))], rng.IntN(4), i+1, words[rng.IntN(len(words))])
			words = append(words, fmt.Sprintf("%%word%d", i), fmt.Sprintf("%%sum%d", i+1))
		}
		for i, n := range rng.Perm(len(words)) {
			fmt.Fprintf(&text, "  %%out%d = getelementptr i32, ptr addrspace(1) %%p%d, i32 %d\n", i, rng.IntN(40), 64)
			fmt.Fprintf(&text, "  %%last%d = load volatile <4 x i32>, ptr addrspace(1) %%out%[1]d\n", i)
			fmt.Fprintf(&text, "  store volatile i32 %s, ptr addrspace(1) %%out%d\n", words[n], i)
		}
		text.WriteString("  ret void\n}\n")
		load(t, []byte(text.String()), options(chip, 0))
	}
}

// A vector that is written at a variable index, and lives on, is copied although its elements lie all over the file.
func TestIndexedWriteAmongItsElements(t *testing.T) {
	for lanes := 8; lanes <= 32; lanes *= 2 {
		for stride := 2; stride <= 3; stride++ {
			var picks []string
			for i := range lanes {
				picks = append(picks, fmt.Sprint("i32 ", stride*i%22))
			}
			source := strings.NewReplacer("V", fmt.Sprintf("<%d x i32>", lanes), "PICKS", strings.Join(picks, ", ")).Replace(`
define amdgpu_kernel void @k(ptr addrspace(1) %data, i32 %n) "amdgpu-waves-per-eu"="10" "amdgpu-flat-work-group-size"="1,128" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr [32 x i32], ptr addrspace(1) %data, i32 %id
  %words = load volatile <22 x i32>, ptr addrspace(1) %p, align 16
  %old = shufflevector <22 x i32> %words, <22 x i32> poison, V <PICKS>
  %index = and i32 %n, 7
  %new = insertelement V %old, i32 5, i32 %index
  store volatile <22 x i32> %words, ptr addrspace(1) %p, align 16
  store volatile V %new, ptr addrspace(1) %p, align 16
  ret void
}`)
			expect(t, []byte(source), chipsNamed(t, "tonga")[0], "; runs\n")
		}
	}
}

// The operands of a matrix product can lie so that its result fits in none of the gaps between them.
func TestProductsInFewRegisters(t *testing.T) {
	const words = 70
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 0))
		run := func(n int) string {
			first, picks := rng.IntN(words-n), make([]string, n)
			for i := range picks {
				picks[i] = fmt.Sprint("i32 ", first+i)
			}
			return fmt.Sprintf("shufflevector W %%words, W poison, <%d x i32> <%s>", n, strings.Join(picks, ", "))
		}
		source := strings.NewReplacer("W", fmt.Sprintf("<%d x i32>", words), "V", "<32 x i32>").Replace(fmt.Sprintf(`
define amdgpu_kernel void @k(ptr addrspace(1) %%data) "amdgpu-waves-per-eu"="8" "amdgpu-flat-work-group-size"="1,128" {
  %%id = call i32 @llvm.amdgcn.workitem.id.x()
  %%full = icmp ult i32 %%id, 64
  br i1 %%full, label %%wave, label %%done
wave:
  %%p = getelementptr [72 x i32], ptr addrspace(1) %%data, i32 %%id
  %%words = load volatile W, ptr addrspace(1) %%p, align 16
  %%a = extractelement W %%words, i32 %d
  %%b = extractelement W %%words, i32 %d
  %%c = %s
  %%d = call V @llvm.amdgcn.mfma.i32.32x32x4i8(i32 %%a, i32 %%b, V %%c, i32 0, i32 0, i32 0)
  store volatile W %%words, ptr addrspace(1) %%p, align 16
  store volatile V %%d, ptr addrspace(1) %%p, align 16
  br label %%done
done:
  ret void
}`, rng.IntN(words), rng.IntN(words), run(32)))
		expect(t, []byte(source), chipsNamed(t, "gfx942")[0], "; runs\n")
	}
}
