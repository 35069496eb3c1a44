; @x and @y are different globals, though each is like @a.
; EXPECT --endian little: not proved
@a = internal global i8 0, align 1
@b = internal global i8 0, align 8
define i8 @f() {
  store i8 1, ptr @a
  %v = load i8, ptr @a
  ret i8 %v
  }

