; A function that synchronizes does more than read its arguments.
; EXPECT --endian little: not proved
define i32 @src(ptr %p) {
  %v = load atomic i32, ptr %p acquire, align 4
  ret i32 %v
}

define i32 @tgt(ptr %p) memory(argmem: read) {
  %v = load atomic i32, ptr %p acquire, align 4
  ret i32 %v
}
