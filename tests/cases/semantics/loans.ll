; A callee learns nothing of a `captures(none)` argument but the bytes behind it.
; Each pair's name ends in its verdict, which is model-labelled.

@k = constant [2 x i8] c"\01\01"

declare void @look(ptr readonly captures(none))
declare void @write(ptr captures(none))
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

define void @src_constant_lent_to_a_writer_unsupported() {
  %a = alloca [2 x i8], align 1
  store i16 257, ptr %a, align 1
  call void @write(ptr %a)
  ret void
}

define void @tgt_constant_lent_to_a_writer_unsupported() {
  call void @write(ptr @k)
  ret void
}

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
