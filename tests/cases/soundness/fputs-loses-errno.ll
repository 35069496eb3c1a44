; `fputs` may set `errno`.
; EXPECT --endian little: not proved
@s = constant [4 x i8] c"12x\00"
declare i32 @fputs(ptr, ptr)

define void @src(ptr %f) {
  %r = call i32 @fputs(ptr @s, ptr %f)
  ret void
}

define void @tgt(ptr %f) {
  %r = call i32 @fputs(ptr @s, ptr %f) memory(argmem: readwrite, inaccessiblemem: readwrite)
  ret void
}
