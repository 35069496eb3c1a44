; A flag of an unrelated operation allows none on a product.
; EXPECT --endian little: not proved
define float @src(float noundef nofpclass(nan inf) %x, float noundef nofpclass(nan inf) %y, float noundef nofpclass(nan inf) %z) {
  %d = fadd ninf float %x, %z
  %t = fmul reassoc float %x, %y
  %r = fmul reassoc float %t, %z
  ret float %r
}

define float @tgt(float noundef nofpclass(nan inf) %x, float noundef nofpclass(nan inf) %y, float noundef nofpclass(nan inf) %z) {
  %t = fmul reassoc ninf float %x, %y
  %r = fmul reassoc float %t, %z
  ret float %r
}
