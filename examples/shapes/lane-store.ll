; Stores lane 0 alone. A store writes whole bytes, and so may overwrite the next lane.
; FOR N = 1..16, M = 1..32

define void @src(ptr %p, i${M} %x) {
  %v = load <${N} x i${M}>, ptr %p, align 1
  %w = insertelement <${N} x i${M}> %v, i${M} %x, i32 0
  store <${N} x i${M}> %w, ptr %p, align 1
  ret void
}

define void @tgt(ptr %p, i${M} %x) {
  store i${M} %x, ptr %p, align 1
  ret void
}
