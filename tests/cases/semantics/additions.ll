; What a target adds or a callee declares, and no run can be held against.
; Each pair's name ends in its verdict, which is model-labelled.

declare ptr @k(i64)

; REASON: the attribute allocsize, which the target adds
define ptr @src_allocsize_at_a_call_unsupported() {
  %r = call ptr @k(i64 64)
  ret ptr %r
}

define ptr @tgt_allocsize_at_a_call_unsupported() {
  %r = call ptr @k(i64  64) allocsize(0)
  ret ptr %r
}

; REASON: the attribute allocalign, which the target adds
define ptr @src_allocalign_at_a_call_unsupported() {
  %r = call ptr @k(i64 64)
  ret ptr %r
}

define ptr @tgt_allocalign_at_a_call_unsupported() {
  %r = call ptr @k(i64 allocalign 64)
  ret ptr %r
}

; REASON: the attribute allocalign, which the target adds
define ptr @src_allocalign_on_a_parameter_unsupported(ptr %p, i64 %a) {
  ret ptr %p
}

define ptr @tgt_allocalign_on_a_parameter_unsupported(ptr %p, i64 allocalign %a) {
  ret ptr %p
}

declare void @h()

; REASON: target has undefined behaviour
define void @src_norecurse_at_a_call_refuted() {
  call void @h()
  ret void
}

define void @tgt_norecurse_at_a_call_refuted() norecurse {
  call void @h() norecurse
  ret void
}

declare void @free(ptr)

; REASON: attributes that forbid what @free does
define void @src_nofree_on_free_unsupported(ptr %p) {
  call void @free(ptr %p)
  ret void
}

define void @tgt_nofree_on_free_unsupported(ptr %p) {
  call void @free(ptr %p) nofree
  ret void
}

declare ptr @malloc(i64)

; REASON: attributes that forbid what @malloc does
define ptr @src_malloc_without_memory_unsupported() {
  %r = call ptr @malloc(i64 1)
  ret ptr %r
}

define ptr @tgt_malloc_without_memory_unsupported() {
  %r = call ptr @malloc(i64 1) memory(none)
  ret ptr %r
}

declare ptr @memcpy(ptr, ptr, i64)

; REASON: attributes that forbid what @memcpy does
define ptr @src_memcpy_returns_its_source_unsupported(ptr %p, ptr %q) {
  %r = call ptr @memcpy(ptr  %p, ptr  %q, i64 1)
  ret ptr %r
}

define ptr @tgt_memcpy_returns_its_source_unsupported(ptr %p, ptr %q) {
  %r = call ptr @memcpy(ptr  %p, ptr returned %q, i64 1)
  ret ptr %r
}

; REASON: attributes that forbid what @memcpy does
define ptr @src_memcpy_captures_nothing_unsupported(ptr %p, ptr %q) {
  %r = call ptr @memcpy(ptr  %p, ptr  %q, i64 1)
  ret ptr %r
}

define ptr @tgt_memcpy_captures_nothing_unsupported(ptr %p, ptr %q) {
  %r = call ptr @memcpy(ptr captures(none) %p, ptr  %q, i64 1)
  ret ptr %r
}

; REASON: an attribute that the target adds to a pointer argument
define ptr @src_noalias_on_memcpy_unsupported(ptr %p, ptr %q) {
  %r = call ptr @memcpy(ptr  %p, ptr  %q, i64 1)
  ret ptr %r
}

define ptr @tgt_noalias_on_memcpy_unsupported(ptr %p, ptr %q) {
  %r = call ptr @memcpy(ptr noalias %p, ptr noalias %q, i64 1)
  ret ptr %r
}

@x = internal global i64 0

; REASON: the attribute errnomem, which the target adds
define void @src_errnomem_unsupported() {
  store i64 1, ptr @x
  ret void
}

define void @tgt_errnomem_unsupported() memory(errnomem: write) {
  store i64 1, ptr @x
  ret void
}

declare void @k2() memory(inaccessiblemem: readwrite)

; REASON: the attribute memory(target_mem0: readwrite)
define void @src_target_mem_unsupported() {
  call void @k2()
  ret void
}

define void @tgt_target_mem_unsupported() memory(target_mem0: readwrite) {
  call void @k2()
  ret void
}

declare void @g(ptr)
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}

; REASON: metadata that keeps two calls apart
define void @src_scopes_between_calls_unsupported(ptr %p) {
  call void @g(ptr %p)
  call void @g(ptr %p)
  ret void
}

define void @tgt_scopes_between_calls_unsupported(ptr %p) {
  call void @g(ptr %p), !alias.scope !2
  call void @g(ptr %p), !noalias !2
  ret void
}

!3 = !{!"root"}
!4 = !{!"int", !3, i64 0}
!5 = !{!4, !4, i64 0}
!6 = !{!"int", !3, i64 0}
!7 = !{!6, !6, i64 0}

; REASON: the !tbaa type "root", which the target adds
define i32 @src_tbaa_invented_unsupported(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @tgt_tbaa_invented_unsupported(ptr %p) {
  %v = load i32, ptr %p, !tbaa !5
  ret i32 %v
}

declare void @v(ptr, ...)

; REASON: a `musttail` call that passes on `...`
define void @src_musttail_forwards_unsupported(ptr %p, ...) {
  musttail call void (ptr, ...) @v(ptr %p, ...)
  ret void
}

define void @tgt_musttail_forwards_unsupported(ptr %p, ...) {
  call void (ptr, ...) @v(ptr %p)
  ret void
}

; REASON: the attribute for the alignment of a stack slot on one side only
define i8 @src_byval_alignment_unsupported(i8 %x, ptr byval(i8) align 64 %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_byval_alignment_unsupported(i8 %x, ptr byval(i8) align 1 %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

; REASON: call mismatch
define void @src_byval_alignment_at_a_call_refuted(ptr %f, ptr %p) {
  call void %f(ptr byval(i8) align 64 %p)
  ret void
}

define void @tgt_byval_alignment_at_a_call_refuted(ptr %f, ptr %p) {
  call void %f(ptr byval(i8) align 1 %p)
  ret void
}

; REASON: the attribute for the alignment of a stack slot on one side only
define i8 @src_alignstack_unsupported(i8 alignstack(16) %x) {
  ret i8 %x
}

define i8 @tgt_alignstack_unsupported(i8 %x) {
  ret i8 %x
}

declare void @k3() noduplicate

; REASON: a copy of a `noduplicate` call
define void @src_noduplicate_copied_unsupported(i1 noundef %c) {
  call void @k3()
  ret void
}

define void @tgt_noduplicate_copied_unsupported(i1 noundef %c) {
  br i1 %c, label %a, label %b
  a:
  call void @k3()
  ret void
  b:
  call void @k3()
  ret void
}

declare double @floorf(double)

; REASON: a rewrite that may rest on what @floorf does
define double @src_floorf_on_double_unsupported(double %x) {
  %r = call double @floorf(double %x)
  ret double %r
}

define double @tgt_floorf_on_double_unsupported(double %x) {
  %r = call double @llvm.floor.f64(double %x)
  ret double %r
}

declare ptr @k4(i64) allocsize(0)

; REASON: a rewrite that may rest on allocsize at a call
define ptr @src_allocsize_used_unsupported() {
  %r = call ptr @k4(i64 8)
  ret ptr %r
}

define ptr @tgt_allocsize_used_unsupported() {
  %r = call dereferenceable_or_null(8) ptr @k4(i64 8)
  ret ptr %r
}

declare ptr @k5(i64) allockind("alloc") "alloc-family"="k"

define void @src_allocation_dropped_proved() {
  %r = call ptr @k5(i64 8)
  ret void
}

define void @tgt_allocation_dropped_proved() {
  ret void
}

declare i8 @k6(i8) nocreateundeforpoison

; REASON: a rewrite that may rest on nocreateundeforpoison at a call
define i8 @src_freeze_dropped_unsupported(i8 noundef %x) {
  %r = call i8 @k6(i8 %x)
  %f = freeze i8 %r
  ret i8 %f
}

define i8 @tgt_freeze_dropped_unsupported(i8 noundef %x) {
  %r = call i8 @k6(i8 %x)
  ret i8 %r
}

declare void @k7() memory(errnomem: write)

; REASON: a rewrite that may rest on errnomem at a call
define i64 @src_errno_is_apart_unsupported(ptr %p) {
  store i64 1, ptr %p
  call void @k7()
  %v = load i64, ptr %p
  ret i64 %v
}

define i64 @tgt_errno_is_apart_unsupported(ptr %p) {
  store i64 1, ptr %p
  call void @k7()
  ret i64 1
}

declare void @k8(ptr nofree) memory(argmem: readwrite)

; REASON: a rewrite that may rest on nofree at a call
define void @src_nofree_argument_unsupported(ptr nofree dereferenceable(1) %p) {
  call void @k8(ptr %p)
  ret void
}

define void @tgt_nofree_argument_unsupported(ptr nofree dereferenceable(1) %p) {
  call void @k8(ptr %p)
  %v = load i8, ptr %p
  ret void
}
