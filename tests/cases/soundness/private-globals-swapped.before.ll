; The two private globals differ in their initializers.
; EXPECT --endian little: not proved
@a = internal global i8 1
@b = internal global i8 2
define i8 @f() {
  %v = load i8, ptr @a
  ret i8 %v
  }

