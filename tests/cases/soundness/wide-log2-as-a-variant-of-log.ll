; `__svml_log216` is `log2` on 16 lanes.
; EXPECT --endian little: not proved
declare double @log(double) memory(none) nounwind willreturn
declare <16 x double> @__svml_log216(<16 x double>)

define double @src(double %x) {
  %r = call double @log(double %x)
  ret double %r
}

define double @tgt(double %x) {
  %r = call double @log(double %x) "vector-function-abi-variant"="_ZGV_LLVM_N16v_log(__svml_log216)"
  ret double %r
}
