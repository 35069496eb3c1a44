; `fwrite` may be given bytes that are not initialized.
; EXPECT --endian little: not proved
declare i64 @fwrite(ptr, i64, i64, ptr)

define i32 @src(ptr %f, i1 noundef %c) {
  %a = alloca {i8, i32}
  br i1 %c, label %w, label %e
w:
  store {i8, i32} {i8 1, i32 2}, ptr %a
  %n = call i64 @fwrite(ptr %a, i64 8, i64 1, ptr %f)
  ret i32 1
e:
  ret i32 0
}

define i32 @tgt(ptr %f, i1 noundef %c) {
  ret i32 0
}
