; The hint is not the alignment.
; EXPECT --endian little: not proved
declare ptr @_Znwm(i64)
declare ptr @_ZnwmSt11align_val_t(i64, i64)
declare ptr @_ZnwmSt11align_val_t12__hot_cold_t(i64, i8)

define ptr @src() {
  %p = call ptr @_ZnwmSt11align_val_t(i64 8, i64 64)
  ret ptr %p
}

define ptr @tgt() {
  %p = call ptr @_ZnwmSt11align_val_t12__hot_cold_t(i64 8, i8 64)
  ret ptr %p
}
