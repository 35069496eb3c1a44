; realloc reads the old bytes.
; EXPECT --endian little: not proved
declare ptr @realloc(ptr,i64)
define ptr @src(ptr  %p) {
  %r = call ptr @realloc(ptr %p, i64 8)
  ret ptr %r
  }
define ptr @tgt(ptr writeonly %p) {
  %r = call ptr @realloc(ptr %p, i64 8)
  ret ptr %r
  }

