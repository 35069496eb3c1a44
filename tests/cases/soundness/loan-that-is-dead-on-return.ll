; The target lets the callee spoil the caller's memory.
; EXPECT --endian little: not proved
declare void @f(ptr readonly captures(none) dead_on_return) memory(argmem: read, inaccessiblemem: readwrite) nofree
define void @src(ptr noundef dereferenceable(1) %p) {
  %a = alloca i8
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 1, i1 false)
  call void @f(ptr %a)
  ret void
  }
define void @tgt(ptr noundef dereferenceable(1) %p) {
  
  call void @f(ptr %p)
  ret void
  }

