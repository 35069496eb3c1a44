; Lifetimes, sizes, addresses, and what escapes.
; Each pair's name ends in its verdict, which is model-labelled.

@big = global [4 x i8] zeroinitializer, align 4
@one = unnamed_addr constant i8 1
@two = unnamed_addr constant i8 2
@same = constant i8 7
@again = constant i8 7
@holed = constant [2 x i8] [i8 undef, i8 7]

declare void @any(ptr)
declare void @quiet() nounwind willreturn
declare ptr @find() nounwind willreturn
declare void @poke(ptr captures(none)) nounwind willreturn memory(argmem: readwrite, inaccessiblemem: readwrite)
declare void @keep(ptr) nounwind willreturn
declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)

define i8 @src_life_starts_and_holds_a_value_proved() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 1, ptr %a
  %v = load i8, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i8 %v
}

define i8 @tgt_life_starts_and_holds_a_value_proved() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 1, ptr %a
  %v = load i8, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i8 1
}

; REASON: target has undefined behaviour
define void @src_store_after_the_end_refuted() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}

define void @tgt_store_after_the_end_refuted() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  store i8 1, ptr %a
  ret void
}

; REASON: value mismatch
define i8 @src_second_life_forgets_a_store_refuted() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 1, ptr %a
  call void @llvm.lifetime.start.p0(ptr %a)
  %v = load i8, ptr %a
  ret i8 1
}

define i8 @tgt_second_life_forgets_a_store_refuted() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 1, ptr %a
  call void @llvm.lifetime.start.p0(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @src_second_life_forgets_a_callee_proved() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @poke(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt_second_life_forgets_a_callee_proved() {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @poke(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  %v = load i8, ptr %a
  ret i8 1
}

define i8 @src_second_life_forgets_what_was_found_proved(ptr %p) {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store ptr %a, ptr %p
  call void @quiet()
  call void @llvm.lifetime.start.p0(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt_second_life_forgets_what_was_found_proved(ptr %p) {
  %a = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  store ptr %a, ptr %p
  call void @quiet()
  call void @llvm.lifetime.start.p0(ptr %a)
  %v = load i8, ptr %a
  ret i8 1
}

; REASON: a lifetime marker on anything but an alloca
define void @src_marker_inside_an_object_unsupported() {
  %a = alloca i16
  %b = getelementptr i8, ptr %a, i64 1
  call void @llvm.lifetime.start.p0(ptr %b)
  ret void
}

define void @tgt_marker_inside_an_object_unsupported() {
  %a = alloca i16
  %b = getelementptr i8, ptr %a, i64 1
  call void @llvm.lifetime.start.p0(ptr %b)
  ret void
}

; REASON: a lifetime marker on anything but an alloca
define void @src_marker_on_what_may_be_poison_unsupported(i1 %c) {
  %a = alloca i8
  %b = select i1 %c, ptr %a, ptr poison
  call void @llvm.lifetime.start.p0(ptr %b)
  ret void
}

define void @tgt_marker_on_what_may_be_poison_unsupported(i1 %c) {
  %a = alloca i8
  %b = select i1 %c, ptr %a, ptr poison
  call void @llvm.lifetime.start.p0(ptr %b)
  ret void
}

define i1 @src_two_locals_differ_proved() {
  %a = alloca i8
  %b = alloca i8
  %c = icmp eq ptr %a, %b
  ret i1 false
}

define i1 @tgt_two_locals_differ_proved() {
  %a = alloca i8
  %b = alloca i8
  %c = icmp eq ptr %a, %b
  ret i1 %c
}

; REASON: value mismatch
define i1 @src_two_lives_may_share_a_place_refuted() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  %c = icmp eq ptr %a, %b
  ret i1 false
}

define i1 @tgt_two_lives_may_share_a_place_refuted() {
  %a = alloca i8
  %b = alloca i8
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  %c = icmp eq ptr %a, %b
  ret i1 %c
}

; REASON: target has undefined behaviour
define ptr @src_local_is_gone_on_return_refuted() {
  %a = alloca i8
  ret ptr %a
}

define dereferenceable(1) ptr @tgt_local_is_gone_on_return_refuted() {
  %a = alloca i8
  ret ptr %a
}

define ptr @src_heap_outlives_the_return_proved() {
  %a = call ptr @malloc(i64 1)
  ret ptr %a
}

define dereferenceable_or_null(1) ptr @tgt_heap_outlives_the_return_proved() {
  %a = call ptr @malloc(i64 1)
  ret ptr %a
}

; REASON: target has undefined behaviour
define void @src_free_added_refuted(ptr %p) {
  ret void
}

define void @tgt_free_added_refuted(ptr %p) {
  call void @free(ptr %p)
  ret void
}

; REASON: memory mismatch
define ptr @src_result_freed_refuted() {
  %a = call ptr @malloc(i64 1)
  ret ptr %a
}

define ptr @tgt_result_freed_refuted() {
  %a = call ptr @malloc(i64 1)
  call void @free(ptr %a)
  ret ptr %a
}

; REASON: target has undefined behaviour
define ptr @src_far_from_a_local_may_be_null_refuted(i64 noundef %n) {
  %a = alloca i8
  %b = getelementptr i8, ptr %a, i64 %n
  call void @any(ptr %b)
  ret ptr null
}

define ptr @tgt_far_from_a_local_may_be_null_refuted(i64 noundef %n) {
  %a = alloca i8
  %b = getelementptr i8, ptr %a, i64 %n
  call void @any(ptr nonnull %b)
  ret ptr null
}

; REASON: target is more poisonous
define ptr @src_failed_allocation_is_null_refuted() {
  %a = call ptr @malloc(i64 1)
  ret ptr %a
}

define nonnull ptr @tgt_failed_allocation_is_null_refuted() {
  %a = call ptr @malloc(i64 1)
  ret ptr %a
}

; REASON: target has undefined behaviour
define void @src_half_of_all_addresses_refuted() {
  ret void
}

define void @tgt_half_of_all_addresses_refuted() {
  %a = alloca i8, i64 -9223372036854775808
  ret void
}

define void @src_nearly_half_of_all_addresses_proved() {
  ret void
}

define void @tgt_nearly_half_of_all_addresses_proved() {
  %a = alloca i8, i64 9223372036854775807
  ret void
}

; REASON: target has undefined behaviour
define void @src_size_wraps_refuted() {
  ret void
}

define void @tgt_size_wraps_refuted() {
  %a = alloca [1024 x i8], i64 18014398509481984
  ret void
}

define i8 @src_one_element_proved(i8 %x) {
  %a = alloca [2 x i8]
  %b = getelementptr i8, ptr %a, i64 1
  store i8 %x, ptr %b
  %v = load i8, ptr %b
  ret i8 %x
}

define i8 @tgt_one_element_proved(i8 %x) {
  %a = alloca [2 x i8]
  %b = getelementptr i8, ptr %a, i64 1
  store i8 %x, ptr %b
  %v = load i8, ptr %b
  ret i8 %v
}

define ptr @src_back_from_the_end_through_an_integer_proved(i1 noundef %c) {
  %i = ptrtoint ptr @big to i64
  %e = add i64 %i, 4
  %w = inttoptr i64 %e to ptr
  %r = getelementptr i8, ptr %w, i64 -4
  %v = load i8, ptr @big
  %s = select i1 %c, ptr %r, ptr null
  ret ptr %s
}

define ptr @tgt_back_from_the_end_through_an_integer_proved(i1 noundef %c) {
  %i = ptrtoint ptr @big to i64
  %e = add i64 %i, 4
  %w = inttoptr i64 %e to ptr
  %r = getelementptr inbounds i8, ptr %w, i64 -4
  %v = load i8, ptr @big
  %s = select i1 %c, ptr %r, ptr null
  ret ptr %s
}

define i1 @src_unequal_constants_lie_apart_proved() {
  %c = icmp eq ptr @one, @two
  ret i1 false
}

define i1 @tgt_unequal_constants_lie_apart_proved() {
  %c = icmp eq ptr @one, @two
  ret i1 %c
}

define i1 @src_named_constants_lie_apart_proved() {
  %c = icmp eq ptr @same, @again
  ret i1 false
}

define i1 @tgt_named_constants_lie_apart_proved() {
  %c = icmp eq ptr @same, @again
  ret i1 %c
}

define i8 @src_either_constant_has_its_bytes_proved(i1 noundef %c) {
  %p = select i1 %c, ptr @one, ptr @same
  %v = load i8, ptr %p
  %w = select i1 %c, i8 1, i8 7
  ret i8 %w
}

define i8 @tgt_either_constant_has_its_bytes_proved(i1 noundef %c) {
  %p = select i1 %c, ptr @one, ptr @same
  %v = load i8, ptr %p
  %w = select i1 %c, i8 1, i8 7
  ret i8 %v
}

; REASON: value mismatch
define i8 @src_undef_byte_of_either_constant_refuted(i1 noundef %c) {
  %p = select i1 %c, ptr @holed, ptr @same
  %v = load i8, ptr %p
  %w = select i1 %c, i8 0, i8 7
  ret i8 %w
}

define i8 @tgt_undef_byte_of_either_constant_refuted(i1 noundef %c) {
  %p = select i1 %c, ptr @holed, ptr @same
  %v = load i8, ptr %p
  %w = select i1 %c, i8 0, i8 7
  ret i8 %v
}

; REASON: call mismatch
define void @src_freed_before_a_call_refuted(ptr noundef %p) {
  call void @quiet() nofree
  call void @free(ptr %p)
  ret void
}

define void @tgt_freed_before_a_call_refuted(ptr noundef %p) {
  call void @free(ptr %p)
  call void @quiet() nofree
  ret void
}

define i8 @src_each_turn_has_its_own_locals_proved() {
  br label %l
l:
  %i = phi i8 [ 0, %0 ], [ 1, %l ]
  %old = phi ptr [ @big, %0 ], [ %b, %l ]
  %a = alloca i8
  %b = alloca i8
  %n = add i8 %i, 5
  store i8 %n, ptr %b
  store i8 9, ptr %a
  %d = icmp eq i8 %i, 1
  br i1 %d, label %e, label %l
e:
  %v = load i8, ptr %old
  ret i8 %v
}

define i8 @tgt_each_turn_has_its_own_locals_proved() {
  br label %l
l:
  %i = phi i8 [ 0, %0 ], [ 1, %l ]
  %old = phi ptr [ @big, %0 ], [ %b, %l ]
  %a = alloca i8
  %b = alloca i8
  %n = add i8 %i, 5
  store i8 %n, ptr %b
  store i8 9, ptr %a
  %d = icmp eq i8 %i, 1
  br i1 %d, label %e, label %l
e:
  %v = load i8, ptr %old
  ret i8 5
}

; REASON: value mismatch
define i8 @src_callee_writes_a_pointer_to_a_local_refuted(ptr noundef %p) {
  %a = alloca i8
  call void @keep(ptr %a)
  %r = load ptr, ptr %p
  store i8 1, ptr %a
  store i8 2, ptr %r
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt_callee_writes_a_pointer_to_a_local_refuted(ptr noundef %p) {
  %a = alloca i8
  call void @keep(ptr %a)
  %r = load ptr, ptr %p
  store i8 1, ptr %a
  store i8 2, ptr %r
  %v = load i8, ptr %a
  ret i8 1
}

; REASON: value mismatch
define i8 @src_null_may_be_read_refuted() null_pointer_is_valid {
  %v = load i8, ptr null
  ret i8 %v
}

define i8 @tgt_null_may_be_read_refuted() null_pointer_is_valid {
  %v = load i8, ptr null
  ret i8 0
}

define i8 @src_local_stays_hidden_proved() {
  %a = alloca i8
  %h = alloca ptr
  %k = alloca ptr
  store i8 1, ptr %a
  store ptr %a, ptr %h
  call void @quiet()
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt_local_stays_hidden_proved() {
  %a = alloca i8
  %h = alloca ptr
  %k = alloca ptr
  store i8 1, ptr %a
  store ptr %a, ptr %h
  call void @quiet()
  %v = load i8, ptr %a
  ret i8 1
}

; REASON: value mismatch
define i8 @src_local_found_in_a_holder_refuted() {
  %a = alloca i8
  %h = alloca ptr
  %k = alloca ptr
  store i8 1, ptr %a
  store ptr %a, ptr %h
  call void @keep(ptr %h)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt_local_found_in_a_holder_refuted() {
  %a = alloca i8
  %h = alloca ptr
  %k = alloca ptr
  store i8 1, ptr %a
  store ptr %a, ptr %h
  call void @keep(ptr %h)
  %v = load i8, ptr %a
  ret i8 1
}

; REASON: value mismatch
define i8 @src_local_found_through_two_holders_refuted() {
  %a = alloca i8
  %h = alloca ptr
  %k = alloca ptr
  store i8 1, ptr %a
  store ptr %a, ptr %h
  store ptr %h, ptr %k
  call void @keep(ptr %k)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt_local_found_through_two_holders_refuted() {
  %a = alloca i8
  %h = alloca ptr
  %k = alloca ptr
  store i8 1, ptr %a
  store ptr %a, ptr %h
  store ptr %h, ptr %k
  call void @keep(ptr %k)
  %v = load i8, ptr %a
  ret i8 1
}

define i8 @src_another_local_escapes_proved() {
  %a = alloca i8
  %h = alloca ptr
  %k = alloca ptr
  store i8 1, ptr %a
  call void @keep(ptr %h)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt_another_local_escapes_proved() {
  %a = alloca i8
  %h = alloca ptr
  %k = alloca ptr
  store i8 1, ptr %a
  call void @keep(ptr %h)
  %v = load i8, ptr %a
  ret i8 1
}

; REASON: value mismatch
define i8 @src_local_found_after_a_copy_of_any_length_refuted(i64 noundef range(i64 8, 9) %n) {
  %a = alloca i8
  %h = alloca ptr
  %k = alloca ptr
  store i8 1, ptr %a
  store ptr %a, ptr %h
  store ptr null, ptr %k
  call void @llvm.memcpy.p0.p0.i64(ptr %k, ptr %h, i64 %n, i1 false)
  call void @keep(ptr %k)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt_local_found_after_a_copy_of_any_length_refuted(i64 noundef range(i64 8, 9) %n) {
  %a = alloca i8
  %h = alloca ptr
  %k = alloca ptr
  store i8 1, ptr %a
  store ptr %a, ptr %h
  store ptr null, ptr %k
  call void @llvm.memcpy.p0.p0.i64(ptr %k, ptr %h, i64 %n, i1 false)
  call void @keep(ptr %k)
  %v = load i8, ptr %a
  ret i8 1
}

; REASON: value mismatch
define i8 @src_second_pointer_stored_escapes_too_refuted(ptr %p) {
  %a = alloca i8
  %h = alloca ptr
  %k = alloca ptr
  store i8 1, ptr %a
  store ptr %h, ptr %p
  store ptr %a, ptr %p
  call void @quiet()
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt_second_pointer_stored_escapes_too_refuted(ptr %p) {
  %a = alloca i8
  %h = alloca ptr
  %k = alloca ptr
  store i8 1, ptr %a
  store ptr %h, ptr %p
  store ptr %a, ptr %p
  call void @quiet()
  %v = load i8, ptr %a
  ret i8 1
}

; REASON: value mismatch
define i8 @src_stored_pointer_read_as_an_integer_refuted() {
  %a = alloca i8
  %h = alloca ptr
  store i8 1, ptr %a
  store ptr %a, ptr %h
  %i = load i64, ptr %h
  %w = inttoptr i64 %i to ptr
  store i8 2, ptr %w
  ret i8 2
}

define i8 @tgt_stored_pointer_read_as_an_integer_refuted() {
  %a = alloca i8
  %h = alloca ptr
  store i8 1, ptr %a
  store ptr %a, ptr %h
  %i = load i64, ptr %h
  %w = inttoptr i64 %i to ptr
  store i8 2, ptr %w
  ret i8 3
}

; REASON: value mismatch
define i8 @src_callee_gives_back_a_local_refuted() {
  %a = alloca i8
  call void @keep(ptr %a)
  %r = call ptr @find()
  store i8 1, ptr %a
  store i8 2, ptr %r
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt_callee_gives_back_a_local_refuted() {
  %a = alloca i8
  call void @keep(ptr %a)
  %r = call ptr @find()
  store i8 1, ptr %a
  store i8 2, ptr %r
  %v = load i8, ptr %a
  ret i8 1
}

; REASON: value mismatch
define i8 @src_callee_gives_back_a_parameter_refuted(ptr noalias %p) {
  call void @keep(ptr %p)
  %r = call ptr @find()
  store i8 1, ptr %p
  store i8 2, ptr %r
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_callee_gives_back_a_parameter_refuted(ptr noalias %p) {
  call void @keep(ptr %p)
  %r = call ptr @find()
  store i8 1, ptr %p
  store i8 2, ptr %r
  %v = load i8, ptr %p
  ret i8 1
}

; REASON: value mismatch
define i8 @src_kept_local_is_found_later_refuted() {
  %a = alloca i8
  %h = alloca ptr
  store ptr %a, ptr %h
  call void @any(ptr captures(none) %h)
  store ptr null, ptr %h
  store i8 1, ptr %a
  call void @quiet()
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt_kept_local_is_found_later_refuted() {
  %a = alloca i8
  %h = alloca ptr
  store ptr %a, ptr %h
  call void @any(ptr captures(none) %h)
  store ptr null, ptr %h
  store i8 1, ptr %a
  call void @quiet()
  %v = load i8, ptr %a
  ret i8 1
}

; REASON: value mismatch
define i8 @src_kept_parameter_is_found_later_refuted(ptr noalias noundef %p) {
  %h = alloca ptr
  store ptr %p, ptr %h
  call void @any(ptr captures(none) %h) nounwind willreturn nofree
  store i8 1, ptr %p
  call void @quiet()
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_kept_parameter_is_found_later_refuted(ptr noalias noundef %p) {
  %h = alloca ptr
  store ptr %p, ptr %h
  call void @any(ptr captures(none) %h) nounwind willreturn nofree
  store i8 1, ptr %p
  call void @quiet()
  %v = load i8, ptr %p
  ret i8 1
}

; REASON: memory mismatch
define void @src_copy_of_any_length_dropped_refuted(ptr %p, ptr %q, i64 noundef %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  ret void
}

define void @tgt_copy_of_any_length_dropped_refuted(ptr %p, ptr %q, i64 noundef %n) {
  ret void
}

define i8 @src_copy_of_any_length_is_read_proved(ptr noalias %p, ptr %q, i64 noundef range(i64 3, 99) %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  %b = getelementptr i8, ptr %p, i64 2
  %v = load i8, ptr %b
  ret i8 %v
}

define i8 @tgt_copy_of_any_length_is_read_proved(ptr noalias %p, ptr %q, i64 noundef range(i64 3, 99) %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 %n, i1 false)
  %b = getelementptr i8, ptr %q, i64 2
  %v = load i8, ptr %b
  ret i8 %v
}

define i16 @src_undef_stored_reads_as_anything_proved(ptr noalias dead_on_return %p) {
  store i16 undef, ptr %p
  %v = load i16, ptr %p
  ret i16 %v
}

define i16 @tgt_undef_stored_reads_as_anything_proved(ptr noalias dead_on_return %p) {
  store i16 undef, ptr %p
  %v = load i16, ptr %p
  ret i16 7
}

; REASON: target is more poisonous
define i8 @src_undef_with_padding_keeps_it_poison_refuted() {
  %a = alloca i8
  store i4 undef, ptr %a
  %v = load i8, ptr %a
  ret i8 undef
}

define i8 @tgt_undef_with_padding_keeps_it_poison_refuted() {
  %a = alloca i8
  store i4 undef, ptr %a
  %v = load i8, ptr %a
  ret i8 %v
}

define ptr @src_undef_pointer_may_be_any_proved(ptr noundef %p) {
  %a = alloca ptr
  %v = load ptr, ptr %a
  ret ptr %v
}

define ptr @tgt_undef_pointer_may_be_any_proved(ptr noundef %p) {
  %a = alloca ptr
  %v = load ptr, ptr %a
  ret ptr %p
}

define i8 @src_poison_result_with_a_store_proved(ptr %p) {
  store i8 1, ptr %p
  ret i8 poison
}

define i8 @tgt_poison_result_with_a_store_proved(ptr %p) {
  store i8 1, ptr %p
  ret i8 0
}

define i8 @src_poison_result_with_a_heap_store_proved(ptr %p) {
  %a = call ptr @malloc(i64 1)
  %n = icmp eq ptr %a, null
  br i1 %n, label %e, label %s
s:
  store i8 1, ptr %a
  br label %e
e:
  ret i8 poison
}

define i8 @tgt_poison_result_with_a_heap_store_proved(ptr %p) {
  %a = call ptr @malloc(i64 1)
  %n = icmp eq ptr %a, null
  br i1 %n, label %e, label %s
s:
  store i8 1, ptr %a
  br label %e
e:
  ret i8 0
}

define i8 @src_poison_result_with_a_stack_store_vacuously_proved() {
  %a = alloca i8
  store i8 1, ptr %a
  ret i8 poison
}

define i8 @tgt_poison_result_with_a_stack_store_vacuously_proved() {
  %a = alloca i8
  store i8 1, ptr %a
  ret i8 0
}

define i8 @src_index_past_a_gap_proved(i64 noundef %i, i8 %x, i8 %y, ptr %p, ptr %q) {
  %a = alloca [32 x i8]
  %b0 = getelementptr i8, ptr %a, i64 0
  store i8 1, ptr %b0
  %b2 = getelementptr i8, ptr %a, i64 2
  store i8 3, ptr %b2
  %j = and i64 %i, 1
  %at = getelementptr i16, ptr %a, i64 %j
  %v = load i8, ptr %at, align 1
  %c = icmp eq i64 %j, 0
  %w = select i1 %c, i8 1, i8 3
  ret i8 %w
}

define i8 @tgt_index_past_a_gap_proved(i64 noundef %i, i8 %x, i8 %y, ptr %p, ptr %q) {
  %a = alloca [32 x i8]
  %b0 = getelementptr i8, ptr %a, i64 0
  store i8 1, ptr %b0
  %b2 = getelementptr i8, ptr %a, i64 2
  store i8 3, ptr %b2
  %j = and i64 %i, 1
  %at = getelementptr i16, ptr %a, i64 %j
  %v = load i8, ptr %at, align 1
  %c = icmp eq i64 %j, 0
  %w = select i1 %c, i8 1, i8 3
  ret i8 %v
}

define <2 x i8> @src_words_at_any_byte_proved(i64 noundef %i, i8 %x, i8 %y, ptr %p, ptr %q) {
  %a = alloca [32 x i8]
  store <4 x i8> <i8 1, i8 1, i8 2, i8 2>, ptr %a
  %j = and i64 %i, 1
  %at = getelementptr i8, ptr %a, i64 %j
  %v = load <2 x i8>, ptr %at, align 1
  %c = icmp eq i64 %j, 0
  %w = select i1 %c, <2 x i8> <i8 1, i8 1>, <2 x i8> <i8 1, i8 2>
  ret <2 x i8> %w
}

define <2 x i8> @tgt_words_at_any_byte_proved(i64 noundef %i, i8 %x, i8 %y, ptr %p, ptr %q) {
  %a = alloca [32 x i8]
  store <4 x i8> <i8 1, i8 1, i8 2, i8 2>, ptr %a
  %j = and i64 %i, 1
  %at = getelementptr i8, ptr %a, i64 %j
  %v = load <2 x i8>, ptr %at, align 1
  %c = icmp eq i64 %j, 0
  %w = select i1 %c, <2 x i8> <i8 1, i8 1>, <2 x i8> <i8 1, i8 2>
  ret <2 x i8> %v
}

define <2 x ptr> @src_two_pointers_as_one_word_proved(i64 noundef %i, i8 %x, i8 %y, ptr %p, ptr %q) {
  %a = alloca [32 x i8]
  store ptr %p, ptr %a
  %b = getelementptr i8, ptr %a, i64 8
  store ptr %q, ptr %b
  %d = getelementptr i8, ptr %a, i64 16
  store ptr %q, ptr %d
  %e = getelementptr i8, ptr %a, i64 24
  store ptr %p, ptr %e
  %j = and i64 %i, 1
  %at = getelementptr <2 x ptr>, ptr %a, i64 %j
  %v = load <2 x ptr>, ptr %at, align 1
  %c = icmp eq i64 %j, 0
  %r = extractelement <2 x ptr> %v, i32 1
  %s = select i1 %c, ptr %q, ptr %p
  store ptr %s, ptr %p
  ret <2 x ptr> zeroinitializer
}

define <2 x ptr> @tgt_two_pointers_as_one_word_proved(i64 noundef %i, i8 %x, i8 %y, ptr %p, ptr %q) {
  %a = alloca [32 x i8]
  store ptr %p, ptr %a
  %b = getelementptr i8, ptr %a, i64 8
  store ptr %q, ptr %b
  %d = getelementptr i8, ptr %a, i64 16
  store ptr %q, ptr %d
  %e = getelementptr i8, ptr %a, i64 24
  store ptr %p, ptr %e
  %j = and i64 %i, 1
  %at = getelementptr <2 x ptr>, ptr %a, i64 %j
  %v = load <2 x ptr>, ptr %at, align 1
  %c = icmp eq i64 %j, 0
  %r = extractelement <2 x ptr> %v, i32 1
  %s = select i1 %c, ptr %q, ptr %p
  store ptr %r, ptr %p
  ret <2 x ptr> zeroinitializer
}

define <2 x i8> @src_words_written_under_two_conditions_proved(i64 noundef %i, <4 x i1> noundef %m) {
  %a = alloca [300 x i8]
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 300, i1 false)
  call void @llvm.masked.store.v4i8.p0(<4 x i8> splat (i8 1), ptr %a, <4 x i1> %m)
  %j = and i64 %i, 1
  %at = getelementptr i16, ptr %a, i64 %j
  %v = load <2 x i8>, ptr %at, align 1
  %z = zext <4 x i1> %m to <4 x i8>
  %lo = shufflevector <4 x i8> %z, <4 x i8> poison, <2 x i32> <i32 0, i32 1>
  %hi = shufflevector <4 x i8> %z, <4 x i8> poison, <2 x i32> <i32 2, i32 3>
  %c = icmp eq i64 %j, 0
  %w = select i1 %c, <2 x i8> %lo, <2 x i8> %hi
  ret <2 x i8> %w
}

define <2 x i8> @tgt_words_written_under_two_conditions_proved(i64 noundef %i, <4 x i1> noundef %m) {
  %a = alloca [300 x i8]
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 300, i1 false)
  call void @llvm.masked.store.v4i8.p0(<4 x i8> splat (i8 1), ptr %a, <4 x i1> %m)
  %j = and i64 %i, 1
  %at = getelementptr i16, ptr %a, i64 %j
  %v = load <2 x i8>, ptr %at, align 1
  %z = zext <4 x i1> %m to <4 x i8>
  %lo = shufflevector <4 x i8> %z, <4 x i8> poison, <2 x i32> <i32 0, i32 1>
  %hi = shufflevector <4 x i8> %z, <4 x i8> poison, <2 x i32> <i32 2, i32 3>
  %c = icmp eq i64 %j, 0
  %w = select i1 %c, <2 x i8> %lo, <2 x i8> %hi
  ret <2 x i8> %v
}

; REASON: a stored null pointer that loses its provenance
define void @src_null_stored_for_a_pointer_that_is_null_unsupported(ptr noundef %p, ptr %slot) {
  %same = icmp eq ptr %p, null
  call void @llvm.assume(i1 %same)
  store ptr %p, ptr %slot
  ret void
}

define void @tgt_null_stored_for_a_pointer_that_is_null_unsupported(ptr noundef %p, ptr %slot) {
  store ptr null, ptr %slot
  ret void
}
