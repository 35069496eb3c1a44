; A vector library's `log2` is no variant of `log`.
; EXPECT --endian little: not proved
declare double @log(double) memory(none) nounwind willreturn
declare double @log2(double) memory(none) nounwind willreturn
declare <2 x double> @_ZGVnN2v_log2(<2 x double>)

define double @src(double %x) {
  %r = call double @log(double %x)
  ret double %r
}

define double @tgt(double %x) {
  %r = call double @log(double %x) "vector-function-abi-variant"="_ZGV_LLVM_N2v_log(_ZGVnN2v_log2)"
  ret double %r
}
