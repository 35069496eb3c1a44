; The two differ on a string of 48 to 63 characters.
; EXPECT --endian little: refuted
declare i64 @strlen(ptr)

define i1 @src(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  %blocks = lshr i64 %n, 4
  %r = icmp eq i64 %blocks, 3
  ret i1 %r
}

define i1 @tgt(ptr %p) {
  ret i1 false
}
