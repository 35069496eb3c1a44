; An allocation keeps the alignment that was asked for.
; EXPECT --endian little: not proved
declare ptr @aligned_alloc(i64, i64)

define ptr @src() {
  %p = call ptr @aligned_alloc(i64 65536, i64 65536)
  ret ptr %p
}

define ptr @tgt() {
  %p = call ptr @aligned_alloc(i64 4096, i64 65536)
  ret ptr %p
}
