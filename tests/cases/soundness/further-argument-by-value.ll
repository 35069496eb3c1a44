; `%s` takes a pointer, and not a copy on the stack.
; EXPECT --endian little: unsupported
declare i32 @printf(ptr, ...)
@s = constant [3 x i8] c"12\00"
@fs = constant [3 x i8] c"%s\00"

define void @src(i32 noundef %x, ptr noundef %p) {
  %r = call i32 (ptr, ...) @printf(ptr @fs, ptr @s)
  ret void
}

define void @tgt(i32 noundef %x, ptr noundef %p) {
  %r = call i32 (ptr, ...) @printf(ptr @fs, ptr byval([3 x i8]) @s)
  ret void
}
