; `%c` takes an `int`. A wider argument moves those after it.
; EXPECT --endian little: unsupported
declare i32 @printf(ptr, ...)
@cc = constant [5 x i8] c"%c%c\00"

define void @src(i32 noundef %x, ptr noundef %p) {
  %r = call i32 (ptr, ...) @printf(ptr @cc, i32 65, i32 66)
  ret void
}

define void @tgt(i32 noundef %x, ptr noundef %p) {
  %r = call i32 (ptr, ...) @printf(ptr @cc, i128 65, i32 66)
  ret void
}
