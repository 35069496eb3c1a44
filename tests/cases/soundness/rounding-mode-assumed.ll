; To name a rounding mode is to promise that it is in force.
; EXPECT --endian little: not proved
define float @src(float noundef %x) strictfp {
  %r = call float @llvm.experimental.constrained.fmul.f32(float %x, float 1.0, metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
  ret float %r
}

define float @tgt(float noundef %x) strictfp {
  %r = call float @llvm.experimental.constrained.fmul.f32(float %x, float 1.0, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  ret float %r
}
