; The two differ on a string of over 20 characters.
; EXPECT --endian little: refuted
declare i64 @strlen(ptr)

define i64 @src(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  %r = call i64 @llvm.umin.i64(i64 %n, i64 20)
  ret i64 %r
}

define i64 @tgt(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  ret i64 %n
}
