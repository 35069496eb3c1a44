; The target may fuse, though only its sum has `reassoc`.
; EXPECT --endian little: unsupported
define float @src(float noundef %x, float noundef %y, float noundef %z) {
  %m = fmul float %x, %y
  %s = fadd reassoc contract float %m, %z
  ret float %s
}

define float @tgt(float noundef %x, float noundef %y, float noundef %z) {
  %m = fmul contract float %x, %y
  %s = fadd reassoc contract float %m, %z
  ret float %s
}
