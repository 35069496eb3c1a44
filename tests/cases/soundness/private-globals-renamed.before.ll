; Each private global is paired by its initializer.
; EXPECT --endian little: proved
@a = internal global i8 1
@b = internal global i8 2
define i8 @f() {
  %v = load i8, ptr @a
  ret i8 %v
  }

