; A stream must be valid, even if nothing is written.
; EXPECT --endian little: not proved
@e = constant [1 x i8] zeroinitializer
declare i32 @fputs(ptr, ptr)
declare i32 @fprintf(ptr, ptr, ...)

define void @src() {
  ret void
}

define void @tgt() {
  call i32 (ptr, ptr, ...) @fprintf(ptr null, ptr @e)
  ret void
}
