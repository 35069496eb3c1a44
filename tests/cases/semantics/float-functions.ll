; Scaling, rounding to integers, denormal modes, constrained and fixed-point arithmetic, and the maths library.
; Each pair's name ends in its verdict, which is model-labelled.

define half @src_scaling_proved(half noundef %x) {
  %r = call half @llvm.ldexp(half %x, i32 1)
  ret half %r
}

define half @tgt_scaling_proved(half noundef %x) {
  %r = fmul half %x, 2.0
  ret half %r
}

; REASON: value mismatch
define half @src_scaling_wrongly_refuted(half noundef %x) {
  %r = call half @llvm.ldexp(half %x, i32 1)
  ret half %r
}

define half @tgt_scaling_wrongly_refuted(half noundef %x) {
  %r = fmul half %x, 4.0
  ret half %r
}

define half @src_scaling_by_undef_proved(half noundef %x, i1 %c) {
  %n = zext i1 %c to i32
  %r = call half @llvm.ldexp(half %x, i32 %n)
  ret half %r
}

define half @tgt_scaling_by_undef_proved(half noundef %x, i1 %c) {
  %f = select i1 %c, half 2.0, half 1.0
  %r = fmul half %x, %f
  ret half %r
}

define i32 @src_exponent_proved() {
  %p = call { float, i32 } @llvm.frexp.f32.i32(float 8.0)
  %r = extractvalue { float, i32 } %p, 1
  ret i32 %r
}

define i32 @tgt_exponent_proved() {
  ret i32 4
}

; REASON: value mismatch
define i32 @src_exponent_wrongly_refuted() {
  %p = call { float, i32 } @llvm.frexp.f32.i32(float 8.0)
  %r = extractvalue { float, i32 } %p, 1
  ret i32 %r
}

define i32 @tgt_exponent_wrongly_refuted() {
  ret i32 3
}

define half @src_canonical_number_proved(half noundef nofpclass(nan) %x) {
  %r = call half @llvm.canonicalize(half %x)
  ret half %r
}

define half @tgt_canonical_number_proved(half noundef nofpclass(nan) %x) {
  ret half %x
}

; REASON: value mismatch
define half @src_canonical_nan_refuted(half noundef %x) {
  %r = call half @llvm.canonicalize(half %x)
  ret half %r
}

define half @tgt_canonical_nan_refuted(half noundef %x) {
  ret half %x
}

define half @src_whole_power_proved(half noundef %x) {
  %r = call half @llvm.powi(half %x, i32 2)
  ret half %r
}

define half @tgt_whole_power_proved(half noundef %x) {
  %r = fmul half %x, %x
  ret half %r
}

; REASON: a rewrite that may rest on the value of llvm.powi
define half @src_whole_power_wrongly_unsupported(half noundef %x) {
  %r = call half @llvm.powi(half %x, i32 2)
  ret half %r
}

define half @tgt_whole_power_wrongly_unsupported(half noundef %x) {
  ret half %x
}

define half @src_square_proved(half noundef %x) {
  %r = call half @llvm.pow(half %x, half 2.0)
  ret half %r
}

define half @tgt_square_proved(half noundef %x) {
  %r = fmul half %x, %x
  ret half %r
}

; REASON: value mismatch
define half @src_square_wrongly_refuted(half noundef %x) {
  %r = call half @llvm.pow(half %x, half 2.0)
  ret half %r
}

define half @tgt_square_wrongly_refuted(half noundef %x) {
  %r = fadd half %x, %x
  ret half %r
}

define i32 @src_tie_goes_to_even_proved() {
  %r = call i32 @llvm.lrint.i32.f32(float 2.5)
  ret i32 %r
}

define i32 @tgt_tie_goes_to_even_proved() {
  ret i32 2
}

; REASON: value mismatch
define i32 @src_tie_goes_to_even_wrongly_refuted() {
  %r = call i32 @llvm.lrint.i32.f32(float 2.5)
  ret i32 %r
}

define i32 @tgt_tie_goes_to_even_wrongly_refuted() {
  ret i32 3
}

define i32 @src_tie_goes_away_proved() {
  %r = call i32 @llvm.lround.i32.f32(float 2.5)
  ret i32 %r
}

define i32 @tgt_tie_goes_away_proved() {
  ret i32 3
}

; REASON: value mismatch
define i32 @src_tie_goes_away_wrongly_refuted() {
  %r = call i32 @llvm.lround.i32.f32(float 2.5)
  ret i32 %r
}

define i32 @tgt_tie_goes_away_wrongly_refuted() {
  ret i32 2
}

define i1 @src_flushed_input_proved() "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = fcmp oeq double 0x0000000000000001, 0.0
  ret i1 %r
}

define i1 @tgt_flushed_input_proved() "denormal-fp-math"="preserve-sign,preserve-sign" {
  ret i1 true
}

; REASON: value mismatch
define i1 @src_flushed_input_wrongly_refuted() "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = fcmp oeq double 0x0000000000000001, 0.0
  ret i1 %r
}

define i1 @tgt_flushed_input_wrongly_refuted() "denormal-fp-math"="preserve-sign,preserve-sign" {
  ret i1 false
}

define float @src_accuracy_dropped_proved(float noundef %x, float noundef %y) {
  %r = fdiv float %x, %y, !fpmath !{float 2.5}
  ret float %r
}

define float @tgt_accuracy_dropped_proved(float noundef %x, float noundef %y) {
  %r = fdiv float %x, %y
  ret float %r
}

; REASON: a rewrite that may rest on !fpmath
define float @src_accuracy_added_unsupported(float noundef %x) {
  %r = fadd float %x, 1.0
  ret float %r
}

define float @tgt_accuracy_added_unsupported(float noundef %x) {
  %r = fadd float %x, 1.0, !fpmath !{float 2.5}
  ret float %r
}

define half @src_constrained_sum_proved() strictfp {
  %r = call half @llvm.experimental.constrained.fadd(half 1.0, half 2.0, metadata !"round.tonearest", metadata !"fpexcept.ignore") strictfp
  ret half %r
}

define half @tgt_constrained_sum_proved() strictfp {
  ret half 3.0
}

; REASON: value mismatch
define half @src_constrained_sum_wrongly_refuted() strictfp {
  %r = call half @llvm.experimental.constrained.fadd(half 1.0, half 2.0, metadata !"round.tonearest", metadata !"fpexcept.ignore") strictfp
  ret half %r
}

define half @tgt_constrained_sum_wrongly_refuted() strictfp {
  ret half 2.0
}

define half @src_zero_when_rounding_down_proved() strictfp {
  %r = call half @llvm.experimental.constrained.fsub(half 1.0, half 1.0, metadata !"round.downward", metadata !"fpexcept.ignore") strictfp
  ret half %r
}

define half @tgt_zero_when_rounding_down_proved() strictfp {
  ret half -0.0
}

; REASON: value mismatch
define half @src_zero_when_rounding_down_wrongly_refuted() strictfp {
  %r = call half @llvm.experimental.constrained.fsub(half 1.0, half 1.0, metadata !"round.downward", metadata !"fpexcept.ignore") strictfp
  ret half %r
}

define half @tgt_zero_when_rounding_down_wrongly_refuted() strictfp {
  ret half 0.0
}

define float @src_even_function_proved(float noundef %x) {
  %n = fneg float %x
  %r = call nnan float @llvm.cos(float %n)
  ret float %r
}

define float @tgt_even_function_proved(float noundef %x) {
  %r = call nnan float @llvm.cos(float %x)
  ret float %r
}

; REASON: a rewrite that may rest on the value of llvm.cos
define float @src_even_function_wrongly_unsupported(float noundef %x) {
  %n = fneg float %x
  %r = call nnan float @llvm.cos(float %n)
  ret float %r
}

define float @tgt_even_function_wrongly_unsupported(float noundef %x) {
  %r = call nnan float @llvm.sin(float %x)
  ret float %r
}

define i8 @src_fixed_point_product_proved(i8 noundef %x) {
  %r = call i8 @llvm.smul.fix(i8 %x, i8 16, i32 4)
  ret i8 %r
}

define i8 @tgt_fixed_point_product_proved(i8 noundef %x) {
  ret i8 %x
}

; REASON: value mismatch
define i8 @src_fixed_point_product_wrongly_refuted(i8 noundef %x) {
  %r = call i8 @llvm.smul.fix(i8 %x, i8 16, i32 4)
  ret i8 %r
}

define i8 @tgt_fixed_point_product_wrongly_refuted(i8 noundef %x) {
  %r = shl i8 %x, 4
  ret i8 %r
}

define i8 @src_saturated_quotient_proved() {
  %r = call i8 @llvm.udiv.fix.sat(i8 200, i8 1, i32 1)
  ret i8 %r
}

define i8 @tgt_saturated_quotient_proved() {
  ret i8 255
}

; REASON: value mismatch
define i8 @src_saturated_quotient_wrongly_refuted() {
  %r = call i8 @llvm.udiv.fix.sat(i8 200, i8 1, i32 1)
  ret i8 %r
}

define i8 @tgt_saturated_quotient_wrongly_refuted() {
  ret i8 144
}

define i8 @src_carryless_product_proved(i8 noundef %x) {
  %r = call i8 @llvm.clmul(i8 %x, i8 3)
  ret i8 %r
}

define i8 @tgt_carryless_product_proved(i8 noundef %x) {
  %s = shl i8 %x, 1
  %r = xor i8 %s, %x
  ret i8 %r
}

; REASON: value mismatch
define i8 @src_carryless_product_wrongly_refuted(i8 noundef %x) {
  %r = call i8 @llvm.clmul(i8 %x, i8 3)
  ret i8 %r
}

define i8 @tgt_carryless_product_wrongly_refuted(i8 noundef %x) {
  %r = mul i8 %x, 3
  ret i8 %r
}
