; What one scalar call promises of its result does not hold of a vector call.
; EXPECT --endian little: not proved
declare i32 @f(i32) #0
declare <2 x i32> @vf(<2 x i32>)

define <2 x i32> @src(<2 x i32> noundef %x) {
  %z = call range(i32 0, 1) i32 @f(i32 0)
  %g = call <2 x i32> @vf(<2 x i32> %x)
  ret <2 x i32> %g
}

define <2 x i32> @tgt(<2 x i32> noundef %x) {
  %z = call range(i32 0, 1) i32 @f(i32 0)
  %g = call <2 x i32> @vf(<2 x i32> %x)
  ret <2 x i32> zeroinitializer
}
attributes #0 = { "vector-function-abi-variant"="_ZGV_LLVM_N2v_f(vf)" }
