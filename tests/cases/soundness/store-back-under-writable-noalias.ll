; A callee that wrote the byte would break noalias.
; EXPECT --endian little: not refuted
declare void @f(ptr captures(none)) nofree nosync
define void @src(ptr noalias writable dereferenceable(1) %p) {
  call void @f(ptr %p)
  
  ret void
  }
define void @tgt(ptr noalias writable dereferenceable(1) %p) {
  call void @f(ptr %p)
  %t = alloca i8
  call void @llvm.memcpy.p0.p0.i64(ptr %t, ptr %p, i64 1, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %t, i64 1, i1 false)
  ret void
  }

