; Another thread may find the 2 before it has released the flag.
; EXPECT --endian little: not proved
@x = global i32 0
@f = global i32 0

define i32 @src() {
  store atomic i32 1, ptr @x unordered, align 4
  %a = load atomic i32, ptr @f acquire, align 4
  store atomic i32 2, ptr @x unordered, align 4
  ret i32 %a
}

define i32 @tgt() {
  store atomic i32 2, ptr @x unordered, align 4
  store atomic i32 1, ptr @x unordered, align 4
  %a = load atomic i32, ptr @f acquire, align 4
  store atomic i32 2, ptr @x unordered, align 4
  ret i32 %a
}
