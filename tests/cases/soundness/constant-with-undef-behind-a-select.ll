; An undef byte of a constant is undef through any pointer.
; EXPECT --endian little: refuted

@odd = constant [2 x i8] [i8 1, i8 undef]
@plain = constant [2 x i8] [i8 2, i8 2]

define i8 @src(i1 noundef %c) {
  %table = select i1 %c, ptr @odd, ptr @plain
  %at = getelementptr i8, ptr %table, i64 1
  %x = load i8, ptr %at
  %r = mul i8 %x, 2
  ret i8 %r
}

define i8 @tgt(i1 noundef %c) {
  %table = select i1 %c, ptr @odd, ptr @plain
  %at = getelementptr i8, ptr %table, i64 1
  %x = load i8, ptr %at
  %r = add i8 %x, %x
  ret i8 %r
}
