; Without noalias, writable holds only on entry.
; EXPECT --endian little: refuted
declare void @unlock() nofree
define void @src(ptr writable dereferenceable(1) %p) {
  call void @unlock()
  
  ret void
  }
define void @tgt(ptr writable dereferenceable(1) %p) {
  call void @unlock()
  %t = alloca i8
  call void @llvm.memcpy.p0.p0.i64(ptr %t, ptr %p, i64 1, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %t, i64 1, i1 false)
  ret void
  }

