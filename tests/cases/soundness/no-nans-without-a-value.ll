; Only the value "true" turns the attribute on.
; EXPECT --endian little: refuted
define i1 @src(float %x) "no-nans-fp-math" {
  %r = fcmp uno float %x, 0.0
  ret i1 %r
}

define i1 @tgt(float %x) "no-nans-fp-math" {
  ret i1 false
}
