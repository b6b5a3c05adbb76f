"""Time simtc's C library against libLLVM's C interface in one process, as a JIT calls them.

Both take text to a relocatable code object; LLVM runs default<O2> first, and keeps its target machine from
call to call. The times are the CPU time of all the process's threads, so they include Go's collector.
"""
from __future__ import annotations

import argparse
import ctypes
import statistics
import time
from collections.abc import Callable
from ctypes import byref, c_char_p, c_size_t, c_void_p
from pathlib import Path

from simtc import Format, Simtc

TRIPLE = b"amdgcn-amd-amdhsa"


class LLVM:
    """The calls are those of llvm-c/IRReader.h, TargetMachine.h and Transforms/PassBuilder.h."""

    def __init__(self, path: str, chip: str, features: list[str]) -> None:
        self.c = ctypes.CDLL(path)
        for part in "TargetInfo", "Target", "TargetMC", "AsmParser", "AsmPrinter":
            getattr(self.c, "LLVMInitializeAMDGPU" + part)()
        target = c_void_p()
        self.check("LLVMGetTargetFromTriple", TRIPLE, byref(target), byref(message := c_char_p()), message=message)
        default_level, position_independent, default_model = 2, 2, 0
        self.machine = self.make("LLVMCreateTargetMachine", target, TRIPLE, chip.encode(), ",".join("+" + f for f in features).encode(),
                                 default_level, position_independent, default_model)
        self.layout = self.make("LLVMCreateTargetDataLayout", self.machine)
        self.options = self.make("LLVMCreatePassBuilderOptions")

    def make(self, name: str, *arguments: object) -> c_void_p:
        function = getattr(self.c, name)
        function.restype = c_void_p
        return c_void_p(function(*arguments))

    def check(self, name: str, *arguments: object, message: c_char_p) -> None:
        if getattr(self.c, name)(*arguments):
            raise RuntimeError(message.value)

    def compile(self, source: bytes) -> None:
        context, module, code, message = self.make("LLVMContextCreate"), c_void_p(), c_void_p(), c_char_p()
        text = self.make("LLVMCreateMemoryBufferWithMemoryRangeCopy", source, c_size_t(len(source)), b"kernel")
        self.check("LLVMParseIRInContext", context, text, byref(module), byref(message), message=message)
        self.c.LLVMSetTarget(module, TRIPLE)
        self.c.LLVMSetModuleDataLayout(module, self.layout)
        if self.make("LLVMRunPasses", module, b"default<O2>", self.machine, self.options):
            raise RuntimeError("LLVM's passes failed")
        object_file = 1
        self.check("LLVMTargetMachineEmitToMemoryBuffer", self.machine, module, object_file, byref(message), byref(code), message=message)
        self.c.LLVMDisposeMemoryBuffer(code)
        self.c.LLVMDisposeModule(module)
        self.c.LLVMContextDispose(context)


def milliseconds(compile: Callable[[bytes], object], source: bytes, seconds: float) -> float:
    """Return the mean CPU time of a call, after one that is not counted."""
    compile(source)
    start, calls = time.process_time(), 0
    while calls == 0 or time.process_time() - start < seconds:
        compile(source)
        calls += 1
    return (time.process_time() - start) / calls * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("libsimtc")
    parser.add_argument("chip", help="an AMD chip")
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--llvm", default="libLLVM-22.so")
    parser.add_argument("--feature", action="append", default=[], help="such as cumode")
    parser.add_argument("--seconds", type=float, default=0.2, help="of CPU time for each file and compiler")
    args = parser.parse_args()
    simtc, llvm = Simtc(args.libsimtc), LLVM(args.llvm, args.chip, args.feature)

    rows = []
    print(f"{'file':24}{'LLVM ms':>10}{'simtc ms':>10}{'ratio':>8}")
    for file in args.files:
        source = file.read_bytes()
        theirs = milliseconds(llvm.compile, source, args.seconds)
        ours = milliseconds(lambda ir: simtc.compile(ir, args.chip, features=args.feature, format=Format.RELOCATABLE), source, args.seconds)
        rows.append((theirs, ours, theirs / ours))
        print(f"{file.name:24}{theirs:10.2f}{ours:10.3f}{theirs / ours:8.1f}")
    print("{:24}{:10.2f}{:10.3f}{:8.1f}".format("median of each column", *map(statistics.median, zip(*rows))))


if __name__ == "__main__":
    main()
