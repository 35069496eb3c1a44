; Another thread may find the 2, which the first copy takes from the local.
; EXPECT --endian little: not proved
define void @src(ptr %p, i1 noundef %c) {
  %a = alloca i64, align 8
  %n = select i1 %c, i64 4, i64 8
  store atomic i64 1, ptr %a unordered, align 8
  call void @llvm.memcpy.element.unordered.atomic.p0.p0.i64(ptr align 4 %p, ptr align 4 %a, i64 %n, i32 4)
  ret void
}

define void @tgt(ptr %p, i1 noundef %c) {
  %a = alloca i64, align 8
  %n = select i1 %c, i64 4, i64 8
  store atomic i64 2, ptr %a unordered, align 8
  call void @llvm.memcpy.element.unordered.atomic.p0.p0.i64(ptr align 4 %p, ptr align 4 %a, i64 %n, i32 4)
  store atomic i64 1, ptr %a unordered, align 8
  call void @llvm.memcpy.element.unordered.atomic.p0.p0.i64(ptr align 4 %p, ptr align 4 %a, i64 %n, i32 4)
  ret void
}
