; `tail` promises that the callee does not access the caller's stack.
; EXPECT --endian little: not proved
define internal i32 @get(ptr %p) {
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @src(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %v = call i32 @get(ptr %a)
  ret i32 %v
}

define i32 @tgt(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %v = tail call i32 @get(ptr %a)
  ret i32 %v
}
