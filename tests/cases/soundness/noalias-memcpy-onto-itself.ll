; The two pointers of the second copy are equal.
; EXPECT --endian little: not proved
define void @src(ptr %p, ptr %q, ptr dereferenceable(4) writable noundef %r) {
  call void @llvm.memcpy.p0.p0.i64(ptr noalias %p, ptr %q, i64 4, i1 false)
  
  ret void
  }
define void @tgt(ptr %p, ptr %q, ptr dereferenceable(4) writable noundef %r) {
  call void @llvm.memcpy.p0.p0.i64(ptr noalias %p, ptr %q, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr noalias %r, ptr %r, i64 4, i1 false)
  ret void
  }

