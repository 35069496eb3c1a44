; `fwrite` counts items, under any of its names.
; EXPECT --endian little: not proved
@s = constant [2 x i8] c"ab"
declare i64 @fwrite$UNIX2003(ptr, i64, i64, ptr)

define i64 @src(ptr %f) {
  %r = call i64 @fwrite$UNIX2003(ptr @s, i64 1, i64 2, ptr %f)
  ret i64 %r
}

define i64 @tgt(ptr %f) {
  %r = call i64 @fwrite$UNIX2003(ptr @s, i64 2, i64 1, ptr %f)
  ret i64 %r
}
