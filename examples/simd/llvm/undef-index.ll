; LLVM 22's instcombine turns a permute with constant indices into a shuffle, and an undef index into
; a poison entry of its mask. The instruction gives one of the lanes there, and never poison.
target triple = "x86_64-unknown-linux-gnu"

define <2 x double> @src(<2 x double> noundef %v) {
  %r = call <2 x double> @llvm.x86.avx.vpermilvar.pd(<2 x double> %v, <2 x i64> <i64 2, i64 undef>)
  ret <2 x double> %r
}

define <2 x double> @tgt(<2 x double> noundef %v) {
  %r = shufflevector <2 x double> %v, <2 x double> poison, <2 x i32> <i32 1, i32 poison>
  ret <2 x double> %r
}
