; The linker may now put another body in its place.
; EXPECT --endian little: not proved

define i8 @f() {
  ret i8 1
}
