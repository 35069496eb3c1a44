; Rounding toward zero gives the greatest number, and no infinity.
; EXPECT --endian little: not proved
define float @src() strictfp {
  %r = call ninf float @llvm.experimental.constrained.fadd.f32(float 0x47EFFFFFE0000000, float 0x47EFFFFFE0000000, metadata !"round.towardzero", metadata !"fpexcept.ignore") strictfp
  ret float %r
}

define float @tgt() strictfp {
  ret float 0.0
}
