; `fma` rounds once, and the other twice.
; EXPECT --endian little: not proved
define i1 @src(float noundef %x, float noundef %y, float noundef %z) {
  %b = call reassoc float @llvm.fma.f32(float %x, float %y, float %z)
  %r = fcmp ueq float %b, %b
  ret i1 %r
}

define i1 @tgt(float noundef %x, float noundef %y, float noundef %z) {
  %b = call reassoc float @llvm.fma.f32(float %x, float %y, float %z)
  %c = fmul reassoc float %x, %y
  %d = fadd reassoc float %c, %z
  %r = fcmp ueq float %b, %d
  ret i1 %r
}
