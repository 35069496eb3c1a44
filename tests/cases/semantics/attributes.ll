; Attributes and metadata: what the source may assume, and what the target must justify.
; Each pair's name ends in its verdict, which is model-labelled.

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!1, !1, i64 0}
!7 = distinct !{!7}
!8 = distinct !{!8, !7}
!9 = !{!8}
!10 = !{i8 0, i8 2, i8 4, i8 6}
@g = global ptr null

define i8 @src_noalias_forwards_proved(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_noalias_forwards_proved(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}

; REASON: target has undefined behaviour
define i8 @src_noalias_added_refuted(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_noalias_added_refuted(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %v = load i8, ptr %p
  ret i8 %v
}

; REASON: value mismatch
define i1 @src_noalias_is_not_unequal_refuted(ptr noalias %p, ptr noalias %q) {
  %c = icmp eq ptr %p, %q
  ret i1 %c
}

define i1 @tgt_noalias_is_not_unequal_refuted(ptr noalias %p, ptr noalias %q) {
  ret i1 false
}

define i8 @src_noalias_allows_shared_reads_proved(ptr %p, ptr %q) {
  %w = load i8, ptr %q
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_noalias_allows_shared_reads_proved(ptr noalias %p, ptr %q) {
  %w = load i8, ptr %q
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @src_tbaa_separates_proved(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !4
  store i8 2, ptr %q, !tbaa !5
  %v = load i8, ptr %p, !tbaa !4
  ret i8 %v
}

define i8 @tgt_tbaa_separates_proved(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !4
  store i8 2, ptr %q, !tbaa !5
  ret i8 1
}

; REASON: value mismatch
define i8 @src_tbaa_char_aliases_refuted(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !4
  store i8 2, ptr %q, !tbaa !6
  %v = load i8, ptr %p, !tbaa !4
  ret i8 %v
}

define i8 @tgt_tbaa_char_aliases_refuted(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !4
  store i8 2, ptr %q, !tbaa !6
  ret i8 1
}

; REASON: target has undefined behaviour
define i8 @src_tbaa_added_refuted(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_tbaa_added_refuted(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !4
  store i8 2, ptr %q, !tbaa !5
  %v = load i8, ptr %p, !tbaa !4
  ret i8 %v
}

define i8 @src_scopes_separate_proved(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !9
  store i8 2, ptr %q, !noalias !9
  %v = load i8, ptr %p, !alias.scope !9
  ret i8 %v
}

define i8 @tgt_scopes_separate_proved(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !9
  store i8 2, ptr %q, !noalias !9
  ret i8 1
}

; REASON: value mismatch
define i8 @src_one_scope_aliases_refuted(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !9
  store i8 2, ptr %q, !alias.scope !9
  %v = load i8, ptr %p, !alias.scope !9
  ret i8 %v
}

define i8 @tgt_one_scope_aliases_refuted(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !9
  store i8 2, ptr %q, !alias.scope !9
  ret i8 1
}

; REASON: target has undefined behaviour
define void @src_readonly_added_refuted(ptr %p) {
  store i8 0, ptr %p
  ret void
}

define void @tgt_readonly_added_refuted(ptr readonly %p) {
  store i8 0, ptr %p
  ret void
}

; REASON: target is more poisonous
define i8 @src_writeonly_added_refuted(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_writeonly_added_refuted(ptr writeonly %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @src_writeonly_reads_own_write_proved(ptr %p) {
  store i8 3, ptr %p
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_writeonly_reads_own_write_proved(ptr writeonly %p) {
  store i8 3, ptr %p
  %v = load i8, ptr %p
  ret i8 %v
}

; REASON: target has undefined behaviour
define i8 @src_memory_none_added_refuted(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_memory_none_added_refuted(ptr %p) memory(none) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @src_argmem_added_proved(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_argmem_added_proved(ptr %p) memory(argmem: read) {
  %v = load i8, ptr %p
  ret i8 %v
}

; REASON: target has undefined behaviour
define ptr @src_argmem_on_global_refuted() {
  %v = load ptr, ptr @g
  ret ptr %v
}

define ptr @tgt_argmem_on_global_refuted() memory(argmem: read) {
  %v = load ptr, ptr @g
  ret ptr %v
}

define void @src_initializes_added_proved(ptr %p) {
  store i16 0, ptr %p
  ret void
}

define void @tgt_initializes_added_proved(ptr initializes((0, 2)) %p) {
  store i16 0, ptr %p
  ret void
}

; REASON: memory mismatch
define void @src_initializes_too_much_refuted(ptr dereferenceable(4) %p) {
  store i16 0, ptr %p
  ret void
}

define void @tgt_initializes_too_much_refuted(ptr dereferenceable(4) initializes((0, 3)) %p) {
  store i16 0, ptr %p
  ret void
}

define void @src_dead_store_on_return_proved(ptr dead_on_return %p) {
  store i8 0, ptr %p
  ret void
}

define void @tgt_dead_store_on_return_proved(ptr dead_on_return %p) {
  ret void
}

; REASON: memory mismatch
define void @src_dead_on_return_added_refuted(ptr %p) {
  store i8 0, ptr %p
  ret void
}

define void @tgt_dead_on_return_added_refuted(ptr dead_on_return %p) {
  store i8 0, ptr %p
  ret void
}

; REASON: target has undefined behaviour
define void @src_captures_added_refuted(ptr %p) {
  store ptr %p, ptr @g
  ret void
}

define void @tgt_captures_added_refuted(ptr captures(none) %p) {
  store ptr %p, ptr @g
  ret void
}

define i8 @src_captures_added_proved(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_captures_added_proved(ptr captures(none) %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

; REASON: a `captures` that the target adds to a pointer that is used or passed on
define i64 @src_captures_with_address_unsupported(ptr %p) {
  %a = ptrtoint ptr %p to i64
  ret i64 %a
}

define i64 @tgt_captures_with_address_unsupported(ptr captures(none) %p) {
  %a = ptrtoint ptr %p to i64
  ret i64 %a
}

; REASON: memory mismatch
define void @src_store_needs_writable_refuted(ptr dereferenceable(1) %p) {
  ret void
}

define void @tgt_store_needs_writable_refuted(ptr dereferenceable(1) %p) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 1, i1 false)
  ret void
}

define void @src_writable_allows_store_proved(ptr writable dereferenceable(1) %p) {
  ret void
}

define void @tgt_writable_allows_store_proved(ptr writable dereferenceable(1) %p) {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 1, i1 false)
  ret void
}

define i1 @src_range_gap_proved(ptr %p) {
  %v = load i8, ptr %p, !range !10
  %c = icmp eq i8 %v, 3
  ret i1 %c
}

define i1 @tgt_range_gap_proved(ptr %p) {
  ret i1 false
}

; REASON: value mismatch
define i1 @src_range_member_refuted(ptr %p) {
  %v = load i8, ptr %p, !range !10
  %c = icmp eq i8 %v, 5
  ret i1 %c
}

define i1 @tgt_range_member_refuted(ptr %p) {
  ret i1 false
}

define i8 @src_returned_of_undef_proved(i8 %x) {
  ret i8 %x
}

define i8 @tgt_returned_of_undef_proved(i8 returned %x) {
  ret i8 %x
}

; REASON: the attribute zeroext on one side only
define i8 @src_zeroext_added_unsupported(i8 %x) {
  ret i8 %x
}

define zeroext i8 @tgt_zeroext_added_unsupported(i8 %x) {
  ret i8 %x
}

; REASON: the attribute speculatable, which the target adds
define i8 @src_speculatable_added_unsupported(i8 %x) {
  ret i8 %x
}

define i8 @tgt_speculatable_added_unsupported(i8 %x) speculatable {
  ret i8 %x
}

; REASON: effects mismatch
define i8 @src_volatile_refuted(ptr %p) {
  %v = load volatile i8, ptr %p
  ret i8 %v
}

define i8 @tgt_volatile_refuted(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i4 @src_returned_in_range_proved(i4 range(i4 0, 2) %x) {
  ret i4 %x
}

define i4 @tgt_returned_in_range_proved(i4 returned range(i4 0, 2) %x) {
  ret i4 %x
}
