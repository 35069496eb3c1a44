; What the source picks once, the target may not leave to differ between uses.
; Each pair's name ends in its verdict, which is model-labelled.

@g = global i8 0

declare ptr @malloc(i64)
declare void @any(ptr)
declare void @take(i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; REASON: memory mismatch
define void @src_frozen_store_becomes_undef_refuted(ptr %p) {
  %f = freeze i8 undef
  store i8 %f, ptr %p
  ret void
}

define void @tgt_frozen_store_becomes_undef_refuted(ptr %p) {
  store i8 undef, ptr %p
  ret void
}

define void @src_undef_store_becomes_frozen_proved(ptr %p) {
  store i8 undef, ptr %p
  ret void
}

define void @tgt_undef_store_becomes_frozen_proved(ptr %p) {
  %f = freeze i8 undef
  store i8 %f, ptr %p
  ret void
}

define void @src_frozen_store_becomes_a_constant_proved(ptr %p) {
  %f = freeze i16 poison
  store i16 %f, ptr %p
  ret void
}

define void @tgt_frozen_store_becomes_a_constant_proved(ptr %p) {
  store <2 x i8> <i8 1, i8 2>, ptr %p
  ret void
}

; REASON: memory mismatch
define void @src_frozen_global_becomes_a_copy_of_undef_refuted() {
  %f = freeze i8 poison
  store i8 %f, ptr @g
  ret void
}

define void @tgt_frozen_global_becomes_a_copy_of_undef_refuted() {
  %a = alloca i8
  call void @llvm.memcpy.p0.p0.i64(ptr @g, ptr %a, i64 1, i1 false)
  ret void
}

; REASON: memory mismatch
define void @src_frozen_field_becomes_padding_refuted(ptr %p) {
  %f = freeze i8 poison
  %v = insertvalue { i8, i8, i16 } zeroinitializer, i8 %f, 1
  store { i8, i8, i16 } %v, ptr %p
  ret void
}

define void @tgt_frozen_field_becomes_padding_refuted(ptr %p) {
  store { i8, i16 } zeroinitializer, ptr %p
  ret void
}

; REASON: memory mismatch
define ptr @src_heap_block_is_left_unset_refuted() {
  %p = call ptr @malloc(i64 1)
  %f = freeze i8 undef
  store i8 %f, ptr %p
  ret ptr %p
}

define ptr @tgt_heap_block_is_left_unset_refuted() {
  %p = call ptr @malloc(i64 1)
  ret ptr %p
}

; REASON: call mismatch
define void @src_callee_finds_a_local_unset_refuted() {
  %a = alloca i8
  %f = freeze i8 poison
  store i8 %f, ptr %a
  call void @any(ptr %a)
  ret void
}

define void @tgt_callee_finds_a_local_unset_refuted() {
  %a = alloca i8
  call void @any(ptr %a)
  ret void
}

; REASON: target is more undefined
define float @src_one_nan_becomes_either_refuted() {
  %r = fdiv float 0.0, 0.0
  ret float %r
}

define float @tgt_one_nan_becomes_either_refuted() {
  %r = select i1 undef, float 0x7FF8000000000000, float 0xFFF8000000000000
  ret float %r
}

define float @src_one_nan_becomes_a_frozen_either_proved() {
  %r = fdiv float 0.0, 0.0
  ret float %r
}

define float @tgt_one_nan_becomes_a_frozen_either_proved() {
  %c = freeze i1 undef
  %r = select i1 %c, float 0x7FF8000000000000, float 0xFFF8000000000000
  ret float %r
}

; REASON: target is more undefined
define float @src_one_zero_becomes_either_refuted() {
  %r = fneg nsz float 0.0
  ret float %r
}

define float @tgt_one_zero_becomes_either_refuted() {
  %r = select i1 undef, float 0.0, float -0.0
  ret float %r
}

; REASON: value mismatch
define i1 @src_bit_of_an_address_becomes_undef_refuted() {
  %a = alloca i8, align 1
  %i = ptrtoint ptr %a to i64
  %r = trunc i64 %i to i1
  ret i1 %r
}

define i1 @tgt_bit_of_an_address_becomes_undef_refuted() {
  ret i1 undef
}

; REASON: call mismatch
define void @src_frozen_branch_becomes_an_undef_argument_refuted() {
  %c = freeze i1 undef
  br i1 %c, label %yes, label %no
yes:
  call void @take(i1 true)
  ret void
no:
  call void @take(i1 false)
  ret void
}

define void @tgt_frozen_branch_becomes_an_undef_argument_refuted() {
  call void @take(i1 undef)
  ret void
}

; REASON: the source matches any two uses of the target's undef, but may not match three
define i2 @src_all_values_but_one_become_all_unknown() {
  %f = freeze i2 undef
  %u = urem i2 undef, 3
  %r = add i2 %f, %u
  ret i2 %r
}

define i2 @tgt_all_values_but_one_become_all_unknown() {
  ret i2 undef
}

define float @src_zero_picked_by_undef_keeps_either_sign_proved() {
  %r = select nsz i1 undef, float 0.0, float 0.0
  ret float %r
}

define float @tgt_zero_picked_by_undef_keeps_either_sign_proved() {
  %r = select i1 undef, float 0.0, float -0.0
  ret float %r
}

define half @src_nan_of_an_undef_operand_proved(half %x) {
  %r = fsub half -0.0, %x
  ret half %r
}

define half @tgt_nan_of_an_undef_operand_proved(half %x) {
  %r = fneg half %x
  ret half %r
}

define i2 @src_frozen_offset_of_half_the_values_proved() {
  %f = freeze i2 undef
  %u = and i2 undef, 1
  %r = add i2 %f, %u
  ret i2 %r
}

define i2 @tgt_frozen_offset_of_half_the_values_proved() {
  %u = and i2 undef, 1
  %r = xor i2 %u, 3
  ret i2 %r
}
