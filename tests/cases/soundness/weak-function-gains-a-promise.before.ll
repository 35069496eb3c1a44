; The body keeps the promise, but the one that the linker picks may not.
; EXPECT --endian little: not proved

define weak i8 @f() {
  ret i8 1
}
