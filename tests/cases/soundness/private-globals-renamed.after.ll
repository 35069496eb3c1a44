@x = internal global i8 2
@y = internal global i8 1
define i8 @f() {
  %v = load i8, ptr @y
  ret i8 %v
  }

