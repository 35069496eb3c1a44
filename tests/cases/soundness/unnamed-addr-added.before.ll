; Only in the target may the two constants be merged.
; EXPECT --endian little: not proved
@a = private  constant i8 1
@b = private  constant i8 1
define i1 @f() {
  %c = icmp eq ptr @a, @b
  ret i1 %c
  }

