; `memchr` may be given bytes that are not initialized.
; EXPECT --endian little: refuted
declare ptr @memchr(ptr, i32, i64)

define i32 @src() {
  %a = alloca [8 x i8]
  store i8 1, ptr %a
  %r = call ptr @memchr(ptr %a, i32 7, i64 2)
  ret i32 0
}

define i32 @tgt() {
  ret i32 1
}
