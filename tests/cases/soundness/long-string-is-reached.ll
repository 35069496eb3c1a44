; Strings are followed past a length that they are compared with.
; EXPECT --endian little: not bounded
declare i64 @strlen(ptr)
declare void @big()

define void @src(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  %c = icmp ugt i64 %n, 15
  br i1 %c, label %a, label %b
a:
  call void @big()
  ret void
b:
  ret void
}

define void @tgt(ptr %p) {
  ret void
}
