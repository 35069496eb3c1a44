; A plain store may lose the updates of other threads.
; EXPECT --endian little: not proved
define void @src(ptr %p) {
  %o = atomicrmw add ptr %p, i32 1 monotonic
  ret void
}

define void @tgt(ptr %p) {
  %o = atomicrmw add ptr %p, i32 1 monotonic
  %n = add i32 %o, 1
  store i32 %n, ptr %p
  ret void
}
