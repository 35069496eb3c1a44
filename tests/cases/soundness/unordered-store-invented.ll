; Another thread may find the value of any unordered store.
; EXPECT --endian little: not proved
define void @src(ptr %p) {
  store atomic i32 1, ptr %p unordered, align 4
  ret void
}

define void @tgt(ptr %p) {
  store atomic i32 777, ptr %p unordered, align 4
  store atomic i32 1, ptr %p unordered, align 4
  ret void
}
