; C defines `isdigit` only on a byte and on `EOF`.
; EXPECT --endian little: not proved
declare i32 @isdigit(i32)

define i1 @src(i32 noundef %x) {
  %a = add i32 %x, -48
  %r = icmp ult i32 %a, 10
  ret i1 %r
}

define i1 @tgt(i32 noundef %x) {
  %a = call i32 @isdigit(i32 %x)
  %r = icmp ne i32 %a, 0
  ret i1 %r
}
