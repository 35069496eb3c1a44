@y = internal global i8 0, align 8
@x = internal global i8 0, align 4
define i8 @f() {
  store i8 1, ptr @x
  %v = load i8, ptr @y
  ret i8 %v
  }

