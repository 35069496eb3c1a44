; Another thread may find the 2.
; EXPECT --endian little: not proved
define void @src(ptr noalias %q, ptr noalias %r, ptr %p, i64 %n) {
  call void @llvm.memcpy.element.unordered.atomic.p0.p0.i64(ptr align 4 %p, ptr align 4 %q, i64 %n, i32 4)
  ret void
}

define void @tgt(ptr noalias %q, ptr noalias %r, ptr %p, i64 %n) {
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 4 %p, i8 2, i64 %n, i32 4)
  call void @llvm.memcpy.element.unordered.atomic.p0.p0.i64(ptr align 4 %p, ptr align 4 %q, i64 %n, i32 4)
  ret void
}
