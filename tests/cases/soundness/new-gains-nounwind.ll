; A `new` that fails throws.
; EXPECT --endian little: not proved
declare ptr @_Znwm(i64)

define ptr @src(i64 noundef %n) {
  %p = call ptr @_Znwm(i64 %n) builtin
  ret ptr %p
}

define ptr @tgt(i64 noundef %n) {
  %p = call ptr @_Znwm(i64 %n) builtin nounwind
  ret ptr %p
}
