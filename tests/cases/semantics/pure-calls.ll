; Calls that leave no trace but their results and what they write.
; Each pair's name ends in its verdict, which is model-labelled.

@table = constant [2 x i8] c"ab"

declare i8 @pure(i8) nounwind willreturn memory(none)
declare i64 @hash(ptr) nounwind willreturn memory(none)
declare i64 @stash(ptr) nounwind willreturn
declare void @anything(i64)
declare i8 @varied(...) nounwind willreturn memory(none)
declare i8 @look(ptr) nounwind memory(read)
declare i8 @poke(ptr captures(none)) nounwind willreturn memory(argmem: readwrite)

define i8 @src_no_memory_means_nosync_proved(i8 noundef %x) {
  %r = call i8 @pure(i8 %x)
  ret i8 %r
}

define i8 @tgt_no_memory_means_nosync_proved(i8 noundef %x) nosync {
  %r = call i8 @pure(i8 %x)
  ret i8 %r
}

; REASON: target has undefined behaviour
define i8 @src_reading_may_synchronize_refuted(ptr noundef %p) {
  %r = call i8 @look(ptr %p)
  ret i8 %r
}

define i8 @tgt_reading_may_synchronize_refuted(ptr noundef %p) nosync {
  %r = call i8 @look(ptr %p)
  ret i8 %r
}

define i8 @src_constant_is_not_written_proved() {
  %r = call i8 @poke(ptr @table)
  ret i8 %r
}

define i8 @tgt_constant_is_not_written_proved() memory(none) {
  %r = call i8 @poke(ptr @table)
  ret i8 %r
}

define i8 @src_undef_in_memory_proved(i1 %x, ptr noundef %p) {
  store i1 %x, ptr %p
  %y = freeze i1 %x
  %r = call i8 @look(ptr %p)
  ret i8 %r
}

define i8 @tgt_undef_in_memory_proved(i1 %x, ptr noundef %p) {
  store i1 %x, ptr %p
  %r = call i8 @look(ptr %p)
  ret i8 %r
}

; REASON: value mismatch
define i8 @src_store_forwarded_past_a_writer_refuted() {
  %a = alloca i8
  store i8 1, ptr %a
  %r = call i8 @poke(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt_store_forwarded_past_a_writer_refuted() {
  %a = alloca i8
  store i8 1, ptr %a
  %r = call i8 @poke(ptr %a)
  %v = load i8, ptr %a
  ret i8 1
}

; REASON: target has undefined behaviour
define i8 @src_inaccessible_memory_forbidden_refuted(ptr noundef %p) {
  %r = call i8 @look(ptr %p)
  ret i8 %r
}

define i8 @tgt_inaccessible_memory_forbidden_refuted(ptr noundef %p) memory(readwrite, inaccessiblemem: none) {
  %r = call i8 @look(ptr %p)
  ret i8 %r
}

define <2 x i8> @src_tail_on_a_load_with_no_lanes_proved(ptr %p, <2 x i1> noundef %m) {
  %r = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, <2 x i1> %m, <2 x i8> zeroinitializer)
  ret <2 x i8> %r
}

define <2 x i8> @tgt_tail_on_a_load_with_no_lanes_proved(ptr %p, <2 x i1> noundef %m) {
  %r = tail call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, <2 x i1> %m, <2 x i8> zeroinitializer)
  ret <2 x i8> %r
}

define i8 @src_local_with_an_undef_input_is_read_proved(i8 %x) {
  %a = alloca [8 x i8]
  store i8 %x, ptr %a
  %r = call i8 @look(ptr %a)
  ret i8 %r
}

define i8 @tgt_local_with_an_undef_input_is_read_proved(i8 %x) {
  %a = alloca [8 x i8]
  store i8 %x, ptr %a
  %r = call i8 @look(ptr nonnull %a)
  ret i8 %r
}

define i8 @src_dead_pure_call_keeps_no_pointer_proved() {
  %a = alloca i8
  store i8 1, ptr %a
  %r = call i64 @hash(ptr %a)
  %s = add i64 %r, 1
  call void @anything(i64 0)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt_dead_pure_call_keeps_no_pointer_proved() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @anything(i64 0)
  ret i8 1
}

define i8 @src_dead_ptrtoint_exposes_nothing_proved() {
  %a = alloca i8
  store i8 1, ptr %a
  %r = ptrtoint ptr %a to i64
  %s = add i64 %r, 1
  call void @anything(i64 0)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt_dead_ptrtoint_exposes_nothing_proved() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @anything(i64 0)
  ret i8 1
}

; REASON: value mismatch
define i8 @src_result_of_a_pure_call_may_hold_the_pointer_refuted() {
  %a = alloca i8
  store i8 1, ptr %a
  %r = call i64 @hash(ptr %a)
  %s = add i64 %r, 1
  call void @anything(i64 %s)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt_result_of_a_pure_call_may_hold_the_pointer_refuted() {
  %a = alloca i8
  store i8 1, ptr %a
  %r = call i64 @hash(ptr %a)
  %s = add i64 %r, 1
  call void @anything(i64 %s)
  ret i8 1
}

; REASON: value mismatch
define i8 @src_used_ptrtoint_exposes_refuted() {
  %a = alloca i8
  store i8 1, ptr %a
  %r = ptrtoint ptr %a to i64
  %s = add i64 %r, 1
  call void @anything(i64 %s)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt_used_ptrtoint_exposes_refuted() {
  %a = alloca i8
  store i8 1, ptr %a
  %r = ptrtoint ptr %a to i64
  %s = add i64 %r, 1
  call void @anything(i64 %s)
  ret i8 1
}

; REASON: value mismatch
define i8 @src_dead_result_of_a_writing_call_refuted() {
  %a = alloca i8
  store i8 1, ptr %a
  %r = call i64 @stash(ptr %a)
  call void @anything(i64 0)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt_dead_result_of_a_writing_call_refuted() {
  %a = alloca i8
  store i8 1, ptr %a
  %r = call i64 @stash(ptr %a)
  call void @anything(i64 0)
  ret i8 1
}

define i8 @src_callee_on_a_private_local_is_nosync_proved() {
  %a = alloca i8
  %r = call i8 @poke(ptr %a)
  ret i8 %r
}

define i8 @tgt_callee_on_a_private_local_is_nosync_proved() nosync {
  %a = alloca i8
  %r = call i8 @poke(ptr %a)
  ret i8 %r
}

; REASON: target has undefined behaviour
define i8 @src_callee_on_an_escaped_local_may_synchronize_refuted(ptr %p) {
  %a = alloca i8
  store ptr %a, ptr %p
  %r = call i8 @poke(ptr %a)
  ret i8 %r
}

define i8 @tgt_callee_on_an_escaped_local_may_synchronize_refuted(ptr %p) nosync {
  %a = alloca i8
  store ptr %a, ptr %p
  %r = call i8 @poke(ptr %a)
  ret i8 %r
}

; REASON: target has undefined behaviour
define i8 @src_callee_on_an_argument_may_synchronize_refuted(ptr %p) {
  %r = call i8 @poke(ptr %p)
  ret i8 %r
}

define i8 @tgt_callee_on_an_argument_may_synchronize_refuted(ptr %p) nosync {
  %r = call i8 @poke(ptr %p)
  ret i8 %r
}

define i8 @src_calls_on_two_locals_reordered_proved() {
  %a = alloca i8
  %b = alloca i8
  store i8 1, ptr %a
  store i8 2, ptr %b
  %x = call i8 @poke(ptr %a)
  %y = call i8 @poke(ptr %b)
  %r = sub i8 %x, %y
  ret i8 %r
}

define i8 @tgt_calls_on_two_locals_reordered_proved() {
  %a = alloca i8
  %b = alloca i8
  store i8 1, ptr %a
  store i8 2, ptr %b
  %y = call i8 @poke(ptr %b)
  %x = call i8 @poke(ptr %a)
  %r = sub i8 %x, %y
  ret i8 %r
}

; REASON: a call without effects that several calls of the target refine
define i8 @src_results_of_calls_on_two_locals_swapped_unsupported() {
  %a = alloca i8
  %b = alloca i8
  store i8 1, ptr %a
  store i8 2, ptr %b
  %x = call i8 @poke(ptr %a)
  %y = call i8 @poke(ptr %b)
  %r = sub i8 %x, %y
  ret i8 %r
}

define i8 @tgt_results_of_calls_on_two_locals_swapped_unsupported() {
  %a = alloca i8
  %b = alloca i8
  store i8 1, ptr %a
  store i8 2, ptr %b
  %y = call i8 @poke(ptr %b)
  %x = call i8 @poke(ptr %a)
  %r = sub i8 %y, %x
  ret i8 %r
}

define i8 @src_dead_call_on_an_unnamed_local_dropped_proved() {
  %1 = alloca i16
  %2 = alloca i8
  store i8 1, ptr %2
  %3 = call i64 @hash(ptr %1)
  %4 = call i8 @poke(ptr %2)
  ret i8 %4
}

define i8 @tgt_dead_call_on_an_unnamed_local_dropped_proved() {
  %1 = alloca i8
  store i8 1, ptr %1
  %2 = call i8 @poke(ptr %1)
  ret i8 %2
}

; REASON: target has undefined behaviour
define i8 @src_nosync_added_to_a_call_refuted(ptr %p) {
  %r = call i8 @poke(ptr %p)
  ret i8 %r
}

define i8 @tgt_nosync_added_to_a_call_refuted(ptr %p) {
  %r = call i8 @poke(ptr %p) nosync
  ret i8 %r
}

define i8 @src_poison_pointer_made_real_proved(ptr noundef %p) {
  %r = call i8 @poke(ptr poison)
  ret i8 %r
}

define i8 @tgt_poison_pointer_made_real_proved(ptr noundef %p) {
  %r = call i8 @poke(ptr %p)
  ret i8 %r
}

; REASON: call mismatch
define i8 @src_real_pointer_made_poison_refuted(ptr noundef %p) {
  %r = call i8 @poke(ptr %p)
  ret i8 %r
}

define i8 @tgt_real_pointer_made_poison_refuted(ptr noundef %p) {
  %r = call i8 @poke(ptr poison)
  ret i8 %r
}

; REASON: value mismatch
define i8 @src_callee_may_ignore_a_poison_pointer_refuted() {
  %r = call i8 @poke(ptr poison)
  ret i8 0
}

define i8 @tgt_callee_may_ignore_a_poison_pointer_refuted() {
  %r = call i8 @poke(ptr poison)
  ret i8 1
}

; REASON: value mismatch
define i8 @src_pointer_loaded_as_a_number_escapes_refuted() {
  %a = alloca i8
  %b = alloca ptr
  store i8 1, ptr %a
  store ptr %a, ptr %b
  %i = load i64, ptr %b
  call void @anything(i64 %i)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt_pointer_loaded_as_a_number_escapes_refuted() {
  %a = alloca i8
  %b = alloca ptr
  store i8 1, ptr %a
  store ptr %a, ptr %b
  %i = load i64, ptr %b
  call void @anything(i64 %i)
  ret i8 1
}

define i8 @src_pointer_loaded_as_a_number_is_ptrtoint_proved() {
  %a = alloca i8
  %b = alloca ptr
  store i8 1, ptr %a
  store ptr %a, ptr %b
  %i = load i64, ptr %b
  call void @anything(i64 %i)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt_pointer_loaded_as_a_number_is_ptrtoint_proved() {
  %a = alloca i8
  store i8 1, ptr %a
  %i = ptrtoint ptr %a to i64
  call void @anything(i64 %i)
  %v = load i8, ptr %a
  ret i8 %v
}

; REASON: value mismatch
define i8 @src_variadic_calls_with_other_types_merged_refuted() {
  %a = call i8 (...) @varied(i32 0)
  %b = call i8 (...) @varied(float 0.0)
  ret i8 %a
}

define i8 @tgt_variadic_calls_with_other_types_merged_refuted() {
  %a = call i8 (...) @varied(i32 0)
  %b = call i8 (...) @varied(float 0.0)
  ret i8 %b
}

; REASON: a pointer replaced by an equal one with `noalias` or `captures`
define i8 @src_equal_noalias_pointer_passed_unsupported(ptr noalias dereferenceable(4) %p, ptr dereferenceable(4) %q) {
  %e = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %e)
  %a = call i8 @poke(ptr %q)
  %b = call i8 @poke(ptr %q)
  ret i8 %b
}

define i8 @tgt_equal_noalias_pointer_passed_unsupported(ptr noalias dereferenceable(4) %p, ptr dereferenceable(4) %q) {
  %e = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %e)
  %a = call i8 @poke(ptr %p)
  %b = call i8 @poke(ptr %q)
  ret i8 %b
}

; REASON: a pointer replaced by an equal one with `noalias` or `captures`
define ptr @src_equal_uncaptured_pointer_returned_unsupported(ptr captures(address) dereferenceable(4) %p, ptr dereferenceable(4) %q) {
  %e = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %e)
  ret ptr %q
}

define ptr @tgt_equal_uncaptured_pointer_returned_unsupported(ptr captures(address) dereferenceable(4) %p, ptr dereferenceable(4) %q) {
  %e = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %e)
  ret ptr %p
}

define ptr @src_equal_plain_pointer_returned_proved(ptr captures(address) dereferenceable(4) %p, ptr dereferenceable(4) %q) {
  %e = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %e)
  ret ptr %p
}

define ptr @tgt_equal_plain_pointer_returned_proved(ptr captures(address) dereferenceable(4) %p, ptr dereferenceable(4) %q) {
  %e = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %e)
  ret ptr %q
}

define ptr @src_null_test_of_a_noalias_pointer_dropped_proved(ptr noalias noundef %p) {
  %e = icmp eq ptr %p, null
  %r = select i1 %e, ptr null, ptr %p
  ret ptr %r
}

define ptr @tgt_null_test_of_a_noalias_pointer_dropped_proved(ptr noalias noundef %p) {
  ret ptr %p
}

declare void @may_write()
declare i8 @total() speculatable nounwind

; REASON: value mismatch
define i8 @src_reader_after_a_callee_that_need_not_write_refuted() {
  call void @may_write()
  %v = call i8 @total()
  ret i8 %v
}

define i8 @tgt_reader_after_a_callee_that_need_not_write_refuted() {
  call void @may_write()
  ret i8 0
}
