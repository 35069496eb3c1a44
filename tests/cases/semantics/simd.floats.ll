; The float intrinsics of targets: NaNs, flags and the environment.

define <4 x float> @src_minimum_is_a_select_proved(<4 x float> noundef %a, <4 x float> noundef %b) {
  %r = call <4 x float> @llvm.x86.sse.min.ps(<4 x float> %a, <4 x float> %b)
  ret <4 x float> %r
}

define <4 x float> @tgt_minimum_is_a_select_proved(<4 x float> noundef %a, <4 x float> noundef %b) {
  %c = fcmp olt <4 x float> %a, %b
  %r = select <4 x i1> %c, <4 x float> %a, <4 x float> %b
  ret <4 x float> %r
}

; REASON: value mismatch
define <4 x float> @src_minimum_does_not_commute_refuted(<4 x float> noundef %a, <4 x float> noundef %b) {
  %r = call <4 x float> @llvm.x86.sse.min.ps(<4 x float> %a, <4 x float> %b)
  ret <4 x float> %r
}

define <4 x float> @tgt_minimum_does_not_commute_refuted(<4 x float> noundef %a, <4 x float> noundef %b) {
  %r = call <4 x float> @llvm.x86.sse.min.ps(<4 x float> %b, <4 x float> %a)
  ret <4 x float> %r
}

; REASON: target is more poisonous
define <4 x float> @src_flag_is_added_refuted(<4 x float> noundef %a, <4 x float> noundef %b) {
  %r = call <4 x float> @llvm.x86.sse.min.ps(<4 x float> %a, <4 x float> %b)
  ret <4 x float> %r
}

define <4 x float> @tgt_flag_is_added_refuted(<4 x float> noundef %a, <4 x float> noundef %b) {
  %r = call nnan <4 x float> @llvm.x86.sse.min.ps(<4 x float> %a, <4 x float> %b)
  ret <4 x float> %r
}

define double @src_sum_is_llvms_proved(<2 x double> noundef %a) {
  %r = call double @llvm.aarch64.neon.faddv.f64.v2f64(<2 x double> %a)
  ret double %r
}

define double @tgt_sum_is_llvms_proved(<2 x double> noundef %a) {
  %x = extractelement <2 x double> %a, i32 0
  %y = extractelement <2 x double> %a, i32 1
  %r = fadd double %y, %x
  ret double %r
}

; REASON: target is more poisonous
define <4 x i32> @src_conversion_out_of_range_refuted(<4 x float> noundef %a) {
  %r = call <4 x i32> @llvm.x86.sse2.cvttps2dq(<4 x float> %a)
  ret <4 x i32> %r
}

define <4 x i32> @tgt_conversion_out_of_range_refuted(<4 x float> noundef %a) {
  %r = fptosi <4 x float> %a to <4 x i32>
  ret <4 x i32> %r
}

define <4 x i32> @src_conversion_in_range_proved(<4 x float> noundef %a) {
  %r = fptosi <4 x float> %a to <4 x i32>
  ret <4 x i32> %r
}

define <4 x i32> @tgt_conversion_in_range_proved(<4 x float> noundef %a) {
  %r = call <4 x i32> @llvm.x86.sse2.cvttps2dq(<4 x float> %a)
  ret <4 x i32> %r
}

; REASON: @llvm.x86.sse.min.ps together with a mode that flushes subnormal numbers
define <4 x float> @src_flushing_mode_unsupported(<4 x float> noundef %a, <4 x float> noundef %b) "denormal-fp-math"="preserve-sign" {
  %r = call <4 x float> @llvm.x86.sse.min.ps(<4 x float> %a, <4 x float> %b)
  ret <4 x float> %r
}

define <4 x float> @tgt_flushing_mode_unsupported(<4 x float> noundef %a, <4 x float> noundef %b) "denormal-fp-math"="preserve-sign" {
  ret <4 x float> %a
}

; REASON: @llvm.x86.sse2.cvtps2dq together with @llvm.x86.sse.ldmxcsr
define <4 x i32> @src_environment_is_set_unsupported(<4 x float> noundef %a, ptr %p) {
  call void @llvm.x86.sse.ldmxcsr(ptr %p)
  %r = call <4 x i32> @llvm.x86.sse2.cvtps2dq(<4 x float> %a)
  ret <4 x i32> %r
}

define <4 x i32> @tgt_environment_is_set_unsupported(<4 x float> noundef %a, ptr %p) {
  %r = call <4 x i32> @llvm.x86.sse2.cvtps2dq(<4 x float> %a)
  call void @llvm.x86.sse.ldmxcsr(ptr %p)
  ret <4 x i32> %r
}

; REASON: value mismatch
define double @src_infinite_neutral_value_is_no_operand_refuted() {
  %p = call <vscale x 2 x i1> @llvm.aarch64.sve.ptrue.nxv2i1(i32 1)
  %r = call ninf double @llvm.aarch64.sve.fmaxv.nxv2f64(<vscale x 2 x i1> %p, <vscale x 2 x double> splat (double 1.0))
  ret double %r
}

define double @tgt_infinite_neutral_value_is_no_operand_refuted() {
  ret double 42.0
}

; REASON: value mismatch
define double @src_nan_neutral_value_is_no_operand_refuted() {
  %p = call <vscale x 2 x i1> @llvm.aarch64.sve.ptrue.nxv2i1(i32 1)
  %r = call nnan double @llvm.aarch64.sve.fminnmv.nxv2f64(<vscale x 2 x i1> %p, <vscale x 2 x double> splat (double 1.0))
  ret double %r
}

define double @tgt_nan_neutral_value_is_no_operand_refuted() {
  ret double 42.0
}

; REASON: value mismatch
define double @src_nan_by_attribute_neutral_value_is_no_operand_refuted() "no-nans-fp-math"="true" {
  %p = call <vscale x 2 x i1> @llvm.aarch64.sve.ptrue.nxv2i1(i32 1)
  %r = call double @llvm.aarch64.sve.fminnmv.nxv2f64(<vscale x 2 x i1> %p, <vscale x 2 x double> splat (double 1.0))
  ret double %r
}

define double @tgt_nan_by_attribute_neutral_value_is_no_operand_refuted() "no-nans-fp-math"="true" {
  ret double 42.0
}

; REASON: a fast-math flag against an argument of a call
define i32 @src_mask_is_no_number_unsupported(ptr %p, <4 x i32> %i) {
  %v = call nnan <4 x float> @llvm.x86.avx2.gather.d.ps(<4 x float> zeroinitializer, ptr %p, <4 x i32> zeroinitializer, <4 x float> splat (float 0xFFFFFFFFE0000000), i8 4)
  ret i32 1
}

define i32 @tgt_mask_is_no_number_unsupported(ptr %p, <4 x i32> %i) {
  ret i32 2
}

; REASON: a fast-math flag against an argument of a call
define <4 x float> @src_blend_by_a_nan_unsupported() {
  %r = call nnan <4 x float> @llvm.x86.sse41.blendvps(<4 x float> zeroinitializer, <4 x float> splat (float 1.0), <4 x float> splat (float 0xFFFFFFFFE0000000))
  ret <4 x float> %r
}

define <4 x float> @tgt_blend_by_a_nan_unsupported() {
  ret <4 x float> zeroinitializer
}

; REASON: a fast-math flag against an argument of a call
define <4 x float> @src_mask_is_not_poison_unsupported() {
  %r = call nnan <4 x float> @llvm.x86.sse.cmp.ps(<4 x float> zeroinitializer, <4 x float> zeroinitializer, i8 0)
  ret <4 x float> %r
}

define <4 x float> @tgt_mask_is_not_poison_unsupported() {
  ret <4 x float> zeroinitializer
}

; REASON: value mismatch
define float @src_zero_times_infinity_refuted() {
  %r = call float @llvm.aarch64.neon.fmulx.f32(float 0.0, float 0x7FF0000000000000)
  ret float %r
}

define float @tgt_zero_times_infinity_refuted() {
  %r = call nsz float @llvm.aarch64.neon.fmulx.f32(float 0.0, float 0x7FF0000000000000)
  ret float %r
}
