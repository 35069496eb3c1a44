; What one scalar call promises of its argument does not hold of a vector call.
; EXPECT --endian little: not proved
declare i32 @f(i32) #0
declare <2 x i32> @vf(<2 x i32>)

define i32 @src(<2 x i32> noundef %x) {
  %z = call i32 @f(i32 noundef range(i32 0, 1) 0)
  %g = call <2 x i32> @vf(<2 x i32> %x)
  %e = extractelement <2 x i32> %x, i32 0
  ret i32 %e
}

define i32 @tgt(<2 x i32> noundef %x) {
  %z = call i32 @f(i32 noundef range(i32 0, 1) 0)
  %g = call <2 x i32> @vf(<2 x i32> %x)
  ret i32 0
}
attributes #0 = { "vector-function-abi-variant"="_ZGV_LLVM_N2v_f(vf)" }
