; Adding 0.0 changes one value: -0.0 becomes 0.0. Adding -0.0 changes none.

define float @src(float noundef %x) {
  %r = fadd float %x, 0.0
  ret float %r
}

define float @tgt(float noundef %x) {
  ret float %x
}
