; Another thread may see the first store, and find any value.
; EXPECT --endian little: unsupported
define void @src(ptr %p) {
  store atomic i32 0, ptr %p unordered, align 4
  ret void
}

define void @tgt(ptr %p) {
  store atomic i32 undef, ptr %p unordered, align 4
  store atomic i32 0, ptr %p unordered, align 4
  ret void
}
