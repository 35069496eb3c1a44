; `noalias`, scopes and `!tbaa`.
; Each pair's name ends in its verdict, which is model-labelled.

declare void @any(ptr)
declare void @poke(ptr captures(none)) nounwind willreturn memory(argmem: readwrite, inaccessiblemem: readwrite)

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!"pair", !1, i64 0, !1, i64 4}
!6 = !{!"outer", !2, i64 0, !5, i64 4}
!7 = !{!5, !1, i64 0}
!8 = !{!5, !1, i64 4}
!9 = !{!6, !1, i64 8}
!10 = !{!1, !1, i64 0, i64 0}
!11 = !{!1, !1, i64 0, i64 1}
!12 = !{!0, i64 4, !"sized"}
!13 = !{!12, !12, i64 0}
!14 = !{i64 0, i64 1, !3, i64 2, i64 2, !3}
!15 = !{i64 2, i64 9, !3, i64 4, i64 1, !3}
!16 = !{!0, !0, i64 0}
!17 = !{!16, !16, i64 0}

!20 = distinct !{!20}
!21 = distinct !{!21}
!22 = distinct !{!22, !20}
!23 = distinct !{!23, !20}
!24 = distinct !{!24, !21}
!25 = !{!22}
!26 = !{!23}
!27 = !{!22, !23}
!28 = !{!22, !24}

define i8 @src_two_types_proved(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !3
  store i8 2, ptr %q, !tbaa !4
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_two_types_proved(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !3
  store i8 2, ptr %q, !tbaa !4
  %v = load i8, ptr %p
  ret i8 1
}

define i8 @src_two_fields_proved(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !7
  store i8 2, ptr %q, !tbaa !8
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_two_fields_proved(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !7
  store i8 2, ptr %q, !tbaa !8
  %v = load i8, ptr %p
  ret i8 1
}

; REASON: value mismatch
define i8 @src_nested_field_is_the_same_refuted(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !9
  store i8 2, ptr %q, !tbaa !8
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_nested_field_is_the_same_refuted(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !9
  store i8 2, ptr %q, !tbaa !8
  %v = load i8, ptr %p
  ret i8 1
}

define i8 @src_nested_field_is_another_proved(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !9
  store i8 2, ptr %q, !tbaa !7
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_nested_field_is_another_proved(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !9
  store i8 2, ptr %q, !tbaa !7
  %v = load i8, ptr %p
  ret i8 1
}

define i8 @src_tag_that_is_not_constant_proved(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !10
  store i8 2, ptr %q, !tbaa !4
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_tag_that_is_not_constant_proved(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !10
  store i8 2, ptr %q, !tbaa !4
  %v = load i8, ptr %p
  ret i8 1
}

; REASON: this form of !tbaa
define i8 @src_constant_tag_unsupported(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !11
  store i8 2, ptr %q, !tbaa !4
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_constant_tag_unsupported(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !11
  store i8 2, ptr %q, !tbaa !4
  %v = load i8, ptr %p
  ret i8 1
}

; REASON: this form of !tbaa
define i8 @src_type_without_a_name_unsupported(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !17
  store i8 2, ptr %q, !tbaa !4
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_type_without_a_name_unsupported(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !17
  store i8 2, ptr %q, !tbaa !4
  %v = load i8, ptr %p
  ret i8 1
}

define i8 @src_one_scope_proved(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !25
  store i8 2, ptr %q, !noalias !25
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_one_scope_proved(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !25
  store i8 2, ptr %q, !noalias !25
  %v = load i8, ptr %p
  ret i8 1
}

; REASON: value mismatch
define i8 @src_another_scope_refuted(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !25
  store i8 2, ptr %q, !noalias !26
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_another_scope_refuted(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !25
  store i8 2, ptr %q, !noalias !26
  %v = load i8, ptr %p
  ret i8 1
}

; REASON: value mismatch
define i8 @src_half_of_a_domain_refuted(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !27
  store i8 2, ptr %q, !noalias !25
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_half_of_a_domain_refuted(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !27
  store i8 2, ptr %q, !noalias !25
  %v = load i8, ptr %p
  ret i8 1
}

define i8 @src_one_domain_of_two_proved(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !28
  store i8 2, ptr %q, !noalias !25
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_one_domain_of_two_proved(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !28
  store i8 2, ptr %q, !noalias !25
  %v = load i8, ptr %p
  ret i8 1
}

; REASON: value mismatch
define i8 @src_scope_declared_again_refuted(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !25
  call void @llvm.experimental.noalias.scope.decl(metadata !25)
  store i8 2, ptr %q, !noalias !25
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_scope_declared_again_refuted(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !25
  call void @llvm.experimental.noalias.scope.decl(metadata !25)
  store i8 2, ptr %q, !noalias !25
  %v = load i8, ptr %p
  ret i8 1
}

; REASON: value mismatch
define i8 @src_scope_declared_a_third_time_refuted(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !25)
  store i8 1, ptr %p, !alias.scope !25
  call void @llvm.experimental.noalias.scope.decl(metadata !25)
  store i8 2, ptr %q, !noalias !25
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_scope_declared_a_third_time_refuted(ptr %p, ptr %q) {
  call void @llvm.experimental.noalias.scope.decl(metadata !25)
  store i8 1, ptr %p, !alias.scope !25
  call void @llvm.experimental.noalias.scope.decl(metadata !25)
  store i8 2, ptr %q, !noalias !25
  %v = load i8, ptr %p
  ret i8 1
}

; REASON: the metadata !unheard
define i8 @src_unknown_metadata_unsupported(ptr %p) {
  %v = load i8, ptr %p, !unheard !0
  ret i8 %v
}

define i8 @tgt_unknown_metadata_unsupported(ptr %p) {
  %v = load i8, ptr %p, !unheard !0
  ret i8 %v
}

define i8 @src_call_out_of_scope_proved(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !25
  call void @any(ptr %q), !noalias !25
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_call_out_of_scope_proved(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !25
  call void @any(ptr %q), !noalias !25
  %v = load i8, ptr %p
  ret i8 1
}

; REASON: target has undefined behaviour
define void @src_call_put_out_of_scope_refuted(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !25
  call void @any(ptr %q)
  ret void
}

define void @tgt_call_put_out_of_scope_refuted(ptr %p, ptr %q) {
  store i8 1, ptr %p, !alias.scope !25
  call void @any(ptr %q), !noalias !25
  ret void
}

; REASON: !noalias between a call and an access of unknown length
define void @src_call_against_any_length_unsupported(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false), !alias.scope !25
  call void @any(ptr %q), !noalias !25
  ret void
}

define void @tgt_call_against_any_length_unsupported(ptr %p, ptr %q, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false), !alias.scope !25
  call void @any(ptr %q), !noalias !25
  ret void
}

; REASON: value mismatch
define i8 @src_byte_0_of_a_struct_copy_refuted(ptr noalias %p, ptr noalias %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 5, i1 false), !tbaa.struct !14
  %at = getelementptr i8, ptr %p, i64 0
  %v = load i8, ptr %at
  ret i8 %v
}

define i8 @tgt_byte_0_of_a_struct_copy_refuted(ptr noalias %p, ptr noalias %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 5, i1 false), !tbaa.struct !14
  %at = getelementptr i8, ptr %p, i64 0
  %v = load i8, ptr %at
  ret i8 0
}

define i8 @src_byte_1_of_a_struct_copy_proved(ptr noalias %p, ptr noalias %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 5, i1 false), !tbaa.struct !14
  %at = getelementptr i8, ptr %p, i64 1
  %v = load i8, ptr %at
  ret i8 %v
}

define i8 @tgt_byte_1_of_a_struct_copy_proved(ptr noalias %p, ptr noalias %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 5, i1 false), !tbaa.struct !14
  %at = getelementptr i8, ptr %p, i64 1
  %v = load i8, ptr %at
  ret i8 0
}

; REASON: value mismatch
define i8 @src_byte_2_of_a_struct_copy_refuted(ptr noalias %p, ptr noalias %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 5, i1 false), !tbaa.struct !14
  %at = getelementptr i8, ptr %p, i64 2
  %v = load i8, ptr %at
  ret i8 %v
}

define i8 @tgt_byte_2_of_a_struct_copy_refuted(ptr noalias %p, ptr noalias %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 5, i1 false), !tbaa.struct !14
  %at = getelementptr i8, ptr %p, i64 2
  %v = load i8, ptr %at
  ret i8 0
}

; REASON: value mismatch
define i8 @src_byte_3_of_a_struct_copy_refuted(ptr noalias %p, ptr noalias %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 5, i1 false), !tbaa.struct !14
  %at = getelementptr i8, ptr %p, i64 3
  %v = load i8, ptr %at
  ret i8 %v
}

define i8 @tgt_byte_3_of_a_struct_copy_refuted(ptr noalias %p, ptr noalias %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 5, i1 false), !tbaa.struct !14
  %at = getelementptr i8, ptr %p, i64 3
  %v = load i8, ptr %at
  ret i8 0
}

define i8 @src_byte_4_of_a_struct_copy_proved(ptr noalias %p, ptr noalias %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 5, i1 false), !tbaa.struct !14
  %at = getelementptr i8, ptr %p, i64 4
  %v = load i8, ptr %at
  ret i8 %v
}

define i8 @tgt_byte_4_of_a_struct_copy_proved(ptr noalias %p, ptr noalias %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 5, i1 false), !tbaa.struct !14
  %at = getelementptr i8, ptr %p, i64 4
  %v = load i8, ptr %at
  ret i8 0
}

; REASON: value mismatch
define i8 @src_float_over_byte_1_of_int_fields_refuted(ptr %p, ptr noalias %q, i1 noundef %c) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false), !tbaa.struct !15
  br i1 %c, label %clash, label %fine
clash:
  %at = getelementptr i8, ptr %p, i64 1
  %v = load i8, ptr %at, !tbaa !4
  ret i8 1
fine:
  ret i8 0
}

define i8 @tgt_float_over_byte_1_of_int_fields_refuted(ptr %p, ptr noalias %q, i1 noundef %c) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false), !tbaa.struct !15
  br i1 %c, label %clash, label %fine
clash:
  %at = getelementptr i8, ptr %p, i64 1
  %v = load i8, ptr %at, !tbaa !4
  ret i8 0
fine:
  ret i8 0
}

define i8 @src_float_over_byte_2_of_int_fields_proved(ptr %p, ptr noalias %q, i1 noundef %c) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false), !tbaa.struct !15
  br i1 %c, label %clash, label %fine
clash:
  %at = getelementptr i8, ptr %p, i64 2
  %v = load i8, ptr %at, !tbaa !4
  ret i8 1
fine:
  ret i8 0
}

define i8 @tgt_float_over_byte_2_of_int_fields_proved(ptr %p, ptr noalias %q, i1 noundef %c) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false), !tbaa.struct !15
  br i1 %c, label %clash, label %fine
clash:
  %at = getelementptr i8, ptr %p, i64 2
  %v = load i8, ptr %at, !tbaa !4
  ret i8 0
fine:
  ret i8 0
}

define i8 @src_float_over_byte_3_of_int_fields_proved(ptr %p, ptr noalias %q, i1 noundef %c) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false), !tbaa.struct !15
  br i1 %c, label %clash, label %fine
clash:
  %at = getelementptr i8, ptr %p, i64 3
  %v = load i8, ptr %at, !tbaa !4
  ret i8 1
fine:
  ret i8 0
}

define i8 @tgt_float_over_byte_3_of_int_fields_proved(ptr %p, ptr noalias %q, i1 noundef %c) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false), !tbaa.struct !15
  br i1 %c, label %clash, label %fine
clash:
  %at = getelementptr i8, ptr %p, i64 3
  %v = load i8, ptr %at, !tbaa !4
  ret i8 0
fine:
  ret i8 0
}

; REASON: value mismatch
define i8 @src_float_over_byte_4_of_int_fields_refuted(ptr %p, ptr noalias %q, i1 noundef %c) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false), !tbaa.struct !15
  br i1 %c, label %clash, label %fine
clash:
  %at = getelementptr i8, ptr %p, i64 4
  %v = load i8, ptr %at, !tbaa !4
  ret i8 1
fine:
  ret i8 0
}

define i8 @tgt_float_over_byte_4_of_int_fields_refuted(ptr %p, ptr noalias %q, i1 noundef %c) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 false), !tbaa.struct !15
  br i1 %c, label %clash, label %fine
clash:
  %at = getelementptr i8, ptr %p, i64 4
  %v = load i8, ptr %at, !tbaa !4
  ret i8 0
fine:
  ret i8 0
}

define void @src_last_byte_of_a_row_proved(ptr noalias dereferenceable(16) %p, ptr %q) {
  %a0 = getelementptr i8, ptr %p, i64 3
  %v0 = load i16, ptr %a0, align 1
  %a1 = getelementptr i8, ptr %p, i64 5
  %v1 = load i16, ptr %a1, align 1
  %a2 = getelementptr i8, ptr %p, i64 7
  %v2 = load i16, ptr %a2, align 1
  %b = getelementptr i8, ptr %p, i64 8
  store i8 0, ptr %q
  ret void
}

define void @tgt_last_byte_of_a_row_proved(ptr noalias dereferenceable(16) %p, ptr %q) {
  %a0 = getelementptr i8, ptr %p, i64 3
  %v0 = load i16, ptr %a0, align 1
  %a1 = getelementptr i8, ptr %p, i64 5
  %v1 = load i16, ptr %a1, align 1
  %a2 = getelementptr i8, ptr %p, i64 7
  %v2 = load i16, ptr %a2, align 1
  %b = getelementptr i8, ptr %p, i64 8
  store i8 0, ptr %q
  %w = load i8, ptr %b
  ret void
}

; REASON: target has undefined behaviour
define void @src_byte_after_a_row_refuted(ptr noalias dereferenceable(16) %p, ptr %q) {
  %a0 = getelementptr i8, ptr %p, i64 3
  %v0 = load i16, ptr %a0, align 1
  %a1 = getelementptr i8, ptr %p, i64 5
  %v1 = load i16, ptr %a1, align 1
  %a2 = getelementptr i8, ptr %p, i64 7
  %v2 = load i16, ptr %a2, align 1
  %b = getelementptr i8, ptr %p, i64 9
  store i8 0, ptr %q
  ret void
}

define void @tgt_byte_after_a_row_refuted(ptr noalias dereferenceable(16) %p, ptr %q) {
  %a0 = getelementptr i8, ptr %p, i64 3
  %v0 = load i16, ptr %a0, align 1
  %a1 = getelementptr i8, ptr %p, i64 5
  %v1 = load i16, ptr %a1, align 1
  %a2 = getelementptr i8, ptr %p, i64 7
  %v2 = load i16, ptr %a2, align 1
  %b = getelementptr i8, ptr %p, i64 9
  store i8 0, ptr %q
  %w = load i8, ptr %b
  ret void
}

; REASON: target has undefined behaviour
define void @src_gap_in_a_row_refuted(ptr noalias dereferenceable(16) %p, ptr %q) {
  %a0 = getelementptr i8, ptr %p, i64 3
  %v0 = load i16, ptr %a0, align 1
  %a1 = getelementptr i8, ptr %p, i64 6
  %v1 = load i16, ptr %a1, align 1
  %b = getelementptr i8, ptr %p, i64 5
  store i8 0, ptr %q
  ret void
}

define void @tgt_gap_in_a_row_refuted(ptr noalias dereferenceable(16) %p, ptr %q) {
  %a0 = getelementptr i8, ptr %p, i64 3
  %v0 = load i16, ptr %a0, align 1
  %a1 = getelementptr i8, ptr %p, i64 6
  %v1 = load i16, ptr %a1, align 1
  %b = getelementptr i8, ptr %p, i64 5
  store i8 0, ptr %q
  %w = load i8, ptr %b
  ret void
}

; REASON: target has undefined behaviour
define void @src_byte_before_a_row_refuted(ptr noalias dereferenceable(16) %p, ptr %q) {
  %a0 = getelementptr i8, ptr %p, i64 3
  %v0 = load i16, ptr %a0, align 1
  %a1 = getelementptr i8, ptr %p, i64 5
  %v1 = load i16, ptr %a1, align 1
  %b = getelementptr i8, ptr %p, i64 2
  store i8 0, ptr %q
  ret void
}

define void @tgt_byte_before_a_row_refuted(ptr noalias dereferenceable(16) %p, ptr %q) {
  %a0 = getelementptr i8, ptr %p, i64 3
  %v0 = load i16, ptr %a0, align 1
  %a1 = getelementptr i8, ptr %p, i64 5
  %v1 = load i16, ptr %a1, align 1
  %b = getelementptr i8, ptr %p, i64 2
  store i8 0, ptr %q
  %w = load i8, ptr %b
  ret void
}

define void @src_end_of_a_lone_access_proved(ptr noalias dereferenceable(16) %p, ptr %q) {
  %a0 = getelementptr i8, ptr %p, i64 3
  %v0 = load i16, ptr %a0, align 1
  %a1 = getelementptr i8, ptr %p, i64 4
  %v1 = load i16, ptr %a1, align 1
  %b = getelementptr i8, ptr %p, i64 5
  store i8 0, ptr %q
  ret void
}

define void @tgt_end_of_a_lone_access_proved(ptr noalias dereferenceable(16) %p, ptr %q) {
  %a0 = getelementptr i8, ptr %p, i64 3
  %v0 = load i16, ptr %a0, align 1
  %a1 = getelementptr i8, ptr %p, i64 4
  %v1 = load i16, ptr %a1, align 1
  %b = getelementptr i8, ptr %p, i64 5
  store i8 0, ptr %q
  %w = load i8, ptr %b
  ret void
}

; REASON: target has undefined behaviour
define void @src_byte_after_a_short_row_refuted(ptr noalias dereferenceable(16) %p, ptr %q) {
  %a0 = getelementptr i8, ptr %p, i64 4
  %v0 = load i16, ptr %a0, align 1
  %a1 = getelementptr i8, ptr %p, i64 6
  %v1 = load i16, ptr %a1, align 1
  %b = getelementptr i8, ptr %p, i64 8
  store i8 0, ptr %q
  ret void
}

define void @tgt_byte_after_a_short_row_refuted(ptr noalias dereferenceable(16) %p, ptr %q) {
  %a0 = getelementptr i8, ptr %p, i64 4
  %v0 = load i16, ptr %a0, align 1
  %a1 = getelementptr i8, ptr %p, i64 6
  %v1 = load i16, ptr %a1, align 1
  %b = getelementptr i8, ptr %p, i64 8
  store i8 0, ptr %q
  %w = load i8, ptr %b
  ret void
}

define i8 @src_readonly_noalias_survives_a_call_proved(ptr noalias readonly %p) {
  %a = load i8, ptr %p
  call void @any(ptr %p)
  %b = load i8, ptr %p
  ret i8 %b
}

define i8 @tgt_readonly_noalias_survives_a_call_proved(ptr noalias readonly %p) {
  %a = load i8, ptr %p
  call void @any(ptr %p)
  %b = load i8, ptr %p
  ret i8 %a
}

; REASON: value mismatch
define i8 @src_noalias_alone_does_not_survive_refuted(ptr noalias %p) {
  %a = load i8, ptr %p
  call void @any(ptr %p)
  %b = load i8, ptr %p
  ret i8 %b
}

define i8 @tgt_noalias_alone_does_not_survive_refuted(ptr noalias %p) {
  %a = load i8, ptr %p
  call void @any(ptr %p)
  %b = load i8, ptr %p
  ret i8 %a
}

; REASON: memory mismatch
define i8 @src_store_between_two_that_may_alias_refuted(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  store i8 3, ptr %p
  ret i8 0
}

define i8 @tgt_store_between_two_that_may_alias_refuted(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 3, ptr %p
  store i8 2, ptr %q
  ret i8 0
}

define i8 @src_last_store_wins_proved(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  store i8 3, ptr %p
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_last_store_wins_proved(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  store i8 3, ptr %p
  %v = load i8, ptr %p
  ret i8 3
}

define i8 @src_store_in_one_arm_stays_there_proved(ptr %p, i1 noundef %c) {
  store i8 1, ptr %p
  br i1 %c, label %a, label %b
a:
  store i8 2, ptr %p
  br label %j
b:
  br label %j
j:
  %v = load i8, ptr %p
  %w = select i1 %c, i8 2, i8 1
  ret i8 %v
}

define i8 @tgt_store_in_one_arm_stays_there_proved(ptr %p, i1 noundef %c) {
  store i8 1, ptr %p
  br i1 %c, label %a, label %b
a:
  store i8 2, ptr %p
  br label %j
b:
  br label %j
j:
  %v = load i8, ptr %p
  %w = select i1 %c, i8 2, i8 1
  ret i8 %w
}

define i8 @src_store_in_one_arm_past_another_object_proved(ptr noalias %p, ptr %q, i1 noundef %c) {
  store i8 1, ptr %p
  store i8 5, ptr %q
  br i1 %c, label %a, label %b
a:
  store i8 2, ptr %p
  br label %j
b:
  br label %j
j:
  %v = load i8, ptr %p
  %w = select i1 %c, i8 2, i8 1
  ret i8 %v
}

define i8 @tgt_store_in_one_arm_past_another_object_proved(ptr noalias %p, ptr %q, i1 noundef %c) {
  store i8 1, ptr %p
  store i8 5, ptr %q
  br i1 %c, label %a, label %b
a:
  store i8 2, ptr %p
  br label %j
b:
  br label %j
j:
  %v = load i8, ptr %p
  %w = select i1 %c, i8 2, i8 1
  ret i8 %w
}

define i8 @src_store_in_one_arm_below_a_new_one_proved(ptr noalias %p, ptr %q, i1 noundef %c) {
  store i8 1, ptr %p
  br i1 %c, label %a, label %b
a:
  store i8 5, ptr %q
  store i8 2, ptr %p
  br label %j
b:
  br label %j
j:
  %v = load i8, ptr %p
  %w = select i1 %c, i8 2, i8 1
  ret i8 %v
}

define i8 @tgt_store_in_one_arm_below_a_new_one_proved(ptr noalias %p, ptr %q, i1 noundef %c) {
  store i8 1, ptr %p
  br i1 %c, label %a, label %b
a:
  store i8 5, ptr %q
  store i8 2, ptr %p
  br label %j
b:
  br label %j
j:
  %v = load i8, ptr %p
  %w = select i1 %c, i8 2, i8 1
  ret i8 %w
}

; REASON: a pointer to any object (from an integer, or where null is valid) that may be based on a parameter with attributes
define i8 @src_integer_may_be_based_on_noalias_unsupported(ptr noalias %p) {
  %i = ptrtoint ptr %p to i64
  %w = inttoptr i64 %i to ptr
  %v = load i8, ptr %w
  ret i8 %v
}

define i8 @tgt_integer_may_be_based_on_noalias_unsupported(ptr noalias %p) {
  %i = ptrtoint ptr %p to i64
  %w = inttoptr i64 %i to ptr
  %v = load i8, ptr %w
  ret i8 %v
}

; REASON: a pointer to any object (from an integer, or where null is valid) that may be based on a parameter with attributes
define i8 @src_integer_may_be_based_on_writeonly_unsupported(ptr writeonly %p) {
  %i = ptrtoint ptr %p to i64
  %w = inttoptr i64 %i to ptr
  %v = load i8, ptr %w
  ret i8 %v
}

define i8 @tgt_integer_may_be_based_on_writeonly_unsupported(ptr writeonly %p) {
  %i = ptrtoint ptr %p to i64
  %w = inttoptr i64 %i to ptr
  %v = load i8, ptr %w
  ret i8 %v
}

; REASON: a pointer to any object (from an integer, or where null is valid) that may be based on a parameter with attributes
define i8 @src_integer_may_be_based_on_readonly_unsupported(ptr readonly %p) {
  %i = ptrtoint ptr %p to i64
  %w = inttoptr i64 %i to ptr
  %v = load i8, ptr %w
  ret i8 %v
}

define i8 @tgt_integer_may_be_based_on_readonly_unsupported(ptr readonly %p) {
  %i = ptrtoint ptr %p to i64
  %w = inttoptr i64 %i to ptr
  %v = load i8, ptr %w
  ret i8 %v
}

; REASON: a pointer to any object (from an integer, or where null is valid) that may be based on a parameter with attributes
define i8 @src_integer_may_be_argmem_unsupported(ptr %p) memory(argmem: read) {
  %i = ptrtoint ptr %p to i64
  %w = inttoptr i64 %i to ptr
  %v = load i8, ptr %w
  ret i8 %v
}

define i8 @tgt_integer_may_be_argmem_unsupported(ptr %p) memory(argmem: read) {
  %i = ptrtoint ptr %p to i64
  %w = inttoptr i64 %i to ptr
  %v = load i8, ptr %w
  ret i8 %v
}

; REASON: a pointer to any object (from an integer, or where null is valid) that may be based on a parameter with attributes
define i8 @src_integer_may_be_other_memory_unsupported(ptr %p) memory(readwrite, argmem: read) {
  %i = ptrtoint ptr %p to i64
  %w = inttoptr i64 %i to ptr
  %v = load i8, ptr %w
  ret i8 %v
}

define i8 @tgt_integer_may_be_other_memory_unsupported(ptr %p) memory(readwrite, argmem: read) {
  %i = ptrtoint ptr %p to i64
  %w = inttoptr i64 %i to ptr
  %v = load i8, ptr %w
  ret i8 %v
}

define i8 @src_integer_leads_back_proved(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %w = inttoptr i64 %i to ptr
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_integer_leads_back_proved(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %w = inttoptr i64 %i to ptr
  %v = load i8, ptr %w
  ret i8 %v
}
