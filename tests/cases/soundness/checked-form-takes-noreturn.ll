; What is declared of `sprintf` does not bind its checked form.
; EXPECT --endian little: not proved
@s = constant [3 x i8] c"ab\00"
declare i32 @__sprintf_chk(ptr, i32, i64, ptr, ...)
declare i32 @sprintf(ptr, ptr, ...) noreturn

define i32 @src(ptr %p) {
  %r = call i32 (ptr, i32, i64, ptr, ...) @__sprintf_chk(ptr %p, i32 0, i64 -1, ptr @s)
  ret i32 %r
}

define i32 @tgt(ptr %p) {
  ret i32 7
}
