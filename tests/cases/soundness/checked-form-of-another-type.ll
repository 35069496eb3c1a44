; A `vsprintf` of another type is not that of the library.
; EXPECT --endian little: not proved
declare i32 @__vsprintf_chk(ptr, i32, i64, ptr, ptr)
declare i32 @vsprintf(i32)

define i32 @src(ptr %p, ptr %f, ptr %a) {
  %r = call i32 @__vsprintf_chk(ptr %p, i32 0, i64 -1, ptr %f, ptr %a)
  ret i32 %r
}

define i32 @tgt(ptr %p, ptr %f, ptr %a) {
  %r = call i32 @vsprintf(ptr %p, ptr %f, ptr %a)
  ret i32 %r
}
