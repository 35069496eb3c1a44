; A release orders the stores to an object that is published later.
; EXPECT --endian little: not proved
@g = global ptr null
declare noalias ptr @malloc(i64)

define void @src() {
  %a = call ptr @malloc(i64 4)
  store i32 42, ptr %a
  fence release
  store atomic ptr %a, ptr @g monotonic, align 8
  ret void
}

define void @tgt() {
  %a = call ptr @malloc(i64 4)
  fence release
  store i32 42, ptr %a
  store atomic ptr %a, ptr @g monotonic, align 8
  ret void
}
