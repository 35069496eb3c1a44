; With %p equal to %q, the added load meets what the callee writes through the noalias pointer.
; EXPECT --endian little: refuted
declare void @f(ptr) memory(argmem: readwrite)
define void @src(ptr noalias %p, ptr noundef dereferenceable(1) %q) {
  
  call void @f(ptr %p)
  ret void
  }
define void @tgt(ptr noalias %p, ptr noundef dereferenceable(1) %q) {
  %v = load i8, ptr %q
  call void @f(ptr %p)
  ret void
  }

