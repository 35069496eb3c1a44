; Poison may be the least number, which overflows when divided by -1.
; EXPECT --endian little: refuted
define i8 @src() {
  ret i8 0
}

define i8 @tgt() {
  %r = call i8 @llvm.sdiv.fix.i8(i8 poison, i8 -1, i32 0)
  ret i8 0
}
