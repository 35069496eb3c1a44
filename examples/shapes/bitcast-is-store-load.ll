; Casts N lanes of M bits to M lanes of N bits, through memory.
; FOR N = 1..16, M = 1..32

define <${M} x i${N}> @src(<${N} x i${M}> %v) {
  %r = bitcast <${N} x i${M}> %v to <${M} x i${N}>
  ret <${M} x i${N}> %r
}

define <${M} x i${N}> @tgt(<${N} x i${M}> %v) {
  %p = alloca [${(N * M + 7) / 8} x i8]
  store <${N} x i${M}> %v, ptr %p, align 1
  %r = load <${M} x i${N}>, ptr %p, align 1
  ret <${M} x i${N}> %r
}
