; Promises that also bind callees and callers.
; Each pair's name ends in its verdict, which is model-labelled.

declare void @g(ptr)

; REASON: a promise that the target adds about a pointer that a callee gets
define void @src_readonly_found_by_a_callee_unsupported(ptr %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  call void @g(ptr %a)
  ret void
}

define void @tgt_readonly_found_by_a_callee_unsupported(ptr readonly %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  call void @g(ptr %a)
  ret void
}

; REASON: a promise that the target adds about a pointer that a callee gets
define void @src_writeonly_found_by_a_callee_unsupported(ptr %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  call void @g(ptr %a)
  ret void
}

define void @tgt_writeonly_found_by_a_callee_unsupported(ptr writeonly %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  call void @g(ptr %a)
  ret void
}

; REASON: a `captures` that the target adds to a pointer that is used or passed on
define void @src_captures_found_by_a_callee_unsupported(ptr %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  call void @g(ptr %a)
  ret void
}

define void @tgt_captures_found_by_a_callee_unsupported(ptr captures(none) %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  call void @g(ptr %a)
  ret void
}

; REASON: a promise that the target adds about a pointer that a callee can find
define void @src_argmem_found_by_a_callee_unsupported(ptr %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  call void @g(ptr %a)
  ret void
}

define void @tgt_argmem_found_by_a_callee_unsupported(ptr %p) memory(readwrite, argmem: none) {
  %a = alloca ptr
  store ptr %p, ptr %a
  call void @g(ptr %a)
  ret void
}

; REASON: a promise that the target adds about a pointer that a callee gets
define void @src_dead_found_by_a_callee_unsupported(ptr %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  call void @g(ptr %a)
  ret void
}

define void @tgt_dead_found_by_a_callee_unsupported(ptr dead_on_return %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  call void @g(ptr %a)
  ret void
}

declare void @h()

; REASON: a promise that the target adds about a pointer that a callee gets
define void @src_readonly_found_by_a_later_callee_unsupported(ptr %p) {
  call void @g(ptr readonly %p)
  call void @h()
  ret void
}

define void @tgt_readonly_found_by_a_later_callee_unsupported(ptr readonly %p) {
  call void @g(ptr readonly %p)
  call void @h()
  ret void
}

; REASON: value mismatch
define i8 @src_callee_initializes_what_it_finds_refuted(ptr initializes((0,1)) %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  call void @g(ptr %a) nounwind willreturn
  %v = load i8, ptr %p
  store i8 0, ptr %p
  ret i8 %v
}

define i8 @tgt_callee_initializes_what_it_finds_refuted(ptr initializes((0,1)) %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  call void @g(ptr %a) nounwind willreturn
  store i8 0, ptr %p
  ret i8 7
}

; REASON: a promise that the target adds about a pointer that a callee gets
define void @src_nofree_added_to_a_parameter_unsupported(ptr %p) {
  call void @g(ptr %p)
  ret void
}

define void @tgt_nofree_added_to_a_parameter_unsupported(ptr nofree %p) {
  call void @g(ptr %p)
  ret void
}

; REASON: a promise that the target adds about a pointer that a callee gets
define void @src_dead_on_return_with_a_callee_unsupported(ptr %p) {
  call void @g(ptr %p)
  ret void
}

define void @tgt_dead_on_return_with_a_callee_unsupported(ptr dead_on_return %p) {
  call void @g(ptr %p)
  ret void
}

; REASON: a promise that the target adds about a pointer that a callee gets
define void @src_dead_on_unwind_with_a_callee_unsupported(ptr %p) {
  call void @g(ptr %p)
  ret void
}

define void @tgt_dead_on_unwind_with_a_callee_unsupported(ptr dead_on_unwind %p) {
  call void @g(ptr %p)
  ret void
}

; REASON: memory mismatch
define void @src_dead_added_to_writable_refuted(ptr writable dereferenceable(4) %p) {
  ret void
}

define void @tgt_dead_added_to_writable_refuted(ptr dead_on_return writable dereferenceable(4) %p) {
  ret void
}

define void @src_store_above_an_unwinding_call_proved(ptr noalias dead_on_unwind writable dereferenceable(4) align 4 %p) {
  call void @h() willreturn
  store i32 1, ptr %p
  ret void
}

define void @tgt_store_above_an_unwinding_call_proved(ptr noalias dead_on_unwind writable dereferenceable(4) align 4 %p) {
  store i32 1, ptr %p
  call void @h() willreturn
  ret void
}

; REASON: call mismatch
define void @src_callee_keeps_for_a_while_refuted(ptr noalias captures(none) %p) {
  call void @g(ptr %p)
  store i8 1, ptr %p
  call void @h() nounwind willreturn
  store i8 2, ptr %p
  ret void
}

define void @tgt_callee_keeps_for_a_while_refuted(ptr noalias captures(none) %p) {
  call void @g(ptr %p)
  call void @h() nounwind willreturn
  store i8 2, ptr %p
  ret void
}

@x = global i8 0
declare i8 @k() nounwind willreturn memory(read)

; REASON: call mismatch
define i8 @src_callee_reads_own_writes_refuted() memory(write) {
  store i8 1, ptr @x
  %r = call i8 @k()
  store i8 2, ptr @x
  ret i8 %r
}

define i8 @tgt_callee_reads_own_writes_refuted() memory(write) {
  %r = call i8 @k()
  store i8 2, ptr @x
  ret i8 %r
}

declare ptr @malloc(i64)

; REASON: a rewrite that may rest on what a callee frees under `nofree`
define void @src_nofree_frees_its_own_unsupported() nofree {
  %p = call ptr @malloc(i64 1)
  %c = icmp eq ptr %p, null
  br i1 %c, label %e, label %t
  t:
  call void @g(ptr %p)
  br label %e
  e:
  ret void
}

define void @tgt_nofree_frees_its_own_unsupported() nofree {
  %p = call ptr @malloc(i64 1)
  %c = icmp eq ptr %p, null
  br i1 %c, label %e, label %t
  t:
  call void @g(ptr %p)
  %v = load i8, ptr %p
  br label %e
  e:
  ret void
}

; REASON: target has undefined behaviour
define i8 @src_byval_is_argmem_refuted(ptr byval(i8) %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_byval_is_argmem_refuted(ptr byval(i8) %p) memory(none) {
  %v = load i8, ptr %p
  ret i8 %v
}

; REASON: target has undefined behaviour
define i8 @src_field_is_not_argmem_refuted({ptr} %s) {
  %p = extractvalue {ptr} %s, 0
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_field_is_not_argmem_refuted({ptr} %s) memory(argmem: read) {
  %p = extractvalue {ptr} %s, 0
  %v = load i8, ptr %p
  ret i8 %v
}

declare void @w(ptr writeonly captures(none))

; REASON: value mismatch
define i8 @src_callee_writes_one_byte_refuted() {
  %a = alloca [2 x i8]
  %b = getelementptr i8, ptr %a, i64 1
  store i8 0, ptr %a
  store i8 1, ptr %b
  call void @w(ptr %a)
  %x = load i8, ptr %a
  %y = load i8, ptr %b
  %c = icmp ne i8 %x, 0
  %r = select i1 %c, i8 %y, i8 0
  ret i8 %r
}

define i8 @tgt_callee_writes_one_byte_refuted() {
  %a = alloca [2 x i8]
  %b = getelementptr i8, ptr %a, i64 1
  store i8 0, ptr %a
  store i8 2, ptr %b
  call void @w(ptr %a)
  %x = load i8, ptr %a
  %y = load i8, ptr %b
  %c = icmp ne i8 %x, 0
  %r = select i1 %c, i8 %y, i8 0
  ret i8 %r
}

; REASON: target has undefined behaviour
define ptr @src_returned_has_provenance_refuted(ptr noundef %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %c)
  ret ptr %q
}

define ptr @tgt_returned_has_provenance_refuted(ptr noundef returned %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %c)
  ret ptr %q
}

define void @src_initializes_on_any_pointer_proved(ptr initializes((0,1)) %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  call void @g(ptr %a) nounwind willreturn
  ret void
}

define void @tgt_initializes_on_any_pointer_proved(ptr initializes((0,1)) %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  call void @g(ptr %a) nounwind willreturn
  ret void
}

define void @src_sret_is_aligned_proved(ptr sret(i32) %p) {
  store i32 0, ptr %p, align 1
  ret void
}

define void @tgt_sret_is_aligned_proved(ptr sret(i32) %p) {
  store i32 0, ptr %p, align 4
  ret void
}

declare i8 @k2(i8) memory(none) nounwind willreturn speculatable

define i8 @src_speculatable_call_added_proved(i8 %x) {
  ret i8 0
}

define i8 @tgt_speculatable_call_added_proved(i8 %x) {
  %r = call i8 @k2(i8 %x)
  ret i8 0
}

; REASON: a `tail` call after a stack object has escaped
define i8 @src_tail_after_an_escape_unsupported() {
  %a = alloca i8
  call void @g(ptr %a)
  store i8 1, ptr %a
  tail call void @h()
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt_tail_after_an_escape_unsupported() {
  %a = alloca i8
  call void @g(ptr %a)
  store i8 1, ptr %a
  tail call void @h()
  ret i8 1
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!1, !1, i64 0}
!3 = !{!"int", !0, i64 0}
!4 = !{!3, !3, i64 0}

; REASON: value mismatch
define i32 @src_equal_types_are_one_refuted(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !2
  store i32 2, ptr %q, !tbaa !4
  %v = load i32, ptr %p, !tbaa !2
  ret i32 %v
}

define i32 @tgt_equal_types_are_one_refuted(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !2
  store i32 2, ptr %q, !tbaa !4
  ret i32 1
}
