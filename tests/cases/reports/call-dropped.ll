; The traces show the call that the target lacks.
declare void @note(i8, ptr)
@g = global i8 0

define void @src() {
  call void @note(i8 1, ptr @g)
  call void @note(i8 2, ptr null)
  ret void
}

define void @tgt() {
  call void @note(i8 1, ptr @g)
  ret void
}
