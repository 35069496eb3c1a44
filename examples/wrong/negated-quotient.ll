; -(x / c) is x / -c for most c. The least value is its own negation, and -1 can overflow.

define i8 @src(i8 noundef %x, i8 noundef %c) {
  %quotient = sdiv i8 %x, %c
  %r = sub i8 0, %quotient
  ret i8 %r
}

define i8 @tgt(i8 noundef %x, i8 noundef %c) {
  %negated = sub i8 0, %c
  %r = sdiv i8 %x, %negated
  ret i8 %r
}
