; A sum may be regrouped, but its `nsw` may not stay: the new inner sum can overflow.

define i8 @src(i8 noundef %a, i8 noundef %b, i8 noundef %c) {
  %inner = add nsw i8 %a, %b
  %r = add nsw i8 %inner, %c
  ret i8 %r
}

define i8 @tgt(i8 noundef %a, i8 noundef %b, i8 noundef %c) {
  %inner = add nsw i8 %b, %c
  %r = add nsw i8 %a, %inner
  ret i8 %r
}
