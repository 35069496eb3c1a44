; The two sums differ at 2^24.
; EXPECT --endian little: not proved
define i1 @src(float noundef %x) {
  %b = fadd reassoc float %x, 3.0
  ret i1 true
}

define i1 @tgt(float noundef %x) {
  %b = fadd reassoc float %x, 3.0
  %c = fadd reassoc float %x, 1.0
  %d = fadd reassoc float %c, 2.0
  %r = fcmp ueq float %b, %d
  ret i1 %r
}
