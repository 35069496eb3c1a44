; A callee learns nothing of a `captures(none)` argument but the bytes behind it.
; Each pair's name ends in its verdict, which is model-labelled.

@k = constant [2 x i8] c"\01\01"

declare void @look(ptr readonly captures(none))
declare void @change(ptr captures(none))
declare void @keep(ptr readonly)

define void @src_constant_lent_for_its_copy_proved() {
  %a = alloca [2 x i8], align 1
  store i16 257, ptr %a, align 1
  call void @look(ptr %a)
  ret void
}

define void @tgt_constant_lent_for_its_copy_proved() {
  call void @look(ptr @k)
  ret void
}

; REASON: call mismatch
define void @src_constant_lent_for_other_bytes_refuted() {
  %a = alloca [2 x i8], align 1
  store i16 1028, ptr %a, align 1
  call void @look(ptr %a)
  ret void
}

define void @tgt_constant_lent_for_other_bytes_refuted() {
  call void @look(ptr @k)
  ret void
}

; REASON: a local that a callee borrows on one side, where it borrows other memory on the other
define void @src_constant_lent_to_a_writer_unsupported() {
  %a = alloca [2 x i8], align 1
  store i16 257, ptr %a, align 1
  call void @change(ptr %a)
  ret void
}

define void @tgt_constant_lent_to_a_writer_unsupported() {
  call void @change(ptr @k)
  ret void
}

; REASON: a local that a callee borrows on one side, where it borrows other memory on the other
define void @src_constant_lent_with_less_alignment_unsupported() {
  %a = alloca [2 x i8], align 8
  store i16 257, ptr %a, align 1
  call void @look(ptr %a)
  ret void
}

define void @tgt_constant_lent_with_less_alignment_unsupported() {
  call void @look(ptr @k)
  ret void
}

; REASON: call mismatch
define void @src_constant_given_to_a_keeper_refuted() {
  %a = alloca [2 x i8], align 1
  store i16 257, ptr %a, align 1
  call void @keep(ptr %a)
  ret void
}

define void @tgt_constant_given_to_a_keeper_refuted() {
  call void @keep(ptr @k)
  ret void
}

; REASON: a local that a callee borrows on one side, where it borrows other memory on the other
define void @src_result_written_in_place_unsupported(ptr noalias writable dereferenceable(1) %p) {
  %a = alloca i8
  call void @change(ptr %a) nounwind
  %v = load i8, ptr %a
  store i8 %v, ptr %p
  ret void
}

define void @tgt_result_written_in_place_unsupported(ptr noalias writable dereferenceable(1) %p) {
  call void @change(ptr %p) nounwind
  ret void
}
