; No thread can count on seeing the first of two stores in a row.
; EXPECT --endian little: not refuted
define void @src(ptr %p) {
  store atomic i32 1, ptr %p monotonic, align 4
  store atomic i32 2, ptr %p monotonic, align 4
  ret void
}

define void @tgt(ptr %p) {
  store atomic i32 2, ptr %p monotonic, align 4
  ret void
}
