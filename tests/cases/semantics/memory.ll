; Objects, bounds, lifetimes, copies and pointers.
; Each pair's name ends in its verdict, which is model-labelled.

@counter = global i8 0
@table = constant [4 x i8] c"\02\04\06\08"

declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare void @free(ptr)

; REASON: target has undefined behaviour
define i8 @src_alignment_raised_refuted(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_alignment_raised_refuted(ptr %p) {
  %v = load i8, ptr %p, align 2
  ret i8 %v
}

define ptr @src_end_is_inbounds_proved(ptr dereferenceable(4) %p) {
  %q = getelementptr i8, ptr %p, i64 4
  ret ptr %q
}

define ptr @tgt_end_is_inbounds_proved(ptr dereferenceable(4) %p) {
  %q = getelementptr inbounds nuw i8, ptr %p, i64 4
  ret ptr %q
}

; REASON: target is more poisonous
define ptr @src_past_end_refuted(ptr dereferenceable(4) %p) {
  %q = getelementptr i8, ptr %p, i64 5
  ret ptr %q
}

define ptr @tgt_past_end_refuted(ptr dereferenceable(4) %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 5
  ret ptr %q
}

; REASON: target is more poisonous
define ptr @src_nuw_backwards_refuted(ptr %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 -1
  ret ptr %q
}

define ptr @tgt_nuw_backwards_refuted(ptr %p) {
  %q = getelementptr inbounds nuw i8, ptr %p, i64 -1
  ret ptr %q
}

; REASON: target has undefined behaviour
define i8 @src_inbounds_may_dangle_refuted(ptr %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 1
  %c = icmp eq ptr %q, null
  br i1 %c, label %a, label %a
a:
  ret i8 poison
}

define i8 @tgt_inbounds_may_dangle_refuted(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @src_fresh_alloca_is_undef_proved() {
  %p = alloca i8
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_fresh_alloca_is_undef_proved() {
  ret i8 7
}

; REASON: target is more poisonous
define i8 @src_fresh_alloca_is_not_poison_refuted() {
  %p = alloca i8
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_fresh_alloca_is_not_poison_refuted() {
  ret i8 poison
}

define i8 @src_load_after_lifetime_vacuously_proved() {
  %p = alloca i8
  call void @llvm.lifetime.start.p0(ptr nonnull %p)
  store i8 1, ptr %p
  call void @llvm.lifetime.end.p0(ptr %p)
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_load_after_lifetime_vacuously_proved() {
  ret i8 poison
}

; REASON: target has undefined behaviour
define void @src_store_before_lifetime_refuted() {
  ret void
}

define void @tgt_store_before_lifetime_refuted() {
  %p = alloca i8
  store i8 1, ptr %p
  call void @llvm.lifetime.start.p0(ptr nonnull %p)
  ret void
}

; REASON: value mismatch
define i8 @src_new_life_forgets_refuted() {
  ret i8 1
}

define i8 @tgt_new_life_forgets_refuted() {
  %p = alloca i8
  call void @llvm.lifetime.start.p0(ptr nonnull %p)
  store i8 1, ptr %p
  call void @llvm.lifetime.end.p0(ptr %p)
  call void @llvm.lifetime.start.p0(ptr nonnull %p)
  %v = load i8, ptr %p
  ret i8 %v
}

; REASON: memory mismatch
define void @src_memset_dropped_refuted(ptr %p, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 %n, i1 false)
  ret void
}

define void @tgt_memset_dropped_refuted(ptr %p, i64 %n) {
  ret void
}

define void @src_memset_overwritten_proved(ptr %p, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 %n, i1 false)
  call void @llvm.memset.p0.i64(ptr %p, i8 2, i64 %n, i1 false)
  ret void
}

define void @tgt_memset_overwritten_proved(ptr %p, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 2, i64 %n, i1 false)
  ret void
}

; REASON: one choice of the source would have to match memory of unknown length
define void @src_memset_of_frozen_unknown(ptr %p, i64 %n) {
  %b = freeze i8 poison
  %c = and i8 %b, 1
  call void @llvm.memset.p0.i64(ptr %p, i8 %c, i64 %n, i1 false)
  ret void
}

define void @tgt_memset_of_frozen_unknown(ptr %p, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  %z = icmp eq i64 %n, 0
  br i1 %z, label %a, label %b
b:
  store i8 1, ptr %p
  br label %a
a:
  ret void
}

define void @src_memcpy_to_memmove_proved(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}

define void @tgt_memcpy_to_memmove_proved(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}

; REASON: target has undefined behaviour
define void @src_memmove_to_memcpy_refuted(ptr %p, ptr %q) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}

define void @tgt_memmove_to_memcpy_refuted(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false)
  ret void
}

define i8 @src_constant_table_proved(i2 %i) {
  %j = zext i2 %i to i64
  %p = getelementptr i8, ptr @table, i64 %j
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_constant_table_proved(i2 %i) {
  %j = zext i2 %i to i8
  %k = add i8 %j, 1
  %v = shl i8 %k, 1
  ret i8 %v
}

; REASON: value mismatch
define ptr @src_equal_address_is_not_provenance_refuted(ptr %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  %r = select i1 %c, ptr %p, ptr %q
  ret ptr %r
}

define ptr @tgt_equal_address_is_not_provenance_refuted(ptr %p, ptr %q) {
  ret ptr %q
}

; REASON: target has undefined behaviour
define i8 @src_round_trip_dropped_refuted(ptr %q) {
  %a = ptrtoint ptr %q to i64
  %p = inttoptr i64 %a to ptr
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_round_trip_dropped_refuted(ptr %q) {
  %v = load i8, ptr %q
  ret i8 %v
}

define i1 @src_allocas_differ_proved() {
  %p = alloca i8
  %q = alloca i8
  %c = icmp eq ptr %p, %q
  ret i1 %c
}

define i1 @tgt_allocas_differ_proved() {
  ret i1 false
}

define i8 @src_allocation_elided_proved() {
  %p = call ptr @calloc(i64 1, i64 1)
  %v = load i8, ptr %p
  call void @free(ptr %p)
  ret i8 %v
}

define i8 @tgt_allocation_elided_proved() {
  ret i8 0
}

; REASON: value mismatch
define ptr @src_allocation_assumed_to_fail_refuted() {
  %p = call ptr @malloc(i64 1)
  ret ptr %p
}

define ptr @tgt_allocation_assumed_to_fail_refuted() {
  ret ptr null
}

; REASON: memory mismatch
define ptr @src_returned_heap_is_seen_refuted() {
  %p = call ptr @calloc(i64 1, i64 1)
  ret ptr %p
}

define ptr @tgt_returned_heap_is_seen_refuted() {
  %p = call ptr @malloc(i64 1)
  ret ptr %p
}

; REASON: target has undefined behaviour
define void @src_free_added_refuted(ptr %p) {
  ret void
}

define void @tgt_free_added_refuted(ptr %p) {
  call void @free(ptr %p)
  ret void
}

; REASON: target has undefined behaviour
define i8 @src_load_sunk_past_free_refuted(ptr %p) {
  %v = load i8, ptr %p
  call void @free(ptr %p)
  ret i8 %v
}

define i8 @tgt_load_sunk_past_free_refuted(ptr %p) {
  call void @free(ptr %p)
  %v = load i8, ptr %p
  ret i8 %v
}

; REASON: memory mismatch
define void @src_byte_after_a_gap_refuted(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 5
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret void
}

define void @tgt_byte_after_a_gap_refuted(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 5
  store i8 1, ptr %p
  store i8 3, ptr %q
  ret void
}

define ptr @src_uninitialized_pointer_is_any_pointer_proved(ptr noundef %p) {
  %a = alloca ptr
  %v = load ptr, ptr %a
  ret ptr %v
}

define ptr @tgt_uninitialized_pointer_is_any_pointer_proved(ptr noundef %p) {
  ret ptr %p
}

define i8 @src_poison_result_beside_a_write_to_a_global_proved() {
  store i8 1, ptr @counter
  ret i8 poison
}

define i8 @tgt_poison_result_beside_a_write_to_a_global_proved() {
  store i8 1, ptr @counter
  ret i8 0
}
