@g = internal global i8 2
define i8 @f() {
  %v = load i8, ptr @g
  ret i8 %v
  }

