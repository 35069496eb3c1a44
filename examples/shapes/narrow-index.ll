; Uses a lane index of M bits as an offset. The one is unsigned, and the other signed.
; FOR N = 1..16, M = 1..6

define noundef i8 @src(ptr %p, i${M} noundef %i) {
  %v = load <${N} x i8>, ptr %p, align 1
  %r = extractelement <${N} x i8> %v, i${M} %i
  ret i8 %r
}

define noundef i8 @tgt(ptr %p, i${M} noundef %i) {
  %q = getelementptr i8, ptr %p, i${M} %i
  %r = load i8, ptr %q
  ret i8 %r
}
