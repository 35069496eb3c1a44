; The result has seven bytes of the address.
; EXPECT --endian little: not proved
define ptr @src(ptr  %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  store i8 0, ptr %a
  %r = load ptr, ptr %a
  ret ptr %r
  }
define ptr @tgt(ptr captures(none) %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  store i8 0, ptr %a
  %r = load ptr, ptr %a
  ret ptr %r
  }

