; Floats, and the choices that undef and NaN leave.
; Each pair's name ends in its verdict, which is model-labelled.

define half @src_commuted_proved(half %x, half %y) {
  %r = fadd half %x, %y
  ret half %r
}

define half @tgt_commuted_proved(half %x, half %y) {
  %r = fadd half %y, %x
  ret half %r
}

; REASON: value mismatch
define half @src_plus_zero_refuted(half %x, half %y) {
  %r = fadd half %x, 0.0
  ret half %r
}

define half @tgt_plus_zero_refuted(half %x, half %y) {
  ret half %x
}

define half @src_plus_zero_with_nsz_proved(half %x, half %y) {
  %r = fadd nsz half %x, 0.0
  ret half %r
}

define half @tgt_plus_zero_with_nsz_proved(half %x, half %y) {
  ret half %x
}

define half @src_times_one_dropped_proved(half %x, half %y) {
  %r = fmul half %x, 1.0
  ret half %r
}

define half @tgt_times_one_dropped_proved(half %x, half %y) {
  ret half %x
}

; REASON: value mismatch
define half @src_times_one_added_refuted(half %x, half %y) {
  ret half %x
}

define half @tgt_times_one_added_refuted(half %x, half %y) {
  %r = fmul half %x, 1.0
  ret half %r
}

define half @src_negation_of_undef_proved(half %x, half %y) {
  %f = freeze half %y
  %r = fdiv half %x, -1.0
  ret half %r
}

define half @tgt_negation_of_undef_proved(half %x, half %y) {
  %r = fneg half %x
  ret half %r
}

; REASON: target is more poisonous
define half @src_nnan_added_refuted(half %x, half %y) {
  %r = fsub half %x, %y
  ret half %r
}

define half @tgt_nnan_added_refuted(half %x, half %y) {
  %r = fsub nnan half %x, %y
  ret half %r
}

; REASON: value mismatch
define half @src_regrouped_refuted(half %x, half %y) {
  %a = fadd half %x, %y
  %r = fsub half %a, %y
  ret half %r
}

define half @tgt_regrouped_refuted(half %x, half %y) {
  ret half %x
}

define half @src_reassoc_proved(half %x, half %y) {
  %a = fadd reassoc nsz half %x, %y
  %r = fsub reassoc nsz half %a, %y
  ret half %r
}

define half @tgt_reassoc_proved(half %x, half %y) {
  ret half %x
}

; REASON: value mismatch
define i1 @src_unordered_refuted(half noundef %x, half noundef %y) {
  %r = fcmp olt half %x, %y
  ret i1 %r
}

define i1 @tgt_unordered_refuted(half noundef %x, half noundef %y) {
  %r = fcmp ult half %x, %y
  ret i1 %r
}

define i8 @src_small_integer_round_trip_proved(i8 %x) {
  %f = sitofp i8 %x to half
  %r = fptosi half %f to i8
  ret i8 %r
}

define i8 @tgt_small_integer_round_trip_proved(i8 %x) {
  ret i8 %x
}

; REASON: target is more undefined
define i8 @src_freeze_dropped_refuted() {
  %r = freeze i8 undef
  ret i8 %r
}

define i8 @tgt_freeze_dropped_refuted() {
  ret i8 undef
}

; REASON: value mismatch
define i8 @src_second_use_of_undef_refuted(i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}

define i8 @tgt_second_use_of_undef_refuted(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}

define i32 @src_undef_absorbs_proved(i32 noundef %x, i32 noundef %y) {
  %r = add i32 %x, undef
  ret i32 %r
}

define i32 @tgt_undef_absorbs_proved(i32 noundef %x, i32 noundef %y) {
  ret i32 %y
}

define <2 x i8> @src_splat_as_inserts_proved(i8 %x) {
  %a = insertelement <2 x i8> poison, i8 %x, i32 0
  %r = shufflevector <2 x i8> %a, <2 x i8> poison, <2 x i32> zeroinitializer
  ret <2 x i8> %r
}

define <2 x i8> @tgt_splat_as_inserts_proved(i8 %x) {
  %a = insertelement <2 x i8> poison, i8 %x, i32 0
  %r = insertelement <2 x i8> %a, i8 %x, i32 1
  ret <2 x i8> %r
}
