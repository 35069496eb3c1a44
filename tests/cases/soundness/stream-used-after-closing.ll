; Even an empty `fputs` needs an open stream.
; EXPECT --endian little: unsupported
@e = constant [1 x i8] zeroinitializer
declare i32 @fputs(ptr, ptr)
declare i32 @fclose(ptr)

define void @src(i32 noundef %x, ptr noundef %p) {
  %r = call i32 @fputs(ptr @e, ptr %p)
  %c = call i32 @fclose(ptr %p)
  ret void
}

define void @tgt(i32 noundef %x, ptr noundef %p) {
  %c = call i32 @fclose(ptr %p)
  %r = call i32 @fputs(ptr @e, ptr %p)
  ret void
}
