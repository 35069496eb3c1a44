; Objects that a caller or a callee sees must live as long in the target as in the source.
; Each pair's name ends in its verdict, which is model-labelled.

declare noalias ptr @malloc(i64)
declare void @free(ptr)
declare void @use(ptr)
declare void @count(i64)
declare void @fill(ptr) nounwind willreturn memory(argmem: write)
declare i8 @peek(ptr captures(none)) nounwind willreturn memory(argmem: read)

; REASON: memory mismatch
define ptr @src_returned_heap_object_moved_to_the_stack_refuted() {
  %a = call ptr @malloc(i64 4)
  ret ptr %a
}

define ptr @tgt_returned_heap_object_moved_to_the_stack_refuted() {
  %a = alloca i32, align 16
  ret ptr %a
}

; REASON: memory mismatch
define void @src_stored_heap_object_moved_to_the_stack_refuted(ptr %p) {
  %a = call ptr @malloc(i64 4)
  store ptr %a, ptr %p
  ret void
}

define void @tgt_stored_heap_object_moved_to_the_stack_refuted(ptr %p) {
  %a = alloca i32, align 16
  store ptr %a, ptr %p
  ret void
}

define i8 @src_private_heap_object_moved_to_the_stack_proved(i8 %x) {
  %a = call ptr @malloc(i64 4)
  store i8 %x, ptr %a
  %r = load i8, ptr %a
  call void @free(ptr %a)
  ret i8 %r
}

define i8 @tgt_private_heap_object_moved_to_the_stack_proved(i8 %x) {
  %a = alloca i32, align 16
  store i8 %x, ptr %a
  %r = load i8, ptr %a
  ret i8 %r
}

; REASON: call mismatch
define void @src_lifetime_ends_before_the_call_refuted() {
  %a = alloca i32, align 16
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}

define void @tgt_lifetime_ends_before_the_call_refuted() {
  %a = alloca i32, align 16
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @use(ptr %a)
  ret void
}

; REASON: call mismatch
define void @src_lifetime_starts_after_the_call_refuted() {
  %a = alloca i32, align 16
  call void @use(ptr %a)
  ret void
}

define void @tgt_lifetime_starts_after_the_call_refuted() {
  %a = alloca i32, align 16
  call void @use(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %a)
  ret void
}

; REASON: call mismatch
define void @src_lifetime_ends_before_a_callee_finds_the_local_refuted() {
  %a = alloca i32, align 16
  call void @use(ptr %a)
  call void @count(i64 0)
  ret void
}

define void @tgt_lifetime_ends_before_a_callee_finds_the_local_refuted() {
  %a = alloca i32, align 16
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @count(i64 0)
  ret void
}

; REASON: call mismatch
define void @src_lifetime_ends_before_a_writer_refuted() {
  %a = alloca i32, align 16
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @fill(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}

define void @tgt_lifetime_ends_before_a_writer_refuted() {
  %a = alloca i32, align 16
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @fill(ptr %a)
  ret void
}

; REASON: call mismatch
define i8 @src_lifetime_ends_before_a_reader_refuted() {
  %a = alloca i32, align 16
  call void @llvm.lifetime.start.p0(ptr %a)
  %r = call i8 @peek(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i8 %r
}

define i8 @tgt_lifetime_ends_before_a_reader_refuted() {
  %a = alloca i32, align 16
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  %r = call i8 @peek(ptr %a)
  ret i8 %r
}

; REASON: call mismatch
define i8 @src_reader_repeated_after_the_lifetime_refuted() {
  %a = alloca i32, align 16
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 1, ptr %a
  %r = call i8 @peek(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i8 %r
}

define i8 @tgt_reader_repeated_after_the_lifetime_refuted() {
  %a = alloca i32, align 16
  call void @llvm.lifetime.start.p0(ptr %a)
  store i8 1, ptr %a
  %r = call i8 @peek(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  %s = call i8 @peek(ptr %a)
  ret i8 %s
}

define void @src_lifetime_added_around_the_call_proved() {
  %a = alloca i32, align 16
  call void @use(ptr %a)
  ret void
}

define void @tgt_lifetime_added_around_the_call_proved() {
  %a = alloca i32, align 16
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret void
}

define void @src_lifetime_removed_proved() {
  %a = alloca i32, align 16
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @count(i64 0)
  ret void
}

define void @tgt_lifetime_removed_proved() {
  %a = alloca i32, align 16
  call void @use(ptr %a)
  call void @count(i64 0)
  ret void
}

define i8 @src_private_local_ends_before_another_call_proved() {
  %a = alloca i32, align 16
  call void @llvm.lifetime.start.p0(ptr %a)
  %r = call i8 @peek(ptr %a)
  call void @count(i64 0)
  call void @llvm.lifetime.end.p0(ptr %a)
  ret i8 %r
}

define i8 @tgt_private_local_ends_before_another_call_proved() {
  %a = alloca i32, align 16
  call void @llvm.lifetime.start.p0(ptr %a)
  %r = call i8 @peek(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @count(i64 0)
  ret i8 %r
}

; REASON: call mismatch
define i8 @src_freed_before_a_reader_refuted(ptr %a) {
  %r = call i8 @peek(ptr %a)
  call void @free(ptr %a)
  ret i8 %r
}

define i8 @tgt_freed_before_a_reader_refuted(ptr %a) {
  call void @free(ptr %a)
  %r = call i8 @peek(ptr %a)
  ret i8 %r
}

; REASON: target has undefined behaviour
define void @src_freed_before_a_writer_refuted(ptr %a) {
  call void @fill(ptr %a)
  call void @free(ptr %a)
  ret void
}

define void @tgt_freed_before_a_writer_refuted(ptr %a) {
  call void @free(ptr %a)
  call void @fill(ptr %a)
  ret void
}

; REASON: call mismatch
define i8 @src_reader_repeated_after_free_refuted(ptr %a) {
  %r = call i8 @peek(ptr %a)
  call void @free(ptr %a)
  ret i8 %r
}

define i8 @tgt_reader_repeated_after_free_refuted(ptr %a) {
  %r = call i8 @peek(ptr %a)
  call void @free(ptr %a)
  %s = call i8 @peek(ptr %a)
  ret i8 %s
}

define i8 @src_reader_after_free_kept_proved(ptr %a, ptr %b) {
  call void @free(ptr %b)
  %r = call i8 @peek(ptr %a)
  ret i8 %r
}

define i8 @tgt_reader_after_free_kept_proved(ptr %a, ptr %b) {
  call void @free(ptr %b)
  %r = call i8 @peek(ptr %a)
  %s = add i8 %r, 0
  ret i8 %s
}

; REASON: call mismatch
define void @src_local_behind_a_byval_copy_is_read_refuted() {
  %a = alloca i32, align 16
  store i32 1, ptr %a
  %h = alloca ptr
  store ptr %a, ptr %h
  call void @use(ptr byval(ptr) %h)
  ret void
}

define void @tgt_local_behind_a_byval_copy_is_read_refuted() {
  %a = alloca i32, align 16
  store i32 2, ptr %a
  %h = alloca ptr
  store ptr %a, ptr %h
  call void @use(ptr byval(ptr) %h)
  ret void
}

; REASON: value mismatch
define i32 @src_local_behind_a_byval_copy_is_written_refuted() {
  %a = alloca i32, align 16
  store i32 1, ptr %a
  %h = alloca ptr
  store ptr %a, ptr %h
  call void @use(ptr byval(ptr) %h)
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @tgt_local_behind_a_byval_copy_is_written_refuted() {
  %a = alloca i32, align 16
  store i32 1, ptr %a
  %h = alloca ptr
  store ptr %a, ptr %h
  call void @use(ptr byval(ptr) %h)
  ret i32 1
}

define i32 @src_byval_copy_hides_its_original_proved() {
  %a = alloca i32, align 16
  store i32 1, ptr %a
  call void @use(ptr byval(i32) %a)
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @tgt_byval_copy_hides_its_original_proved() {
  %a = alloca i32, align 16
  store i32 1, ptr %a
  call void @use(ptr byval(i32) %a)
  ret i32 1
}

define void @src_store_before_the_end_of_a_lifetime_dropped_proved() {
  %a = alloca i32, align 16
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  store i32 1, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @count(i64 0)
  ret void
}

define void @tgt_store_before_the_end_of_a_lifetime_dropped_proved() {
  %a = alloca i32, align 16
  call void @llvm.lifetime.start.p0(ptr %a)
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @count(i64 0)
  ret void
}

; REASON: memory mismatch
define ptr @src_heap_object_becomes_a_stack_address_refuted() {
  %a = call ptr @malloc(i64 4)
  ret ptr %a
}

define ptr @tgt_heap_object_becomes_a_stack_address_refuted() {
  %a = alloca i32, align 16
  %i = ptrtoint ptr %a to i64
  %r = inttoptr i64 %i to ptr
  ret ptr %r
}

; REASON: the objects that the two functions allocate could not be paired
define void @src_exposure_dropped_unknown() {
  %a = alloca i32, align 16
  %i = ptrtoint ptr %a to i64
  call void @count(i64 %i)
  ret void
}

define void @tgt_exposure_dropped_unknown() {
  %a = alloca i32, align 16
  %i = ptrtoaddr ptr %a to i64
  call void @count(i64 %i)
  ret void
}

define i64 @src_exposed_heap_object_kept_proved() {
  %a = call ptr @malloc(i64 4)
  store i32 1, ptr %a
  %i = ptrtoint ptr %a to i64
  ret i64 %i
}

define i64 @tgt_exposed_heap_object_kept_proved() {
  %a = call ptr @malloc(i64 4)
  %i = ptrtoint ptr %a to i64
  store i32 1, ptr %a
  ret i64 %i
}

; REASON: value mismatch
define i64 @src_exposed_heap_object_changed_refuted() {
  %d = call ptr @malloc(i64 1)
  %u = ptrtoint ptr %d to i64
  %a = call ptr @malloc(i64 4)
  store i32 1, ptr %a
  %i = ptrtoint ptr %a to i64
  ret i64 %i
}

define i64 @tgt_exposed_heap_object_changed_refuted() {
  %a = call ptr @malloc(i64 4)
  store i32 2, ptr %a
  %i = ptrtoint ptr %a to i64
  ret i64 %i
}
