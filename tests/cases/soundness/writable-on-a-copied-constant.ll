; writable is a store, and the object is constant.
; EXPECT --endian little: not proved
@c = constant i32 0
define void @src(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr  @c, i64 4, i1 false)
  ret void
  }
define void @tgt(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr writable dereferenceable(4) @c, i64 4, i1 false)
  ret void
  }

