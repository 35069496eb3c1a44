; `strlen` takes a pointer, and not a copy on the stack.
; EXPECT --endian little: unsupported
declare i64 @strlen(ptr)
@s = constant [3 x i8] c"12\00"

define i64 @src() {
  %r = call i64 @strlen(ptr @s)
  ret i64 %r
}

define i64 @tgt() {
  %r = call i64 @strlen(ptr byval([3 x i8]) @s)
  ret i64 %r
}
