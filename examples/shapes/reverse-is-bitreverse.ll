; Reverses the lanes by reversing the bits, which also reverses those within each lane.
; FOR N = 1..16, M = 1..32

define i${N * M} @src(<${N} x i${M}> %v) {
  %s = shufflevector <${N} x i${M}> %v, <${N} x i${M}> poison, <${N} x i32> <${EACH i = 1..N: i32 ${N - i}}>
  %r = bitcast <${N} x i${M}> %s to i${N * M}
  ret i${N * M} %r
}

define i${N * M} @tgt(<${N} x i${M}> %v) {
  %w = bitcast <${N} x i${M}> %v to i${N * M}
  %r = call i${N * M} @llvm.bitreverse.i${N * M}(i${N * M} %w)
  ret i${N * M} %r
}
