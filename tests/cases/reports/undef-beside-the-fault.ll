; Lane 0 is undef on both sides, and the fault is in lane 1.
define <2 x i8> @src(i8 noundef %x) {
  %r = insertelement <2 x i8> undef, i8 %x, i32 1
  ret <2 x i8> %r
}

define <2 x i8> @tgt(i8 noundef %x) {
  %y = add i8 %x, 1
  %r = insertelement <2 x i8> undef, i8 %y, i32 1
  ret <2 x i8> %r
}
