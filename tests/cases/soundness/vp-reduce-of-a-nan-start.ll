; `nnan` holds of the start value, even if no lane is on.
; EXPECT --endian little: refuted
define float @src(float noundef %s, <2 x float> noundef %v) {
  %r = call float @llvm.vp.reduce.fadd.v2f32(float %s, <2 x float> %v, <2 x i1> splat (i1 true), i32 0)
  ret float %r
}

define float @tgt(float noundef %s, <2 x float> noundef %v) {
  %r = call nnan float @llvm.vp.reduce.fadd.v2f32(float %s, <2 x float> %v, <2 x i1> splat (i1 true), i32 0)
  ret float %r
}
