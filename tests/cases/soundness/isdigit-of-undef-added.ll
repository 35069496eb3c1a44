; Undef may be a number that is no character.
; EXPECT --endian little: unsupported
declare i32 @isdigit(i32)

define void @src(i32 noundef %x, ptr noundef %p) {
  ret void
}

define void @tgt(i32 noundef %x, ptr noundef %p) {
  %r = call i32 @isdigit(i32 undef)
  ret void
}
