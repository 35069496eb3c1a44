; Functions of the C library, allocators, and callees that are entered.
; Each pair's name ends in its verdict, which is model-labelled.

@abc = private constant [4 x i8] c"abc\00"
@abd = private constant [4 x i8] c"abd\00"
@number = private constant [4 x i8] c"-12\00"
@line = private constant [5 x i8] c"abc\0A\00"
@format = private constant [3 x i8] c"%s\00"

declare i64 @strlen(ptr)
declare ptr @strchr(ptr, i32)
declare ptr @memrchr(ptr, i32, i64)
declare i32 @strcmp(ptr, ptr)
declare ptr @strcpy(ptr, ptr)
declare ptr @strncpy(ptr, ptr, i64)
declare ptr @__strcpy_chk(ptr, ptr, i64)
declare i32 @sprintf(ptr, ptr, ...)
declare i32 @__sprintf_chk(ptr, i32, i64, ptr, ...)
declare i32 @snprintf(ptr, i64, ptr, ...)
declare i32 @__snprintf_chk(ptr, i64, i32, i64, ptr, ...)
declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
declare i32 @atoi(ptr)
declare i32 @isdigit(i32)
declare double @nan(ptr)
declare double @cabs(double, double)
declare double @remquo(double, double, ptr)
declare ptr @_Znwm(i64)
declare ptr @_Znwm12__hot_cold_t(i64, i8)
declare void @_ZdlPv(ptr)

define internal i8 @successor(i8 %x) {
  %r = add i8 %x, 1
  ret i8 %r
}

define weak i8 @replaceable() {
  ret i8 1
}

define i64 @src_length_proved() {
  %r = call i64 @strlen(ptr @abc)
  ret i64 %r
}

define i64 @tgt_length_proved() {
  ret i64 3
}

; REASON: value mismatch
define i64 @src_length_wrongly_refuted() {
  %r = call i64 @strlen(ptr @abc)
  ret i64 %r
}

define i64 @tgt_length_wrongly_refuted() {
  ret i64 4
}

; REASON: strings of fewer than 8 characters
define i1 @src_length_is_zero_bounded(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  %r = icmp eq i64 %n, 0
  ret i1 %r
}

define i1 @tgt_length_is_zero_bounded(ptr %p) {
  %c = load i8, ptr %p
  %r = icmp eq i8 %c, 0
  ret i1 %r
}

; REASON: value mismatch
define i1 @src_length_is_zero_wrongly_refuted(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  %r = icmp eq i64 %n, 0
  ret i1 %r
}

define i1 @tgt_length_is_zero_wrongly_refuted(ptr %p) {
  ret i1 false
}

define i8 @src_length_only_reads_proved(ptr %p) {
  %a = load i8, ptr %p
  %n = call i64 @strlen(ptr %p)
  %b = load i8, ptr %p
  ret i8 %b
}

define i8 @tgt_length_only_reads_proved(ptr %p) {
  %a = load i8, ptr %p
  ret i8 %a
}

define ptr @src_search_proved() {
  %r = call ptr @strchr(ptr @abc, i32 98)
  ret ptr %r
}

define ptr @tgt_search_proved() {
  ret ptr getelementptr (i8, ptr @abc, i64 1)
}

; REASON: value mismatch
define ptr @src_search_wrongly_refuted() {
  %r = call ptr @strchr(ptr @abc, i32 98)
  ret ptr %r
}

define ptr @tgt_search_wrongly_refuted() {
  ret ptr null
}

define ptr @src_backward_search_proved() {
  %r = call ptr @memrchr(ptr @abc, i32 99, i64 2)
  ret ptr %r
}

define ptr @tgt_backward_search_proved() {
  ret ptr null
}

; REASON: value mismatch
define ptr @src_backward_search_wrongly_refuted() {
  %r = call ptr @memrchr(ptr @abc, i32 99, i64 2)
  ret ptr %r
}

define ptr @tgt_backward_search_wrongly_refuted() {
  ret ptr getelementptr (i8, ptr @abc, i64 2)
}

define i32 @src_comparison_proved() {
  %r = call i32 @strcmp(ptr @abc, ptr @abd)
  ret i32 %r
}

define i32 @tgt_comparison_proved() {
  ret i32 -1
}

; REASON: value mismatch
define i32 @src_comparison_wrongly_refuted() {
  %r = call i32 @strcmp(ptr @abc, ptr @abd)
  ret i32 %r
}

define i32 @tgt_comparison_wrongly_refuted() {
  ret i32 1
}

define ptr @src_copy_proved(ptr %p) {
  %r = call ptr @strcpy(ptr %p, ptr @abc)
  ret ptr %r
}

define ptr @tgt_copy_proved(ptr %p) {
  call void @llvm.memcpy(ptr %p, ptr @abc, i64 4, i1 false)
  ret ptr %p
}

; REASON: memory mismatch
define ptr @src_copy_wrongly_refuted(ptr %p) {
  %r = call ptr @strcpy(ptr %p, ptr @abc)
  ret ptr %r
}

define ptr @tgt_copy_wrongly_refuted(ptr %p) {
  call void @llvm.memcpy(ptr %p, ptr @abc, i64 3, i1 false)
  ret ptr %p
}

define void @src_padded_copy_proved(ptr %p) {
  %r = call ptr @strncpy(ptr %p, ptr @abc, i64 5)
  ret void
}

define void @tgt_padded_copy_proved(ptr %p) {
  call void @llvm.memcpy(ptr %p, ptr @abc, i64 4, i1 false)
  %q = getelementptr i8, ptr %p, i64 4
  store i8 0, ptr %q
  ret void
}

; REASON: memory mismatch
define void @src_padded_copy_wrongly_refuted(ptr %p) {
  %r = call ptr @strncpy(ptr %p, ptr @abc, i64 5)
  ret void
}

define void @tgt_padded_copy_wrongly_refuted(ptr %p) {
  call void @llvm.memcpy(ptr %p, ptr @abc, i64 4, i1 false)
  ret void
}

define void @src_checked_copy_fits_proved(ptr %p) {
  %r = call ptr @__strcpy_chk(ptr %p, ptr @abc, i64 4)
  ret void
}

define void @tgt_checked_copy_fits_proved(ptr %p) {
  call void @llvm.memcpy(ptr %p, ptr @abc, i64 4, i1 false)
  ret void
}

; REASON: effects mismatch
define void @src_checked_copy_aborts_refuted(ptr %p) {
  %r = call ptr @__strcpy_chk(ptr %p, ptr @abc, i64 3)
  ret void
}

define void @tgt_checked_copy_aborts_refuted(ptr %p) {
  call void @llvm.memcpy(ptr %p, ptr @abc, i64 4, i1 false)
  ret void
}

define i32 @src_formatted_copy_proved(ptr %p) {
  %r = call i32 (ptr, ptr, ...) @sprintf(ptr %p, ptr @format, ptr @abc)
  ret i32 %r
}

define i32 @tgt_formatted_copy_proved(ptr %p) {
  call void @llvm.memcpy(ptr %p, ptr @abc, i64 4, i1 false)
  ret i32 3
}

; REASON: value mismatch
define i32 @src_formatted_copy_wrongly_refuted(ptr %p) {
  %r = call i32 (ptr, ptr, ...) @sprintf(ptr %p, ptr @format, ptr @abc)
  ret i32 %r
}

define i32 @tgt_formatted_copy_wrongly_refuted(ptr %p) {
  call void @llvm.memcpy(ptr %p, ptr @abc, i64 4, i1 false)
  ret i32 4
}

define void @src_output_proved() {
  %r = call i32 (ptr, ...) @printf(ptr @line)
  ret void
}

define void @tgt_output_proved() {
  %r = call i32 @puts(ptr @abc)
  ret void
}

; REASON: a rewrite that may rest on what @printf does
define void @src_output_wrongly_unsupported() {
  %r = call i32 (ptr, ...) @printf(ptr @line)
  ret void
}

define void @tgt_output_wrongly_unsupported() {
  %r = call i32 @puts(ptr @abd)
  ret void
}

define i32 @src_number_proved() {
  %r = call i32 @atoi(ptr @number)
  ret i32 %r
}

define i32 @tgt_number_proved() {
  ret i32 -12
}

; REASON: value mismatch
define i32 @src_number_wrongly_refuted() {
  %r = call i32 @atoi(ptr @number)
  ret i32 %r
}

define i32 @tgt_number_wrongly_refuted() {
  ret i32 12
}

define i32 @src_digit_proved(i32 noundef %c) {
  %r = call i32 @isdigit(i32 %c)
  ret i32 %r
}

define i32 @tgt_digit_proved(i32 noundef %c) {
  %d = sub i32 %c, 48
  %i = icmp ult i32 %d, 10
  %r = zext i1 %i to i32
  ret i32 %r
}

; REASON: value mismatch
define i32 @src_digit_wrongly_refuted(i32 noundef %c) {
  %r = call i32 @isdigit(i32 %c)
  ret i32 %r
}

define i32 @tgt_digit_wrongly_refuted(i32 noundef %c) {
  %d = sub i32 %c, 48
  %i = icmp ult i32 %d, 9
  %r = zext i1 %i to i32
  ret i32 %r
}

define double @src_quiet_nan_proved() {
  %r = call double @nan(ptr getelementptr (i8, ptr @number, i64 1))
  ret double %r
}

define double @tgt_quiet_nan_proved() {
  ret double 0x7FF800000000000C
}

; REASON: value mismatch
define double @src_quiet_nan_wrongly_refuted() {
  %r = call double @nan(ptr getelementptr (i8, ptr @number, i64 1))
  ret double %r
}

define double @tgt_quiet_nan_wrongly_refuted() {
  ret double 0x7FF000000000000C
}

define double @src_modulus_proved(double %x) {
  %r = call double @cabs(double %x, double 0.0)
  ret double %r
}

define double @tgt_modulus_proved(double %x) {
  %r = call double @llvm.fabs(double %x)
  ret double %r
}

; REASON: value mismatch
define double @src_modulus_wrongly_refuted(double %x) {
  %r = call double @cabs(double %x, double 0.0)
  ret double %r
}

define double @tgt_modulus_wrongly_refuted(double %x) {
  ret double %x
}

define double @src_remainder_proved(ptr %q) {
  %r = call double @remquo(double 5.0, double 3.0, ptr %q)
  ret double %r
}

define double @tgt_remainder_proved(ptr %q) {
  store i32 2, ptr %q
  ret double -1.0
}

; REASON: value mismatch
define double @src_remainder_wrongly_refuted(ptr %q) {
  %r = call double @remquo(double 5.0, double 3.0, ptr %q)
  ret double %r
}

define double @tgt_remainder_wrongly_refuted(ptr %q) {
  store i32 1, ptr %q
  ret double 2.0
}

define i8 @src_new_and_delete_proved() {
  %p = call ptr @_Znwm(i64 1) builtin
  store i8 5, ptr %p
  %r = load i8, ptr %p
  call void @_ZdlPv(ptr %p) builtin
  ret i8 %r
}

define i8 @tgt_new_and_delete_proved() {
  ret i8 5
}

; REASON: value mismatch
define i8 @src_new_and_delete_wrongly_refuted() {
  %p = call ptr @_Znwm(i64 1) builtin
  store i8 5, ptr %p
  %r = load i8, ptr %p
  call void @_ZdlPv(ptr %p) builtin
  ret i8 %r
}

define i8 @tgt_new_and_delete_wrongly_refuted() {
  ret i8 0
}

define ptr @src_new_gives_its_bytes_proved() {
  %p = call ptr @_Znwm(i64 4)
  %q = call ptr @_Znwm(i64 4)
  ret ptr %q
}

define ptr @tgt_new_gives_its_bytes_proved() {
  %p = call dereferenceable(4) ptr @_Znwm(i64 4)
  %q = call dereferenceable(4) ptr @_Znwm(i64 4)
  ret ptr %q
}

; REASON: target has undefined behaviour
define ptr @src_new_gives_its_bytes_wrongly_refuted() {
  %p = call ptr @_Znwm(i64 4)
  %q = call ptr @_Znwm(i64 4)
  ret ptr %q
}

define ptr @tgt_new_gives_its_bytes_wrongly_refuted() {
  %p = call dereferenceable(5) ptr @_Znwm(i64 4)
  %q = call dereferenceable(5) ptr @_Znwm(i64 4)
  ret ptr %q
}

define i8 @src_inlined_proved(i8 %x) {
  %r = call i8 @successor(i8 %x)
  ret i8 %r
}

define i8 @tgt_inlined_proved(i8 %x) {
  %r = add i8 %x, 1
  ret i8 %r
}

; REASON: target is more poisonous
define i8 @src_inlined_wrongly_refuted(i8 %x) {
  %r = call i8 @successor(i8 %x)
  ret i8 %r
}

define i8 @tgt_inlined_wrongly_refuted(i8 %x) {
  %r = add nsw i8 %x, 1
  ret i8 %r
}

; REASON: a rewrite that may rest on the body of @replaceable
define i8 @src_weak_callee_inlined_unsupported() {
  %r = call i8 @replaceable()
  ret i8 %r
}

define i8 @tgt_weak_callee_inlined_unsupported() {
  ret i8 1
}

define i32 @src_check_with_room_proved(ptr %p, ptr %f, i32 %x) {
  %r = call i32 (ptr, i64, i32, i64, ptr, ...) @__snprintf_chk(ptr %p, i64 8, i32 0, i64 8, ptr %f, i32 %x)
  ret i32 %r
}

define i32 @tgt_check_with_room_proved(ptr %p, ptr %f, i32 %x) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %p, i64 8, ptr %f, i32 %x)
  ret i32 %r
}

define i32 @src_check_without_a_size_proved(ptr %p, ptr %f, i32 %x) {
  %r = call i32 (ptr, i64, i32, i64, ptr, ...) @__snprintf_chk(ptr %p, i64 8, i32 0, i64 -1, ptr %f, i32 %x)
  ret i32 %r
}

define i32 @tgt_check_without_a_size_proved(ptr %p, ptr %f, i32 %x) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %p, i64 8, ptr %f, i32 %x)
  ret i32 %r
}

; REASON: a rewrite that may rest on what @__snprintf_chk does
define i32 @src_check_that_fails_unsupported(ptr %p, ptr %f, i32 %x) {
  %r = call i32 (ptr, i64, i32, i64, ptr, ...) @__snprintf_chk(ptr %p, i64 8, i32 0, i64 7, ptr %f, i32 %x)
  ret i32 %r
}

define i32 @tgt_check_that_fails_unsupported(ptr %p, ptr %f, i32 %x) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %p, i64 8, ptr %f, i32 %x)
  ret i32 %r
}

; REASON: a rewrite that may rest on what @__snprintf_chk does
define i32 @src_check_of_the_format_unsupported(ptr %p, ptr %f, i32 %x) {
  %r = call i32 (ptr, i64, i32, i64, ptr, ...) @__snprintf_chk(ptr %p, i64 8, i32 1, i64 -1, ptr %f, i32 %x)
  ret i32 %r
}

define i32 @tgt_check_of_the_format_unsupported(ptr %p, ptr %f, i32 %x) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %p, i64 8, ptr %f, i32 %x)
  ret i32 %r
}

; REASON: a rewrite that may rest on what @snprintf does
define i32 @src_check_and_another_limit_unsupported(ptr %p, ptr %f, i32 %x) {
  %r = call i32 (ptr, i64, i32, i64, ptr, ...) @__snprintf_chk(ptr %p, i64 8, i32 0, i64 -1, ptr %f, i32 %x)
  ret i32 %r
}

define i32 @tgt_check_and_another_limit_unsupported(ptr %p, ptr %f, i32 %x) {
  %r = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %p, i64 9, ptr %f, i32 %x)
  ret i32 %r
}

define i32 @src_checked_constant_proved(ptr noalias %p) {
  %r = call i32 (ptr, i32, i64, ptr, ...) @__sprintf_chk(ptr %p, i32 0, i64 -1, ptr @abc)
  ret i32 %r
}

define i32 @tgt_checked_constant_proved(ptr noalias %p) {
  call ptr @strcpy(ptr %p, ptr @abc)
  ret i32 3
}

; REASON: memory mismatch
define i32 @src_checked_constant_wrongly_refuted(ptr noalias %p) {
  %r = call i32 (ptr, i32, i64, ptr, ...) @__sprintf_chk(ptr %p, i32 0, i64 -1, ptr @abc)
  ret i32 %r
}

define i32 @tgt_checked_constant_wrongly_refuted(ptr noalias %p) {
  call ptr @strcpy(ptr %p, ptr @abd)
  ret i32 3
}

define ptr @src_cold_new_proved() {
  %p = call ptr @_Znwm(i64 4) builtin
  ret ptr %p
}

define ptr @tgt_cold_new_proved() {
  %p = call dereferenceable(4) ptr @_Znwm12__hot_cold_t(i64 4, i8 1) builtin
  ret ptr %p
}

; REASON: target has undefined behaviour
define ptr @src_cold_new_wrongly_refuted() {
  %p = call ptr @_Znwm(i64 4) builtin
  ret ptr %p
}

define ptr @tgt_cold_new_wrongly_refuted() {
  %p = call dereferenceable(5) ptr @_Znwm12__hot_cold_t(i64 4, i8 1) builtin
  ret ptr %p
}
