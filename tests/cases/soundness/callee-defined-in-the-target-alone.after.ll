define i8 @h() {
  unreachable
  }
define i8 @f() {
  %v = call i8 @h()
  ret i8 %v
  }

