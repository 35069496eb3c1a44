define weak i8 @f() memory(none) {
  ret i8 1
}
