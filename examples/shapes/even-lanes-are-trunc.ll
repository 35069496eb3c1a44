; Takes the even half-lanes by truncating the whole ones.
; FOR N = 1..16, M = 1..32

define <${N} x i${M}> @src(<${N} x i${2 * M}> %v) {
  %h = bitcast <${N} x i${2 * M}> %v to <${2 * N} x i${M}>
  %r = shufflevector <${2 * N} x i${M}> %h, <${2 * N} x i${M}> poison, <${N} x i32> <${EACH i = 0..N-1: i32 ${2 * i}}>
  ret <${N} x i${M}> %r
}

define <${N} x i${M}> @tgt(<${N} x i${2 * M}> %v) {
  %r = trunc <${N} x i${2 * M}> %v to <${N} x i${M}>
  ret <${N} x i${M}> %r
}
