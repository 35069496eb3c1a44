; One is 0x3C00 as a `half`, and 0x3F80 as a `bfloat`.
; EXPECT --endian little: not proved
define i16 @src(float noundef %x) strictfp {
  %r = call half @llvm.experimental.constrained.fptrunc.f16.f32(float 1.0, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  %b = bitcast half %r to i16
  ret i16 %b
}

define i16 @tgt(float noundef %x) strictfp {
  %r = call bfloat @llvm.experimental.constrained.fptrunc.bf16.f32(float 1.0, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  %b = bitcast bfloat %r to i16
  ret i16 %b
}
