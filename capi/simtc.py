"""Call simtc from Python, through ctypes.

usage: simtc.py LIBSIMTC FILE CHIP

As a program it prints the assembly of a file of LLVM IR.
"""
from __future__ import annotations

import ctypes
import enum
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NewType

Status = enum.IntEnum("Status", "OK BAD_INPUT BAD_CALL NO_MEMORY BUG", start=0)
Level = enum.IntEnum("Level", "O2 PRE_OPTIMIZED O0", start=0)
Format = enum.IntEnum("Format", "LOADABLE RELOCATABLE ASSEMBLY", start=0)
Library = NewType("Library", int)


class Error(Exception):
    """A call failed. The line and the column are those of bad input, or 0."""

    def __init__(self, message: str, status: Status, line: int, column: int) -> None:
        super().__init__(message)
        self.status, self.line, self.column = status, line, column


class _Options(ctypes.Structure):
    _fields_ = [("chip", ctypes.c_char_p), ("features", ctypes.c_char_p), ("name", ctypes.c_char_p),
                ("libraries", ctypes.POINTER(ctypes.c_uint64)), ("library_count", ctypes.c_size_t),
                ("level", ctypes.c_int), ("format", ctypes.c_int), ("jobs", ctypes.c_int)]


class _Result(ctypes.Structure):
    _fields_ = [("data", ctypes.c_void_p), ("size", ctypes.c_size_t), ("line", ctypes.c_int), ("column", ctypes.c_int)]


class Simtc:
    """The C library. Threads may share it, and it runs without the interpreter's lock."""

    def __init__(self, path: str) -> None:
        self._c = ctypes.CDLL(path)

    def compile(self, source: bytes, chip: str, *, features: Sequence[str] = (), name: str = "",
                libraries: Sequence[Library] = (), level: Level = Level.O2, format: Format = Format.LOADABLE,
                jobs: int = 0) -> bytes:
        """Compile LLVM IR, in text or bitcode."""
        handles = (ctypes.c_uint64 * len(libraries))(*libraries)
        options = _Options(chip.encode(), ",".join(features).encode(), name.encode(), handles, len(libraries), level, format, jobs)
        return self._call("simtc_compile", source, ctypes.c_size_t(len(source)), ctypes.byref(options))

    def chips(self) -> list[str]:
        """List the chips that simtc compiles for."""
        return self._call("simtc_chips").decode().split()

    def open_library(self, source: bytes, name: str = "") -> Library:
        """Read IR from which compilations can take undefined functions."""
        handle = ctypes.c_uint64()
        self._call("simtc_open_library", source, ctypes.c_size_t(len(source)), name.encode(), ctypes.byref(handle))
        return Library(handle.value)

    def close_library(self, library: Library) -> None:
        """Free a library."""
        self._c.simtc_close_library(ctypes.c_uint64(library))

    def _call(self, function: str, *arguments: object) -> bytes:
        result = _Result()
        status = getattr(self._c, function)(*arguments, ctypes.byref(result))
        try:
            data = ctypes.string_at(result.data, result.size)
            if status != Status.OK:
                raise Error(data.decode(errors="replace"), Status(status), result.line, result.column)
            return data
        finally:
            self._c.simtc_free_result(ctypes.byref(result))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    path, file, chip = sys.argv[1:]
    try:
        print(Simtc(path).compile(Path(file).read_bytes(), chip, name=file, format=Format.ASSEMBLY).decode(), end="")
    except (Error, OSError) as error:
        sys.exit(str(error))
