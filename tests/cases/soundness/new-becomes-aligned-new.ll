; Aligned `new` is a family of its own.
; EXPECT --endian little: not proved
declare ptr @_ZnwmSt11align_val_t(i64, i64)
declare ptr @_Znwm(i64)

define ptr @src() {
  %p = call ptr @_Znwm(i64 8)
  ret ptr %p
}

define ptr @tgt() {
  %p = call ptr @_ZnwmSt11align_val_t(i64 8, i64 16)
  ret ptr %p
}
