; `delete` and `delete[]` are of two families.
; EXPECT --endian little: not proved
declare ptr @_Znwm(i64)
declare void @_ZdlPv(ptr)
declare void @_ZdaPv(ptr)

define void @src(ptr %p, ptr %q) {
  call void @_ZdlPv(ptr %p)
  call void @_ZdaPv(ptr %q)
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  call void @_ZdaPv(ptr %p)
  call void @_ZdlPv(ptr %q)
  ret void
}
