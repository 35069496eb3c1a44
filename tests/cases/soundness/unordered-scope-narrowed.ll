; An atomic access keeps its scope.
; EXPECT --endian little: not proved
define void @src(ptr %p) {
  store atomic i32 1, ptr %p unordered, align 4
  ret void
}

define void @tgt(ptr %p) {
  store atomic i32 1, ptr %p syncscope("singlethread") unordered, align 4
  ret void
}
