; Another thread may not find half of an unordered store.
; EXPECT --endian little: not proved
define void @src(ptr %p, ptr %q) {
  store atomic i16 0, ptr %q unordered, align 2
  store atomic i32 -1, ptr %p unordered, align 4
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  store atomic i16 0, ptr %q unordered, align 2
  store atomic i16 -1, ptr %p unordered, align 2
  %h = getelementptr i8, ptr %p, i64 2
  store atomic i16 -1, ptr %h unordered, align 2
  ret void
}
