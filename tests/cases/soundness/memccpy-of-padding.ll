; `memccpy` may be given bytes that are not initialized.
; EXPECT --endian little: refuted
declare ptr @memccpy(ptr, ptr, i32, i64)

define i32 @src(ptr %p) {
  %a = alloca [8 x i8]
  store i8 1, ptr %a
  %r = call ptr @memccpy(ptr %p, ptr %a, i32 7, i64 2)
  ret i32 0
}

define i32 @tgt(ptr %p) {
  ret i32 1
}
