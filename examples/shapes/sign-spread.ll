; Spreads the sign of each odd half-lane over its whole lane with one wide shift.
; FOR N = 1..16, M = 1..32

define <${N} x i${2 * M}> @src(<${N} x i${2 * M}> noundef %v) {
  %h = bitcast <${N} x i${2 * M}> %v to <${2 * N} x i${M}>
  %s = ashr <${2 * N} x i${M}> %h, splat (i${M} ${M - 1})
  %d = shufflevector <${2 * N} x i${M}> %s, <${2 * N} x i${M}> poison, <${2 * N} x i32> <${EACH i = 0..2*N-1: i32 ${i | 1}}>
  %r = bitcast <${2 * N} x i${M}> %d to <${N} x i${2 * M}>
  ret <${N} x i${2 * M}> %r
}

define <${N} x i${2 * M}> @tgt(<${N} x i${2 * M}> noundef %v) {
  %r = ashr <${N} x i${2 * M}> %v, splat (i${2 * M} ${2 * M - 1})
  ret <${N} x i${2 * M}> %r
}
