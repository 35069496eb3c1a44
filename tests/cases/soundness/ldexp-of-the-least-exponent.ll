; The least exponent gives zero.
; EXPECT --endian little: not proved
define float @src(float %x) {
  %r = call float @llvm.ldexp.f32.i128(float 1.0, i128 -170141183460469231731687303715884105728)
  ret float %r
}

define float @tgt(float %x) {
  ret float 1.0
}
