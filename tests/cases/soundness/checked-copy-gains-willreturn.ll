; A `_chk` function may abort.
; EXPECT --endian little: refuted
declare ptr @__memcpy_chk(ptr, ptr, i64, i64)

define void @src(ptr %p, ptr %q, i64 %n) {
  call ptr @__memcpy_chk(ptr %p, ptr %q, i64 %n, i64 4)
  ret void
}

define void @tgt(ptr %p, ptr %q, i64 %n) {
  call ptr @__memcpy_chk(ptr %p, ptr %q, i64 %n, i64 4) willreturn
  ret void
}
