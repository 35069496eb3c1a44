; The source can match any one use of the target's result, and no two.
define i8 @src() {
  %a = alloca i8
  %v = load i8, ptr %a
  %f = freeze i8 %v
  %r = add i8 %f, 1
  ret i8 %r
}

define i8 @tgt() {
  %a = alloca i8
  %v = load i8, ptr %a
  %r = add i8 %v, 1
  ret i8 %r
}
