; An access may move into a critical section.
; EXPECT --endian little: not refuted
@p = global i32 0
@f = global i32 0

define void @src() {
  store atomic i32 1, ptr @f release, align 4
  store i32 1, ptr @p
  ret void
}

define void @tgt() {
  store i32 1, ptr @p
  store atomic i32 1, ptr @f release, align 4
  ret void
}
