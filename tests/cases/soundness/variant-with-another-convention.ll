; A vector variant must be called as it is declared.
; EXPECT --endian little: not proved
declare i32 @f(i32) #0
declare <2 x i32> @vf(<2 x i32>)

define <2 x i32> @src(<2 x i32> %x) {
  %a = extractelement <2 x i32> %x, i32 0
  %b = extractelement <2 x i32> %x, i32 1
  %c = call i32 @f(i32 %a)
  %d = call i32 @f(i32 %b)
  %e = insertelement <2 x i32> poison, i32 %c, i32 0
  %g = insertelement <2 x i32> %e, i32 %d, i32 1
  ret <2 x i32> %g
}

define <2 x i32> @tgt(<2 x i32> %x) {
  %g = call fastcc <2 x i32> @vf(<2 x i32> %x)
  ret <2 x i32> %g
}
attributes #0 = { "vector-function-abi-variant"="_ZGV_LLVM_N2v_f(vf)" }
