; An access may move into a critical section.
; EXPECT --endian little: not refuted
@p = global i32 0
@f = global i32 0

define i32 @src() {
  %v = load i32, ptr @p
  %a = load atomic i32, ptr @f acquire, align 4
  ret i32 %v
}

define i32 @tgt() {
  %a = load atomic i32, ptr @f acquire, align 4
  %v = load i32, ptr @p
  ret i32 %v
}
