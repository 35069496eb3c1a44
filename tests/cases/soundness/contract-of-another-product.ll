; A product with no flag may not be fused, whatever another one has.
; EXPECT --endian little: not proved
define float @src(float noundef %x, float noundef %y, float noundef %z, ptr %p) {
  %d = fmul contract float %x, %y
  %m = fmul float %x, %y
  %r = fadd contract float %m, %z
  ret float %r
}

define float @tgt(float noundef %x, float noundef %y, float noundef %z, ptr %p) {
  %r = call float @llvm.fma.f32(float %x, float %y, float %z)
  ret float %r
}
