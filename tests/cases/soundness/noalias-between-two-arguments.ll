; The callee may write one byte through both of its arguments.
; EXPECT --endian little: refuted
declare void @f(ptr, ptr)
define void @src(ptr noalias noundef dereferenceable(1) %p, ptr noundef dereferenceable(1) %q) {
  %c = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %c)
  call void @f(ptr %p, ptr %p)
  ret void
  }
define void @tgt(ptr noalias noundef dereferenceable(1) %p, ptr noundef dereferenceable(1) %q) {
  %c = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %c)
  call void @f(ptr %p, ptr %q)
  ret void
  }

