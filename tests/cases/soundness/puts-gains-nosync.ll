; `puts` locks its stream.
; EXPECT --endian little: not proved
@s = constant [4 x i8] c"12x\00"
declare i32 @puts(ptr)

define void @src() {
  %r = call i32 @puts(ptr @s)
  ret void
}

define void @tgt() {
  %r = call i32 @puts(ptr @s) nosync
  ret void
}
