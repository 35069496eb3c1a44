; The target may not write invariant memory, even if it undoes that.
; EXPECT --endian little: not proved
define i32 @src(ptr %p) {
  store i32 1, ptr %p
  %i = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)
  call void @llvm.invariant.end.p0(ptr %i, i64 4, ptr %p)
  store i32 1, ptr %p
  ret i32 2
}

define i32 @tgt(ptr %p) {
  store i32 1, ptr %p
  %i = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)
  store i32 2, ptr %p
  %v = load i32, ptr %p
  store i32 1, ptr %p
  call void @llvm.invariant.end.p0(ptr %i, i64 4, ptr %p)
  ret i32 %v
}
