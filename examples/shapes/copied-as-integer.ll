; Copies a stored vector as the integer of its store size. One bit of padding poisons that.
; FOR N = 1..16, M = 1..32

define <${N} x i${M}> @src(<${N} x i${M}> noundef %v) {
  ret <${N} x i${M}> %v
}

define <${N} x i${M}> @tgt(<${N} x i${M}> noundef %v) {
  %p = alloca [${(N * M + 7) / 8} x i8]
  %q = alloca [${(N * M + 7) / 8} x i8]
  store <${N} x i${M}> %v, ptr %p, align 1
  %w = load i${(N * M + 7) / 8 * 8}, ptr %p, align 1
  store i${(N * M + 7) / 8 * 8} %w, ptr %q, align 1
  %r = load <${N} x i${M}>, ptr %q, align 1
  ret <${N} x i${M}> %r
}
