; Tests whether any lane has a bit set by comparing the whole vector with zero.
; FOR N = 1..16, M = 1..32

define i1 @src(<${N} x i${M}> %v) {
  %any0 = extractelement <${N} x i${M}> %v, i32 0
; EACH i = 1..N-1
  %lane${i} = extractelement <${N} x i${M}> %v, i32 ${i}
  %any${i} = or i${M} %any${i - 1}, %lane${i}
; END
  %r = icmp ne i${M} %any${N - 1}, 0
  ret i1 %r
}

define i1 @tgt(<${N} x i${M}> %v) {
  %w = bitcast <${N} x i${M}> %v to i${N * M}
  %r = icmp ne i${N * M} %w, 0
  ret i1 %r
}
