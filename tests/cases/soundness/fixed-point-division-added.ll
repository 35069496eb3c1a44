; A fixed-point quotient that does not fit is undefined behaviour.
; EXPECT --endian little: not proved
define i8 @src(i8 noundef %a, i8 noundef %b) {
  ret i8 0
}

define i8 @tgt(i8 noundef %a, i8 noundef %b) {
  %r = call i8 @llvm.sdiv.fix.i8(i8 %a, i8 -1, i32 0)
  ret i8 0
}
