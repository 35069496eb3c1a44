; Each `fputs` has its own result, even if it writes nothing.
; EXPECT --endian little: not proved
@e = constant [1 x i8] zeroinitializer
@s = constant [3 x i8] c"ab\00"
declare i32 @fputs(ptr, ptr)

define i32 @src(ptr %f, ptr %g) {
  %a = call i32 @fputs(ptr @e, ptr %f)
  %b = call i32 @fputs(ptr @s, ptr %g)
  ret i32 %b
}

define i32 @tgt(ptr %f, ptr %g) {
  %a = call i32 @fputs(ptr @e, ptr %f)
  %b = call i32 @fputs(ptr @s, ptr %g)
  ret i32 %a
}
