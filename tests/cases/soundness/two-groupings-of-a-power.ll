; The two products differ at 1.3.
; EXPECT --endian little: not proved
define i1 @src(float noundef %x) {
  %a = fmul reassoc float %x, %x
  %b = fmul reassoc float %a, %a
  %r = fcmp ueq float %b, %b
  ret i1 %r
}

define i1 @tgt(float noundef %x) {
  %a = fmul reassoc float %x, %x
  %b = fmul reassoc float %a, %a
  %c = fmul reassoc float %a, %x
  %d = fmul reassoc float %c, %x
  %r = fcmp ueq float %b, %d
  ret i1 %r
}
