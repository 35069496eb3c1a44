; The callers see another first value.
; EXPECT --endian little: not proved
@g = internal global i8 1
define i8 @f() {
  %v = load i8, ptr @g
  ret i8 %v
  }

