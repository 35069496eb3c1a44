; Loads only the bytes that hold lane 0, and takes the lane from their low end.
; FOR N = 1..16, M = 1..32

define i${M} @src(<${N} x i${M}> noundef %v) {
  %r = extractelement <${N} x i${M}> %v, i32 0
  ret i${M} %r
}

define i${M} @tgt(<${N} x i${M}> noundef %v) {
  %p = alloca <${8 * N} x i${M}>
  %wide = shufflevector <${N} x i${M}> %v, <${N} x i${M}> zeroinitializer, <${8 * N} x i32> <${EACH i = 0..8*N-1: i32 ${min(i, N)}}>
  store <${8 * N} x i${M}> %wide, ptr %p, align 1
  %bytes = load i${(M + 7) / 8 * 8}, ptr %p, align 1
; IF M % 8 != 0
  %r = trunc i${(M + 7) / 8 * 8} %bytes to i${M}
; ELSE
  %r = bitcast i${M} %bytes to i${M}
; END
  ret i${M} %r
}
