; `puts` locks its stream.
; EXPECT --endian little: not proved
declare i32 @puts(ptr)
@s = constant [3 x i8] c"12\00"

define void @src(i32 noundef %x, ptr noundef %p) {
  %r = call i32 @puts(ptr @s)
  ret void
}

define void @tgt(i32 noundef %x, ptr noundef %p) nosync {
  %r = call i32 @puts(ptr @s)
  ret void
}
