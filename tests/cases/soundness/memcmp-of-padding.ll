; `memcmp` may be given bytes that are not initialized.
; EXPECT --endian little: refuted
declare i32 @memcmp(ptr, ptr, i64)

define i32 @src(i1 noundef %c) {
  %a = alloca [8 x i8]
  %b = alloca [8 x i8]
  store i8 1, ptr %a
  store i8 1, ptr %b
  %n = select i1 %c, i64 1, i64 2
  %r = call i32 @memcmp(ptr %a, ptr %b, i64 %n)
  %z = zext i1 %c to i32
  ret i32 %z
}

define i32 @tgt(i1 noundef %c) {
  ret i32 1
}
