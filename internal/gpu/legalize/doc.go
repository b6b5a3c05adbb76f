// Package legalize rewrites a function with only the types and operations that a chip has.
//
// IR may add two <3 x i7>, divide an i128 or copy a struct, and a back end wants to see none of that:
//
//	%v = load <2 x i16>, ptr %p, align 4          %w = load i32, ptr %p, align 4
//	%x = extractelement <2 x i16> %v, i32 1   =>  %x = lshr i32 %w, 16
//	%q = udiv i16 %x, 8                           %q = lshr i32 %x, 3
//
// One pass visits the blocks in reverse postorder. An instruction that the chip's table allows stays. Any
// other is expanded into simpler ones, of any type, which are legalized in turn as they are emitted, so each
// rule is written once: a vector of i7 becomes i7s, and an i7 an i32. A value of an illegal type is replaced
// by a stand-in that holds its legal parts (see parts.go). The cost is linear in the output.
//
// # Legal IR
//
// Legal IR is valid IR, and Check enforces what follows. The table has the last word on each op.
//
// Control flow is left to package cfg, except that no block is unreachable and no switch is on an illegal type.
//
// The types computed with are i1, i32, i64, half (if the chip has it), float, double and pointers.
//   - i8 and i16 are only loaded, stored, truncated from i32, extended to i32, and bitcast from and to half.
//   - i1 has and, or, xor, select and phi; it comes from comparisons, and is extended to i32 or branched on.
//   - Vectors have elements of 32 or 64 bits. They are loaded, or bitcast from a 64-bit scalar, and then read
//     by extractelement with a constant index; or they are built by OpBuild, and then stored or bitcast.
//   - A vector that the chip can index as registers is read and changed with a variable i32 index.
//   - <2 x half> is bitcast from and to i32 around the ops that the table has for pairs.
//   - Structs are the results of calls, cmpxchg and intrinsics, read by extractvalue, or a returned OpBuild.
//   - Inline assembly and the chip's own intrinsics keep their types, and are fed and read in the ways above.
//   - The matrices of an mfma or a wmma are vectors, or scalars, of 32- or 64-bit elements: narrower ones become i32.
//   - There are no constant expressions, freezes, hints or block copies.
//
// A load or a store moves as many bytes as one instruction can. Every getelementptr adds a byte offset of the
// pointer's width, and the constant part of an address comes last, where it folds into the access. Atomics are
// those that the chip has.
//
// Nothing is accessed through a fat pointer: that is a buffer access, whose resource and wave's offset are uniform.
//
// An fdiv that is left on a chip without relaxed division must be correctly rounded. The high half of a product
// is spelled trunc(lshr(mul(ext a, ext b), 32)).
//
// Calls pass and return registers (see Signatures). A kernel's parameters keep their types, but only those of
// 32 or 64 bits are used; the others are loaded from the segment of arguments.
package legalize
