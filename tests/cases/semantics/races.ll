; A store that only the target makes may race with another thread.
; Each pair's name ends in its verdict, which is model-labelled.

@g = global i32 0
@k = constant i32 7

declare void @sync()
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)

; REASON: memory mismatch
define i32 @src_global_written_back_refuted() {
  %v = load i32, ptr @g
  ret i32 %v
}

define i32 @tgt_global_written_back_refuted() {
  %v = load i32, ptr @g
  store i32 %v, ptr @g
  ret i32 %v
}

; REASON: memory mismatch
define void @src_store_made_unconditional_refuted(i1 noundef %c) {
  br i1 %c, label %t, label %e
t:
  store i32 1, ptr @g
  br label %e
e:
  ret void
}

define void @tgt_store_made_unconditional_refuted(i1 noundef %c) {
  %o = load i32, ptr @g
  %v = select i1 %c, i32 1, i32 %o
  store i32 %v, ptr @g
  ret void
}

; REASON: memory mismatch
define void @src_store_widened_refuted() {
  store i8 1, ptr @g
  ret void
}

define void @tgt_store_widened_refuted() {
  %p = getelementptr i8, ptr @g, i64 1
  %o = load i8, ptr %p
  store i8 1, ptr @g
  store i8 %o, ptr %p
  ret void
}

; REASON: memory mismatch
define void @src_store_before_a_call_that_may_synchronize_refuted() {
  call void @sync()
  store i32 1, ptr @g
  ret void
}

define void @tgt_store_before_a_call_that_may_synchronize_refuted() {
  %o = load i32, ptr @g
  store i32 %o, ptr @g
  call void @sync()
  store i32 1, ptr @g
  ret void
}

; REASON: memory mismatch
define void @src_bytes_moved_onto_themselves_refuted() {
  ret void
}

define void @tgt_bytes_moved_onto_themselves_refuted() {
  call void @llvm.memmove.p0.p0.i64(ptr @g, ptr @g, i64 4, i1 false)
  ret void
}

define void @src_store_repeated_proved() {
  store i32 1, ptr @g
  ret void
}

define void @tgt_store_repeated_proved() {
  store i32 2, ptr @g
  store i32 1, ptr @g
  ret void
}

define void @src_store_of_the_same_dropped_proved() {
  %v = load i32, ptr @g
  store i32 %v, ptr @g
  ret void
}

define void @tgt_store_of_the_same_dropped_proved() {
  ret void
}

define i32 @src_store_to_a_local_added_proved(i32 noundef %x) {
  ret i32 %x
}

define i32 @tgt_store_to_a_local_added_proved(i32 noundef %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}

; REASON: an integer stored over equal bytes that may belong to a pointer
define void @src_store_to_writable_noalias_added_unsupported(ptr noalias writable dereferenceable(1) %p) {
  %v = load i8, ptr %p
  ret void
}

define void @tgt_store_to_writable_noalias_added_unsupported(ptr noalias writable dereferenceable(1) %p) {
  %v = load i8, ptr %p
  store i8 %v, ptr %p
  ret void
}

; REASON: bytes that only the target calls `writable`
define void @src_writable_added_unsupported(ptr dereferenceable(2) %p) {
  store i8 0, ptr %p
  ret void
}

define void @tgt_writable_added_unsupported(ptr writable dereferenceable(2) %p) {
  store i8 0, ptr %p
  ret void
}
