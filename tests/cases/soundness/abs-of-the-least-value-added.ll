; C does not define `abs` on the least value.
; EXPECT --endian little: unsupported
declare i32 @abs(i32)

define void @src(i32 noundef %x, ptr noundef %p) {
  ret void
}

define void @tgt(i32 noundef %x, ptr noundef %p) {
  %r = call i32 @abs(i32 -2147483648)
  ret void
}
