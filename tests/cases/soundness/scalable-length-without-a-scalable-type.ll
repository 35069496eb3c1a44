; A scalable `get.vector.length` depends on vscale.
; EXPECT --endian little: refuted
define i32 @src() {
  %r = call i32 @llvm.experimental.get.vector.length.i32(i32 2, i32 1, i1 true)
  ret i32 %r
}

define i32 @tgt() {
  ret i32 1
}
