; The target may fuse, though only its product has `reassoc`.
; EXPECT --endian little: unsupported
define float @src(float noundef %x, float noundef %y, float noundef %z) {
  %m = fmul reassoc contract float %x, %y
  %s = fadd float %m, %z
  ret float %s
}

define float @tgt(float noundef %x, float noundef %y, float noundef %z) {
  %m = fmul reassoc contract float %x, %y
  %s = fadd contract float %m, %z
  ret float %s
}
