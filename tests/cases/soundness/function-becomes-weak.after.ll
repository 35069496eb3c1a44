define weak i8 @f() {
  ret i8 1
}
