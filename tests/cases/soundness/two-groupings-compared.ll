; Two groupings of one sum may be rounded differently.
; EXPECT --endian little: not proved
define i32 @src(float noundef %x, float noundef %y, float noundef %z) {
  %t = fadd reassoc float %x, %y
  %r = fadd reassoc float %t, %z
  ret i32 0
}

define i32 @tgt(float noundef %x, float noundef %y, float noundef %z) {
  %t = fadd reassoc float %x, %y
  %r = fadd reassoc float %t, %z
  %u = fadd reassoc float %y, %z
  %s = fadd reassoc float %x, %u
  %c = fcmp one float %r, %s
  %o = zext i1 %c to i32
  ret i32 %o
}
