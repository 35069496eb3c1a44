; Reads the last lane with a shift, as if lane 0 were always the least significant.
; FOR N = 1..16, M = 1..32

define i${M} @src(<${N} x i${M}> noundef %v) {
  %r = extractelement <${N} x i${M}> %v, i32 ${N - 1}
  ret i${M} %r
}

define i${M} @tgt(<${N} x i${M}> noundef %v) {
  %w = bitcast <${N} x i${M}> %v to i${N * M}
  %s = lshr i${N * M} %w, ${(N - 1) * M}
  %l = bitcast i${N * M} %s to <${N} x i${M}>
  %r = extractelement <${N} x i${M}> %l, i32 ${BIG ? N - 1 : 0}
  ret i${M} %r
}
