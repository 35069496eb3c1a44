@a = private unnamed_addr constant i8 1
@b = private unnamed_addr constant i8 1
define i1 @f() {
  %c = icmp eq ptr @a, @b
  ret i1 %c
  }

