; The sum may not fuse with another product that has the same rounded value.
; EXPECT --endian little: not proved
define float @src() {
  %p = fmul contract float 0x3FF0020000000000, 1.0
  %q = fmul contract float 0x3FF0010000000000, 0x3FF0010000000000
  %s = fadd contract float %p, -1.0
  ret float %s
}

define float @tgt() {
  ret float 0x3F40008000000000
}
