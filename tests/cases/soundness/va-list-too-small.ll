; A list needs all of its bytes.
; EXPECT --endian little: not proved
target triple = "x86_64-unknown-linux-gnu"

define i32 @src(i32 %n, ...) {
  %ap = alloca [24 x i8], align 8
  call void @llvm.va_start.p0(ptr %ap)
  %v = va_arg ptr %ap, i32
  call void @llvm.va_end.p0(ptr %ap)
  ret i32 %v
}

define i32 @tgt(i32 %n, ...) {
  %ap = alloca i32, align 4
  call void @llvm.va_start.p0(ptr %ap)
  %v = va_arg ptr %ap, i32
  call void @llvm.va_end.p0(ptr %ap)
  ret i32 %v
}
