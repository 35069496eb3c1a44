; The pass knows that @wide does to each lane what @narrow does.
; EXPECT --endian little: not refuted
declare float @narrow(float)

define <1 x float> @f(float %x) {
  %y = call float @narrow(float %x)
  %r = bitcast float %y to <1 x float>
  ret <1 x float> %r
}
