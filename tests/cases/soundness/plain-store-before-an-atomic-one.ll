; A plain store races with the atomic loads of other threads.
; EXPECT --endian little: not proved
define void @src(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  ret void
}

define void @tgt(ptr %p) {
  store i32 777, ptr %p
  store atomic i32 1, ptr %p monotonic, align 4
  ret void
}
