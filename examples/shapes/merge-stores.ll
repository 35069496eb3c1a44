; Merges the stores of N array elements into the store of one vector.
; FOR N = 1..16, M = 1..32

define void @src(ptr %p, <${N} x i${M}> %v) {
; EACH i = 0..N-1
  %x${i} = extractelement <${N} x i${M}> %v, i32 ${i}
  %p${i} = getelementptr inbounds i8, ptr %p, i64 ${i * ((M + 7) / 8)}
  store i${M} %x${i}, ptr %p${i}, align 1
; END
  ret void
}

define void @tgt(ptr %p, <${N} x i${M}> %v) {
  store <${N} x i${M}> %v, ptr %p, align 1
  ret void
}
