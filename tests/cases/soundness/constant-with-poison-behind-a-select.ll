; That no input is poison does not keep a pointer from a constant that has some.
; EXPECT --endian little --disable-poison-input: refuted

@odd = constant [2 x i8] [i8 1, i8 poison]
@plain = constant [2 x i8] [i8 2, i8 2]

define i8 @src(i1 noundef %c) {
  %table = select i1 %c, ptr @odd, ptr @plain
  %r = load i8, ptr %table
  ret i8 %r
}

define i8 @tgt(i1 noundef %c) {
  %table = select i1 %c, ptr @odd, ptr @plain
  ret i8 2
}
