; A later callee may write through the kept pointer, which is readonly in the target alone.
; EXPECT --endian little: not proved
declare void @keep(ptr readonly)
declare void @f()
define void @src(ptr readonly noundef dereferenceable(1) %p, ptr noundef dereferenceable(1) %q) {
  %c = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %c)
  call void @keep(ptr %q)
  call void @f()
  ret void
  }
define void @tgt(ptr readonly noundef dereferenceable(1) %p, ptr noundef dereferenceable(1) %q) {
  %c = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %c)
  call void @keep(ptr %p)
  call void @f()
  ret void
  }

