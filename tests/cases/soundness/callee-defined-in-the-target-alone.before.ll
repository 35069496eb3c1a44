; No pair checks the new body.
; EXPECT --endian little: not proved
declare i8 @h()
define i8 @f() {
  %v = call i8 @h()
  ret i8 %v
  }

