; An exact zero from `fma` is negative when rounding down.
; EXPECT --endian little: not proved
define i1 @src(float noundef %x, float noundef %y, float noundef %z) strictfp {
  %r = call float @llvm.experimental.constrained.fma.f32(float 1.0, float 1.0, float -1.0, metadata !"round.downward", metadata !"fpexcept.ignore") strictfp
  %b = bitcast float %r to i32
  %s = icmp slt i32 %b, 0
  ret i1 %s
}

define i1 @tgt(float noundef %x, float noundef %y, float noundef %z) strictfp {
  ret i1 false
}
