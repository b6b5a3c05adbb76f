package main

import (
	"os"
	"testing"

	"github.com/simtc/simtc/internal/amdgpu/amdtest"
)

const addKernel = `
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @add(ptr addrspace(1) %data, i16 %n, ptr addrspace(3) %scratch) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i16, ptr addrspace(1) %data, i32 %i
  %s = getelementptr i16, ptr addrspace(3) %scratch, i32 %i
  store volatile i16 %n, ptr addrspace(3) %s
  %x = load i16, ptr addrspace(1) %p
  %sum = add i16 %x, %n
  store i16 %sum, ptr addrspace(1) %p
  ret void
}`

func TestRunCommand(t *testing.T) {
	const matrix = "\x93NUMPY\x01\x00\x3c\x00{'descr': '<u2', 'fortran_order': False, 'shape': (1, 2), }\n"
	t.Chdir(t.TempDir())
	for name, contents := range map[string]string{
		"k.ll": addKernel, "k.o": string(amdtest.Run(t, []byte(addKernel), "llc-22", "-mcpu=gfx900", "-filetype=obj")),
		"two.bin": "\x02\x00", "raw.bin": "\x01\x00\x02\x00", "m.npy": matrix + "\x05\x00\x06\x00", "short.npy": matrix + "\x05",
	} {
		if err := os.WriteFile(name, []byte(contents), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	// Later cases read what earlier ones save.
	for _, c := range []struct {
		line, want string
		status     int
	}{
		{"k.ll -- i16[3]:1,7 i16:-2 local[4]", "argument 0: i16[3] = -1 5 1\ninterpreted: ", 0},
		{"k.o --chip gfx900 -- f16[20] f16:1.5 local[4]", "f16[20] = 1.5 1.5 0 0 0 0 0 0 0 0 0 0 ... 0 0 0 0\nemulated on gfx900: ", 0},
		{"k.o --json -- @raw.bin bytes:@two.bin local[4]", `"cycles":`, 0},
		{"k.o --save 0=a.npy -- i16:@raw.bin bytes:@two.bin local[4]", "", 0},
		{"k.ll --chip gfx900 --interpret -- @a.npy u16:0xffff local[4]", "i16[2] = 2 3\n", 0},
		{"k.o --save 0=b.npy --save 0=b.bin -- @m.npy i16:1 local[4]", "", 0},
		{"k.o -- @b.bin i16:1 local[4]", "u8[4] = 7 0 8 0\n", 0},
		{"k.o --profile -- i16[2] i16:1 local[4]", "2.0  add+0x", 0},
		{"k.ll --profile=1 --check --json -- i16[2] i16:1 local[4]", `"profile":[{"function":"add","location":"k.ll:4"`, 0},
		{"k.ll --check -- i16[2] i16:1 local[4]", "no data race", 0},

		{"k.ll --check --grid 2 -- i16[2] i16:1 local[4]", "data race at offset 0 of argument 0", exitBadInput},
		{"k.o -- i16[1] i16:1 local[4]", "thread (1,0,0)", exitBadInput},
		{"k.o -- i16[2] i16:1 local[2]", "of shared memory", exitBadInput},
		{"k.o --max-steps 2 -- i16[2] i16:1 local[4]", "step limit", exitBadInput},
		{"k.o -- i16[2] i32:1 local[4]", "argument 1 (n) must have 2 bytes, not 4", exitBadInput},
		{"k.o --kernel sub", "the program has add", exitBadInput},
		{"k.o --chip tonga", "compiled for gfx900, not tonga", exitBadInput},
		{"k.o --interpret", "needs LLVM IR", exitBadInput},
		{"k.o -- @short.npy", "its header promises 4", exitBadInput},
		{"k.o -- f32:@m.npy", "not of type f32", exitBadInput},
		{"k.o -- @none.bin", "none.bin", exitBadInput},
		{"k.o -- f64[1000000000000]", "limit of 4 GiB", exitBadInput},

		{"k.o -- i8:256", "not a number of type i8", exitUsage},
		{"k.o -- f32[", "it must be TYPE:NUMBER", exitUsage},
		{"k.o --save 0=x -- i32:1", "not a buffer", exitUsage},
		{"k.o --save 1=x -- i32[1]", "N=PATH", exitUsage},
		{"k.ll --gpu --check", "need an emulator", exitUsage},
		{"k.o --grid 1,2,3,4", "one to three", exitUsage},
	} {
		expectCommand(t, "run --grid 1 --block 2 "+c.line, c.want, c.status)
	}
	if saved, err := os.ReadFile("b.npy"); err != nil || string(saved) != matrix+"\x06\x00\x07\x00" {
		t.Errorf("the saved array is %q, %v", saved, err)
	}
}
