; The callee may write @g while it reads %p.
; EXPECT --endian little: not proved
@g = global i8 0
declare i8 @f(ptr readonly captures(none))
define i8 @src(ptr noalias noundef dereferenceable(1) %p) {
  %c = icmp eq ptr %p, @g
  call void @llvm.assume(i1 %c)
  %a = alloca i8
  %v = load i8, ptr @g
  store i8 %v, ptr %a
  %r = call i8 @f(ptr %a)
  ret i8 %r
  }
define i8 @tgt(ptr noalias noundef dereferenceable(1) %p) {
  %c = icmp eq ptr %p, @g
  call void @llvm.assume(i1 %c)
  
  %r = call i8 @f(ptr %p)
  ret i8 %r
  }

