; Fast-math flags, and signalling NaNs.
; Each pair's name ends in its verdict, which is model-labelled.

; REASON: target is more poisonous
define <2 x half> @src_nnan_added_to_reverse_refuted(<2 x half> %v) {
  %r = call <2 x half> @llvm.vector.reverse.v2f16(<2 x half> %v)
  ret <2 x half> %r
}

define <2 x half> @tgt_nnan_added_to_reverse_refuted(<2 x half> %v) {
  %r = call nnan <2 x half> @llvm.vector.reverse.v2f16(<2 x half> %v)
  ret <2 x half> %r
}

define <2 x half> @src_ninf_on_reverse_vacuously_proved() {
  %r = call ninf <2 x half> @llvm.vector.reverse.v2f16(<2 x half> splat (half 0xH7C00))
  ret <2 x half> %r
}

define <2 x half> @tgt_ninf_on_reverse_vacuously_proved() {
  ret <2 x half> poison
}

; REASON: target is more poisonous
define half @src_nnan_added_to_a_copy_refuted(half %v) {
  %r = call  half @llvm.ssa.copy.f16(half %v)
  ret half %r
}

define half @tgt_nnan_added_to_a_copy_refuted(half %v) {
  %r = call nnan half @llvm.ssa.copy.f16(half %v)
  ret half %r
}

declare nofpclass(nan) half @f(half)

; REASON: a fast-math flag against an argument of a call
define half @src_nnan_against_an_argument_unsupported(half noundef %v) {
  %r = call  half @f(half %v)
  ret half %r
}

define half @tgt_nnan_against_an_argument_unsupported(half noundef %v) {
  %r = call nnan half @f(half %v)
  ret half %r
}

; REASON: a fast-math flag against an argument of a call
define <2 x half> @src_nnan_on_a_masked_load_unsupported(ptr %p, <2 x half> %v) {
  %r = call nofpclass(nan) <2 x half> @llvm.masked.load.v2f16.p0(ptr %p, <2 x i1> splat (i1 1), <2 x half> %v)
  ret <2 x half> %r
}

define <2 x half> @tgt_nnan_on_a_masked_load_unsupported(ptr %p, <2 x half> %v) {
  %r = call nnan <2 x half> @llvm.masked.load.v2f16.p0(ptr %p, <2 x i1> splat (i1 1), <2 x half> %v)
  ret <2 x half> %r
}

; REASON: value mismatch
define half @src_nsz_leaves_a_result_refuted() {
  %r = fsub nsz half 1.0, 1.0
  ret half %r
}

define half @tgt_nsz_leaves_a_result_refuted() {
  ret half -0.0
}

; REASON: value mismatch
define half @src_nsz_on_fabs_refuted(half noundef %x) {
  %r = call nsz half @llvm.fabs.f16(half 0.0)
  ret half %r
}

define half @tgt_nsz_on_fabs_refuted(half noundef %x) {
  ret half -0.0
}

; REASON: value mismatch
define half @src_nsz_on_equal_zeros_refuted() {
  %r = call nsz half @llvm.minnum.f16(half 0.0, half 0.0)
  ret half %r
}

define half @tgt_nsz_on_equal_zeros_refuted() {
  ret half -0.0
}

define half @src_nsz_added_without_zeros_proved(half noundef nofpclass(zero) %x, half noundef nofpclass(zero) %y) {
  %r = fmul half %x, %y
  ret half %r
}

define half @tgt_nsz_added_without_zeros_proved(half noundef nofpclass(zero) %x, half noundef nofpclass(zero) %y) {
  %r = fmul nsz half %x, %y
  ret half %r
}

define half @src_nsz_added_to_maximum_proved(half noundef %x) {
  %r = call half @llvm.maximum.f16(half %x, half %x)
  ret half %r
}

define half @tgt_nsz_added_to_maximum_proved(half noundef %x) {
  %r = call nsz half @llvm.maximum.f16(half %x, half %x)
  ret half %r
}

define half @src_nsz_on_select_proved(i1 %c) {
  %r = select nsz i1 %c, half 0.0, half 0.0
  ret half %r
}

define half @tgt_nsz_on_select_proved(i1 %c) {
  ret half -0.0
}

; REASON: a rewrite that may rest on the fast-math flag afn
define half @src_afn_moved_unsupported(half noundef %x) {
  %s = call half @llvm.sqrt.f16(half %x)
  %r = fmul afn half %s, 1.0
  ret half %r
}

define half @tgt_afn_moved_unsupported(half noundef %x) {
  %r = call afn half @llvm.sqrt.f16(half %x)
  ret half %r
}

; REASON: a rewrite that may rest on the fast-math flag contract
define half @src_contract_moved_unsupported(half noundef %x, half noundef %y, half noundef %z) {
  %a = fmul contract half %x, %y
  %s = fadd half %a, %z
  %r = fmul contract half %s, 1.0
  ret half %r
}

define half @tgt_contract_moved_unsupported(half noundef %x, half noundef %y, half noundef %z) {
  %a = fmul contract half %x, %y
  %r = fadd contract half %a, %z
  ret half %r
}

; REASON: a flag for rewrites that the target adds to `fcmp` or `fneg`
define i1 @src_reassoc_added_to_fcmp_unsupported(half noundef %x, half noundef %y) {
  %d = fsub reassoc half %x, %y
  %r = fcmp  oeq half %d, 0.0
  ret i1 %r
}

define i1 @tgt_reassoc_added_to_fcmp_unsupported(half noundef %x, half noundef %y) {
  %d = fsub reassoc half %x, %y
  %r = fcmp reassoc oeq half %d, 0.0
  ret i1 %r
}

; REASON: a flag for rewrites that the target adds to `fcmp` or `fneg`
define half @src_reassoc_added_to_fneg_unsupported(half noundef %x, half noundef %y) {
  %a = fmul reassoc half %x, %y
  %r = fneg half %a
  ret half %r
}

define half @tgt_reassoc_added_to_fneg_unsupported(half noundef %x, half noundef %y) {
  %a = fmul reassoc half %x, %y
  %r = fneg reassoc half %a
  ret half %r
}

define half @src_fmax_in_any_order_proved() {
  %r = call half @llvm.vector.reduce.fmax.v3f16(<3 x half> <half 0xH7C01, half 0.0, half 1.0>)
  ret half %r
}

define half @tgt_fmax_in_any_order_proved() {
  ret half 0.0
}

; REASON: value mismatch
define half @src_fmax_order_freed_refuted() {
  %a = call half @llvm.maxnum.f16(half 0xH7C01, half 0.0)
  %r = call half @llvm.maxnum.f16(half %a, half 1.0)
  ret half %r
}

define half @tgt_fmax_order_freed_refuted() {
  %r = call half @llvm.vector.reduce.fmax.v3f16(<3 x half> <half 0xH7C01, half 0.0, half 1.0>)
  ret half %r
}

; REASON: value mismatch
define half @src_pow_of_a_signalling_nan_refuted() {
  %r = call half @llvm.pow.f16(half 0xH7E00, half 0.0)
  %n = fcmp uno half %r, 0.0
  %s = select i1 %n, half 2.0, half %r
  ret half %s
}

define half @tgt_pow_of_a_signalling_nan_refuted() {
  %r = call half @llvm.pow.f16(half 0xH7C01, half 0.0)
  %n = fcmp uno half %r, 0.0
  %s = select i1 %n, half 2.0, half %r
  ret half %s
}

; REASON: value mismatch
define <2 x float> @src_one_sum_for_two_lanes_refuted(float noundef %x, float noundef %y, <2 x float> noundef %v) {
  %s = fadd float %x, %y
  %one = insertelement <2 x float> poison, float %s, i64 0
  %both = shufflevector <2 x float> %one, <2 x float> poison, <2 x i32> zeroinitializer
  %r = fmul <2 x float> %both, %v
  ret <2 x float> %r
}

define <2 x float> @tgt_one_sum_for_two_lanes_refuted(float noundef %x, float noundef %y, <2 x float> noundef %v) {
  %s = fadd float %x, %y
  %t = fadd float %x, %y
  %one = insertelement <2 x float> poison, float %s, i64 0
  %both = insertelement <2 x float> %one, float %t, i64 1
  %r = fmul <2 x float> %both, %v
  ret <2 x float> %r
}

define float @src_cosine_times_one_proved(float noundef %x) {
  %c = call float @llvm.cos.f32(float %x)
  ret float %c
}

define float @tgt_cosine_times_one_proved(float noundef %x) {
  %c = call float @llvm.cos.f32(float %x)
  %r = fmul float %c, 1.0
  ret float %r
}
