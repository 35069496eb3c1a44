; `initializes`, `captures` and `dead_on_return`.
; Each pair's name ends in its verdict, which is model-labelled.

@slot = global ptr null

declare void @look(ptr captures(none)) nounwind willreturn memory(argmem: read)
declare void @sort(ptr captures(address)) nounwind willreturn memory(none)
declare ptr @next(ptr captures(ret: address, provenance)) nounwind willreturn memory(none)

; REASON: value mismatch
define i8 @src_byte_1_read_before_it_is_written_refuted(ptr noundef initializes((2, 4)) %p) {
  %b = getelementptr i8, ptr %p, i64 1
  %v = load i8, ptr %b
  store i8 0, ptr @slot
  ret i8 %v
}

define i8 @tgt_byte_1_read_before_it_is_written_refuted(ptr noundef initializes((2, 4)) %p) {
  %b = getelementptr i8, ptr %p, i64 1
  %v = load i8, ptr %b
  store i8 0, ptr @slot
  ret i8 0
}

; REASON: memory mismatch
define void @src_byte_1_left_unwritten_refuted(ptr noundef writable dereferenceable(8) initializes((2, 4)) %p) {
  %b = getelementptr i8, ptr %p, i64 1
  ret void
}

define void @tgt_byte_1_left_unwritten_refuted(ptr noundef writable dereferenceable(8) initializes((2, 4)) %p) {
  %b = getelementptr i8, ptr %p, i64 1
  store i8 0, ptr %b
  ret void
}

define i8 @src_byte_2_read_before_it_is_written_proved(ptr noundef initializes((2, 4)) %p) {
  %b = getelementptr i8, ptr %p, i64 2
  %v = load i8, ptr %b
  store i8 0, ptr @slot
  ret i8 %v
}

define i8 @tgt_byte_2_read_before_it_is_written_proved(ptr noundef initializes((2, 4)) %p) {
  %b = getelementptr i8, ptr %p, i64 2
  %v = load i8, ptr %b
  store i8 0, ptr @slot
  ret i8 0
}

define void @src_byte_2_left_unwritten_proved(ptr noundef writable dereferenceable(8) initializes((2, 4)) %p) {
  %b = getelementptr i8, ptr %p, i64 2
  ret void
}

define void @tgt_byte_2_left_unwritten_proved(ptr noundef writable dereferenceable(8) initializes((2, 4)) %p) {
  %b = getelementptr i8, ptr %p, i64 2
  store i8 0, ptr %b
  ret void
}

define i8 @src_byte_3_read_before_it_is_written_proved(ptr noundef initializes((2, 4)) %p) {
  %b = getelementptr i8, ptr %p, i64 3
  %v = load i8, ptr %b
  store i8 0, ptr @slot
  ret i8 %v
}

define i8 @tgt_byte_3_read_before_it_is_written_proved(ptr noundef initializes((2, 4)) %p) {
  %b = getelementptr i8, ptr %p, i64 3
  %v = load i8, ptr %b
  store i8 0, ptr @slot
  ret i8 0
}

define void @src_byte_3_left_unwritten_proved(ptr noundef writable dereferenceable(8) initializes((2, 4)) %p) {
  %b = getelementptr i8, ptr %p, i64 3
  ret void
}

define void @tgt_byte_3_left_unwritten_proved(ptr noundef writable dereferenceable(8) initializes((2, 4)) %p) {
  %b = getelementptr i8, ptr %p, i64 3
  store i8 0, ptr %b
  ret void
}

; REASON: value mismatch
define i8 @src_byte_4_read_before_it_is_written_refuted(ptr noundef initializes((2, 4)) %p) {
  %b = getelementptr i8, ptr %p, i64 4
  %v = load i8, ptr %b
  store i8 0, ptr @slot
  ret i8 %v
}

define i8 @tgt_byte_4_read_before_it_is_written_refuted(ptr noundef initializes((2, 4)) %p) {
  %b = getelementptr i8, ptr %p, i64 4
  %v = load i8, ptr %b
  store i8 0, ptr @slot
  ret i8 0
}

; REASON: memory mismatch
define void @src_byte_4_left_unwritten_refuted(ptr noundef writable dereferenceable(8) initializes((2, 4)) %p) {
  %b = getelementptr i8, ptr %p, i64 4
  ret void
}

define void @tgt_byte_4_left_unwritten_refuted(ptr noundef writable dereferenceable(8) initializes((2, 4)) %p) {
  %b = getelementptr i8, ptr %p, i64 4
  store i8 0, ptr %b
  ret void
}

; REASON: a copy of unknown length from memory that attributes restrict
define void @src_any_length_from_what_must_be_written_unsupported(ptr noundef initializes((2, 4)) %p, ptr %q, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 %n, i1 false)
  ret void
}

define void @tgt_any_length_from_what_must_be_written_unsupported(ptr noundef initializes((2, 4)) %p, ptr %q, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 %n, i1 false)
  ret void
}

define void @src_any_length_from_another_parameter_proved(ptr noundef initializes((2, 4)) %p, ptr %q, ptr %r, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %r, i64 %n, i1 false)
  ret void
}

define void @tgt_any_length_from_another_parameter_proved(ptr noundef initializes((2, 4)) %p, ptr %q, ptr %r, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %r, i64 %n, i1 false)
  ret void
}

define ptr @src_own_promise_not_to_return_it_proved(ptr noundef captures(none) %p, i1 noundef %c) {
  %r = select i1 %c, ptr %p, ptr null
  ret ptr %r
}

define ptr @tgt_own_promise_not_to_return_it_proved(ptr noundef captures(none) %p, i1 noundef %c) {
  %r = select i1 %c, ptr %p, ptr null
  ret ptr null
}

; REASON: a `captures` that the target adds to a pointer that is used or passed on
define ptr @src_only_the_address_is_returned_unsupported(ptr noundef %p, ptr noundef %q) {
  ret ptr %p
}

define ptr @tgt_only_the_address_is_returned_unsupported(ptr noundef captures(ret: address) %p, ptr noundef %q) {
  ret ptr %p
}

; REASON: a `captures` that the target adds to a pointer that is used or passed on
define ptr @src_only_the_provenance_is_returned_unsupported(ptr noundef %p, ptr noundef %q) {
  ret ptr %p
}

define ptr @tgt_only_the_provenance_is_returned_unsupported(ptr noundef captures(ret: provenance) %p, ptr noundef %q) {
  ret ptr %p
}

define ptr @src_all_is_returned_proved(ptr noundef %p, ptr noundef %q) {
  ret ptr %p
}

define ptr @tgt_all_is_returned_proved(ptr noundef captures(ret: address, provenance) %p, ptr noundef %q) {
  ret ptr %p
}

; REASON: target has undefined behaviour
define ptr @src_all_is_returned_and_more_is_stored_refuted(ptr noundef %p, ptr noundef %q) {
  store ptr %p, ptr @slot
  ret ptr %p
}

define ptr @tgt_all_is_returned_and_more_is_stored_refuted(ptr noundef captures(ret: address, provenance) %p, ptr noundef %q) {
  store ptr %p, ptr @slot
  ret ptr %p
}

define ptr @src_narrow_promise_kept_proved(ptr noundef captures(ret: address) %p, ptr %q) {
  ret ptr %p
}

define ptr @tgt_narrow_promise_kept_proved(ptr noundef captures(ret: address) %p, ptr captures(none) %q) {
  ret ptr %p
}

define i1 @src_compared_with_null_proved(ptr noundef %p, ptr noundef %q) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}

define i1 @tgt_compared_with_null_proved(ptr noundef captures(address_is_null) %p, ptr noundef %q) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}

; REASON: a `captures` that the target adds to a pointer that is used or passed on
define i1 @src_compared_with_null_in_secret_unsupported(ptr noundef %p, ptr noundef %q) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}

define i1 @tgt_compared_with_null_in_secret_unsupported(ptr noundef captures(none) %p, ptr noundef %q) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}

define i1 @src_compared_with_another_proved(ptr noundef %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  ret i1 %c
}

define i1 @tgt_compared_with_another_proved(ptr noundef captures(address) %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  ret i1 %c
}

; REASON: a `captures` that the target adds to a pointer that is used or passed on
define i1 @src_compared_with_another_in_secret_unsupported(ptr noundef %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  ret i1 %c
}

define i1 @tgt_compared_with_another_in_secret_unsupported(ptr noundef captures(address_is_null) %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  ret i1 %c
}

; REASON: a `captures` that the target adds to a pointer that is used or passed on
define i64 @src_made_an_integer_unsupported(ptr noundef %p, ptr noundef %q) {
  %i = ptrtoint ptr %p to i64
  ret i64 %i
}

define i64 @tgt_made_an_integer_unsupported(ptr noundef captures(address) %p, ptr noundef %q) {
  %i = ptrtoint ptr %p to i64
  ret i64 %i
}

define i64 @src_made_an_integer_in_the_open_proved(ptr noundef %p, ptr noundef %q) {
  %i = ptrtoint ptr %p to i64
  ret i64 %i
}

define i64 @tgt_made_an_integer_in_the_open_proved(ptr noundef captures(address, provenance, ret: none) %p, ptr noundef %q) {
  %i = ptrtoint ptr %p to i64
  ret i64 %i
}

define i1 @src_other_pointer_compared_proved(ptr noundef %p, ptr noundef %q) {
  %c = icmp eq ptr %q, null
  ret i1 %c
}

define i1 @tgt_other_pointer_compared_proved(ptr noundef captures(none) %p, ptr noundef %q) {
  %c = icmp eq ptr %q, null
  ret i1 %c
}

; REASON: a `captures` that the target adds to a pointer that is used or passed on
define i64 @src_loaded_as_an_integer_unsupported(ptr noundef %p, ptr noundef %q) {
  %h = alloca ptr
  store ptr %p, ptr %h
  %i = load i64, ptr %h
  ret i64 %i
}

define i64 @tgt_loaded_as_an_integer_unsupported(ptr noundef captures(none) %p, ptr noundef %q) {
  %h = alloca ptr
  store ptr %p, ptr %h
  %i = load i64, ptr %h
  ret i64 %i
}

define i8 @src_loaded_as_a_pointer_proved(ptr noundef %p, ptr noundef %q) {
  %h = alloca ptr
  store ptr %p, ptr %h
  %r = load ptr, ptr %h
  %v = load i8, ptr %r
  ret i8 %v
}

define i8 @tgt_loaded_as_a_pointer_proved(ptr noundef captures(none) %p, ptr noundef %q) {
  %h = alloca ptr
  store ptr %p, ptr %h
  %r = load ptr, ptr %h
  %v = load i8, ptr %r
  ret i8 %v
}

; REASON: a `captures` that the target adds to a pointer that is used or passed on
define ptr @src_result_alone_is_narrowed_unsupported(ptr noundef %p, ptr noundef %q) {
  ret ptr %p
}

define ptr @tgt_result_alone_is_narrowed_unsupported(ptr noundef captures(address, provenance, ret: address) %p, ptr noundef %q) {
  ret ptr %p
}

define void @src_passed_to_one_that_keeps_nothing_proved(ptr noundef %p, ptr noundef %q) {
  call void @look(ptr %p)
  ret void
}

define void @tgt_passed_to_one_that_keeps_nothing_proved(ptr noundef captures(none) %p, ptr noundef %q) {
  call void @look(ptr %p)
  ret void
}

; REASON: a `captures` that the target adds to a pointer that is used or passed on
define void @src_passed_to_one_that_sees_the_address_unsupported(ptr noundef %p, ptr noundef %q) {
  call void @sort(ptr %p)
  ret void
}

define void @tgt_passed_to_one_that_sees_the_address_unsupported(ptr noundef captures(none) %p, ptr noundef %q) {
  call void @sort(ptr %p)
  ret void
}

; REASON: a `captures` that the target adds to a pointer that is used or passed on
define void @src_passed_to_one_that_may_return_it_unsupported(ptr noundef %p, ptr noundef %q) {
  %r = call ptr @next(ptr %p)
  ret void
}

define void @tgt_passed_to_one_that_may_return_it_unsupported(ptr noundef captures(ret: address, provenance) %p, ptr noundef %q) {
  %r = call ptr @next(ptr %p)
  ret void
}

; REASON: target has undefined behaviour
define ptr @src_old_spelling_of_captures_refuted(ptr noundef %p) {
  ret ptr %p
}

define ptr @tgt_old_spelling_of_captures_refuted(ptr noundef nocapture %p) {
  ret ptr %p
}

define void @src_dead_bytes_may_stay_unwritten_proved(ptr dead_on_return %p) {
  store i8 1, ptr %p
  ret void
}

define void @tgt_dead_bytes_may_stay_unwritten_proved(ptr dead_on_return %p) {
  ret void
}

; REASON: memory mismatch
define void @src_dead_bytes_that_were_not_written_refuted(ptr dead_on_return dereferenceable(1) %p, ptr %q) {
  store i8 1, ptr %q
  ret void
}

define void @tgt_dead_bytes_that_were_not_written_refuted(ptr dead_on_return dereferenceable(1) %p, ptr %q) {
  ret void
}
