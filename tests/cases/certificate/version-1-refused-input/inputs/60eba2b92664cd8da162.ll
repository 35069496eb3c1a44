define i8 @src(ptr readonly writeonly %p, i8 %x) {
  %r = mul i8 %x, 2
  ret i8 %r
}
define i8 @tgt(ptr readonly writeonly %p, i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}
