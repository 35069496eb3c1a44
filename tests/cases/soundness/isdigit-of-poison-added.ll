; Poison is no character.
; EXPECT --endian little: unsupported
declare i32 @isdigit(i32)

define void @src(i32 noundef %x, ptr noundef %p) {
  ret void
}

define void @tgt(i32 noundef %x, ptr noundef %p) {
  %r = call i32 @isdigit(i32 poison)
  ret void
}
