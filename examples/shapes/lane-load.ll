; Loads the last lane alone, from the byte where it begins.
; FOR N = 1..16, M = 1..32

define i${M} @src(ptr %p) {
  %v = load <${N} x i${M}>, ptr %p, align 1
  %r = extractelement <${N} x i${M}> %v, i32 ${N - 1}
  ret i${M} %r
}

define i${M} @tgt(ptr %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 ${(N - 1) * M / 8}
  %r = load i${M}, ptr %q, align 1
  ret i${M} %r
}
