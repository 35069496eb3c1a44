; `strtol` stores a pointer into its string.
; EXPECT --endian little: not proved
@s = constant [4 x i8] c"12x\00"
declare i64 @strtol(ptr, ptr, i32)

define i64 @src(ptr %e) {
  %r = call i64 @strtol(ptr @s, ptr %e, i32 10)
  ret i64 %r
}

define i64 @tgt(ptr %e) {
  %r = call i64 @strtol(ptr captures(none) @s, ptr %e, i32 10)
  ret i64 %r
}
