; A wide exponent keeps its parity.
; EXPECT --endian little: not proved
define i1 @src() {
  %r = call double @llvm.powi.f64.i64(double -1.0, i64 9007199254740993)
  %c = fcmp olt double %r, 0.0
  ret i1 %c
}

define i1 @tgt() {
  ret i1 false
}
