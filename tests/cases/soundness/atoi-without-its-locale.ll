; `atoi` reads the locale.
; EXPECT --endian little: unsupported
declare i32 @atoi(ptr)
@s = constant [3 x i8] c"12\00"

define i32 @src() {
  %r = call i32 @atoi(ptr @s)
  ret i32 %r
}

define i32 @tgt() {
  %r = call i32 @atoi(ptr @s) memory(argmem: read)
  ret i32 %r
}
