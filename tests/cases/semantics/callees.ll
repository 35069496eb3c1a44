; What attributes on a declaration, and on a parameter around a call, do and do not say.
; Each pair's name ends in its verdict, which is model-labelled.

@g = global i8 0

declare i8 @llvm.smax.i8(i8 noundef, i8 noundef)
declare range(i8 0, 1) i8 @llvm.ctpop.i8(i8)
declare void @anything()
declare void @reader() nounwind willreturn memory(read)
declare void @peek(ptr readonly)
declare i8 @same(i8 returned)
declare i8 @pure(i8) nounwind willreturn memory(none)
declare i8 @total(i8) speculatable nounwind willreturn memory(none)
declare ptr @malloc(i64)
declare ptr @aligned(i32 allocalign)
declare <1 x i8> @wide(<1 x i8>)
declare void @free(ptr)
declare void @fill(ptr writeonly)

; REASON: value mismatch
define i8 @src_noundef_on_an_intrinsic_says_nothing_refuted(i8 %x) {
  %m = call i8 @llvm.smax.i8(i8 poison, i8 %x)
  ret i8 1
}

define i8 @tgt_noundef_on_an_intrinsic_says_nothing_refuted(i8 %x) {
  ret i8 2
}

; REASON: value mismatch
define i8 @src_range_on_an_intrinsic_says_nothing_refuted(i8 noundef %x) {
  %n = call i8 @llvm.ctpop.i8(i8 %x)
  ret i8 %n
}

define i8 @tgt_range_on_an_intrinsic_says_nothing_refuted(i8 noundef %x) {
  ret i8 0
}

; REASON: target has undefined behaviour
define i8 @src_noalias_added_around_a_call_refuted(ptr %p) {
  %v = load i8, ptr %p
  call void @anything()
  ret i8 %v
}

define i8 @tgt_noalias_added_around_a_call_refuted(ptr noalias %p) {
  %v = load i8, ptr %p
  call void @anything()
  ret i8 %v
}

; REASON: target has undefined behaviour
define void @src_noalias_added_to_a_store_before_a_reader_refuted(ptr %p) {
  store i8 1, ptr %p
  call void @reader()
  ret void
}

define void @tgt_noalias_added_to_a_store_before_a_reader_refuted(ptr noalias %p) {
  store i8 1, ptr %p
  call void @reader()
  ret void
}

; REASON: a `noalias` that the target adds to a function with calls
define i8 @src_noalias_added_to_a_load_before_a_reader_unsupported(ptr %p) {
  %v = load i8, ptr %p
  call void @reader()
  ret i8 %v
}

define i8 @tgt_noalias_added_to_a_load_before_a_reader_unsupported(ptr noalias %p) {
  %v = load i8, ptr %p
  call void @reader()
  ret i8 %v
}

define i8 @src_noalias_load_sunk_past_a_call_proved(ptr noalias %p) {
  %v = load i8, ptr %p
  call void @anything()
  ret i8 %v
}

define i8 @tgt_noalias_load_sunk_past_a_call_proved(ptr noalias %p) {
  call void @anything()
  %v = load i8, ptr %p
  ret i8 %v
}

; REASON: target has undefined behaviour
define ptr @src_pointer_kept_in_a_returned_block_refuted(ptr %p) {
  %m = call ptr @malloc(i64 8)
  store ptr %p, ptr %m
  ret ptr %m
}

define ptr @tgt_pointer_kept_in_a_returned_block_refuted(ptr captures(none) %p) {
  %m = call ptr @malloc(i64 8)
  store ptr %p, ptr %m
  ret ptr %m
}

define void @src_pointer_kept_in_a_local_proved(ptr %p) {
  %m = alloca ptr
  store ptr %p, ptr %m
  ret void
}

define void @tgt_pointer_kept_in_a_local_proved(ptr captures(none) %p) {
  %m = alloca ptr
  store ptr %p, ptr %m
  ret void
}

define i8 @src_readonly_argument_is_not_written_proved() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @peek(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt_readonly_argument_is_not_written_proved() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @peek(ptr %a)
  ret i8 1
}

; REASON: value mismatch
define i8 @src_readonly_argument_is_written_later_refuted() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @peek(ptr %a)
  call void @anything()
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt_readonly_argument_is_written_later_refuted() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @peek(ptr %a)
  call void @anything()
  ret i8 1
}

define i8 @src_returned_argument_forwarded_proved(i8 %x) {
  %r = call i8 @same(i8 %x)
  ret i8 %r
}

define i8 @tgt_returned_argument_forwarded_proved(i8 %x) {
  %r = call i8 @same(i8 %x)
  ret i8 %x
}

define i8 @src_speculatable_call_added_proved(i8 %x) {
  ret i8 0
}

define i8 @tgt_speculatable_call_added_proved(i8 %x) {
  %r = call i8 @total(i8 %x)
  ret i8 0
}

; REASON: call mismatch
define i8 @src_pure_call_added_refuted(i8 %x) {
  ret i8 0
}

define i8 @tgt_pure_call_added_refuted(i8 %x) {
  %r = call i8 @pure(i8 %x)
  ret i8 0
}

define i8 @src_pure_calls_merged_proved(i8 noundef %x) {
  %a = call i8 @pure(i8 %x)
  %b = call i8 @pure(i8 %x)
  %r = add i8 %a, %b
  ret i8 %r
}

define i8 @tgt_pure_calls_merged_proved(i8 noundef %x) {
  %a = call i8 @pure(i8 %x)
  %r = add i8 %a, %a
  ret i8 %r
}

; REASON: a rewrite that may rest on two equal calls giving the same result
define i8 @src_pure_call_repeated_unsupported(i8 noundef %x) {
  %a = call noundef i8 @pure(i8 %x)
  %r = sub i8 %a, %a
  ret i8 %r
}

define i8 @tgt_pure_call_repeated_unsupported(i8 noundef %x) {
  %a = call noundef i8 @pure(i8 %x)
  %b = call noundef i8 @pure(i8 %x)
  %r = sub i8 %a, %b
  ret i8 %r
}

define i1 @src_global_is_not_null_where_null_is_valid_proved() null_pointer_is_valid {
  %c = icmp eq ptr @g, null
  ret i1 %c
}

define i1 @tgt_global_is_not_null_where_null_is_valid_proved() null_pointer_is_valid {
  ret i1 false
}

define void @src_store_before_a_writeonly_argument_dropped_proved() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @fill(ptr %a)
  ret void
}

define void @tgt_store_before_a_writeonly_argument_dropped_proved() {
  %a = alloca i8
  call void @fill(ptr %a)
  ret void
}

; REASON: call mismatch
define void @src_store_before_a_second_callee_dropped_refuted() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @fill(ptr %a)
  call void @anything()
  ret void
}

define void @tgt_store_before_a_second_callee_dropped_refuted() {
  %a = alloca i8
  call void @fill(ptr %a)
  call void @anything()
  ret void
}

define ptr @src_block_behind_a_freed_block_dropped_proved() {
  %inner = call ptr @malloc(i64 1)
  store i8 1, ptr %inner
  %outer = call ptr @malloc(i64 8)
  store ptr %inner, ptr %outer
  call void @free(ptr %outer)
  ret ptr %outer
}

define ptr @tgt_block_behind_a_freed_block_dropped_proved() {
  %outer = call ptr @malloc(i64 8)
  call void @free(ptr %outer)
  ret ptr %outer
}

; REASON: a rewrite that may rest on allocalign at a call
define ptr @src_alignment_inferred_unsupported() {
  %p = call ptr @aligned(i32 32)
  ret ptr %p
}

define ptr @tgt_alignment_inferred_unsupported() {
  %p = call align 32 ptr @aligned(i32 32)
  ret ptr %p
}

; REASON: freeing a null pointer that has a provenance
define void @src_store_before_free_dropped_unsupported(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  store i8 1, ptr %q
  call void @free(ptr %p)
  ret void
}

define void @tgt_store_before_free_dropped_unsupported(ptr %p) {
  call void @free(ptr %p)
  ret void
}

; REASON: a rewrite that may rest on `captures(read_provenance)`
define i8 @src_kept_for_reading_alone_unsupported() {
  %a = alloca i8
  call void @peek(ptr captures(address, read_provenance) %a)
  store i8 1, ptr %a
  call void @anything()
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt_kept_for_reading_alone_unsupported() {
  %a = alloca i8
  call void @peek(ptr captures(address, read_provenance) %a)
  store i8 1, ptr %a
  call void @anything()
  ret i8 1
}

; REASON: the objects that the two functions allocate could not be paired
define void @src_local_becomes_a_part_of_another_unknown() {
  %a = alloca i8
  call void @fill(ptr %a)
  ret void
}

define void @tgt_local_becomes_a_part_of_another_unknown() {
  %b = alloca i16
  %a = getelementptr i8, ptr %b, i64 1
  call void @fill(ptr %a)
  ret void
}

; REASON: call mismatch
define void @src_other_part_of_a_local_refuted() {
  %b = alloca i16
  call void @fill(ptr %b)
  ret void
}

define void @tgt_other_part_of_a_local_refuted() {
  %b = alloca i16
  %a = getelementptr i8, ptr %b, i64 1
  call void @fill(ptr %a)
  ret void
}

define <1 x i8> @src_vector_variant_called_proved(i8 %x) {
  %y = call i8 @pure(i8 %x) "vector-function-abi-variant"="_ZGV_LLVM_N1v_pure(wide)"
  %r = bitcast i8 %y to <1 x i8>
  ret <1 x i8> %r
}

define <1 x i8> @tgt_vector_variant_called_proved(i8 %x) {
  %v = bitcast i8 %x to <1 x i8>
  %r = call <1 x i8> @wide(<1 x i8> %v)
  ret <1 x i8> %r
}

declare i8 @has_variant(i8) nounwind "vector-function-abi-variant"="_ZGV_LLVM_N2v_has_variant(twice)"

; REASON: a rewrite that may rest on what @has_variant does
define i8 @src_load_moved_over_a_function_with_a_variant_unsupported(ptr %p) {
  call i8 @has_variant(i8 0)
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @tgt_load_moved_over_a_function_with_a_variant_unsupported(ptr %p) {
  %x = load i8, ptr %p
  call i8 @has_variant(i8 0)
  ret i8 %x
}

; REASON: value mismatch
define i8 @src_other_result_after_a_function_with_a_variant_refuted() {
  call i8 @has_variant(i8 0)
  ret i8 1
}

define i8 @tgt_other_result_after_a_function_with_a_variant_refuted() {
  call i8 @has_variant(i8 0)
  ret i8 2
}
