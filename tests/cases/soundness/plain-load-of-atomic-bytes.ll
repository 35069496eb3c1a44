; A plain load races with the atomic stores of other threads.
; EXPECT --endian little: not proved
define i32 @src(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  ret i32 1
}

define i32 @tgt(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  %v = load i32, ptr %p
  ret i32 %v
}
