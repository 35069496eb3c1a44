declare <1 x float> @wide(<1 x float>)

define <1 x float> @f(float %x) {
  %v = bitcast float %x to <1 x float>
  %r = call <1 x float> @wide(<1 x float> %v)
  ret <1 x float> %r
}
