; The store no longer goes through the noalias pointer, and the callee does.
; EXPECT --endian little: refuted
declare void @f(ptr)
define void @src(ptr noalias noundef dereferenceable(1) %p, ptr noundef dereferenceable(1) %q) {
  %c = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %c)
  store i8 1, ptr %p
  call void @f(ptr %p)
  ret void
  }
define void @tgt(ptr noalias noundef dereferenceable(1) %p, ptr noundef dereferenceable(1) %q) {
  %c = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %c)
  store i8 1, ptr %q
  call void @f(ptr %p)
  ret void
  }

