; The changed block needs a string of 50 to 54 characters.
; EXPECT --endian little: refuted
declare i64 @strlen(ptr)

define i32 @src(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  %a = add i64 %n, -50
  %c = icmp ult i64 %a, 5
  br i1 %c, label %y, label %z
y:
  ret i32 1
z:
  ret i32 0
}

define i32 @tgt(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  %a = add i64 %n, -50
  %c = icmp ult i64 %a, 5
  br i1 %c, label %y, label %z
y:
  ret i32 2
z:
  ret i32 0
}
