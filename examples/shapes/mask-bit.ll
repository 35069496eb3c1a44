; Tests the sign of lane 0 as bit 0 of a mask, as a `movemask` idiom does.
; FOR N = 1..16, M = 1..32

define i1 @src(<${N} x i${M}> noundef %v) {
  %lane = extractelement <${N} x i${M}> %v, i32 0
  %r = icmp slt i${M} %lane, 0
  ret i1 %r
}

define i1 @tgt(<${N} x i${M}> noundef %v) {
  %signs = icmp slt <${N} x i${M}> %v, zeroinitializer
  %mask = bitcast <${N} x i1> %signs to i${N}
  %bit = and i${N} %mask, 1
  %r = icmp ne i${N} %bit, 0
  ret i1 %r
}
