; The target may not write invariant memory, even if it undoes that.
; EXPECT --endian little: not proved
define i32 @src(ptr %p, ptr %q, i32 noundef %x) {
  %v = load i32, ptr %p, !invariant.load !0
  store i32 %x, ptr %q
  ret i32 %v
}

define i32 @tgt(ptr %p, ptr %q, i32 noundef %x) {
  store i32 7, ptr %q
  %v = load i32, ptr %p, !invariant.load !0
  store i32 %x, ptr %q
  ret i32 %v
}
!0 = !{}
