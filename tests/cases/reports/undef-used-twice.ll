; The two uses of %a take different values.
define i1 @src(i8 %x) {
  ret i1 false
}

define i1 @tgt(i8 %x) {
  %a = and i8 undef, 1
  %b = trunc i8 %a to i1
  %c = trunc i8 %a to i1
  %r = xor i1 %b, %c
  ret i1 %r
}
