; A function gets the alignment that it asks for: a program may keep a tag in the low bits of its address.
; chips: gfx900
; has: p2align 6\n(.*\n){1,3}f:
define void @f() align 64 {
  ret void
}
