; A monotonic update that changes nothing may be a load.
; EXPECT --endian little: not refuted
define i32 @src(ptr %p) {
  %a = atomicrmw or ptr %p, i32 0 monotonic
  ret i32 %a
}

define i32 @tgt(ptr %p) {
  %a = load atomic i32, ptr %p monotonic, align 4
  ret i32 %a
}
