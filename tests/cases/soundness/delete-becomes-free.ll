; `delete` and `free` are of two families.
; EXPECT --endian little: not proved
declare ptr @_Znwm(i64)
declare ptr @malloc(i64)
declare void @_ZdlPv(ptr)
declare void @free(ptr)

define void @src(ptr %p, i1 noundef %c) {
  br i1 %c, label %a, label %b
a:
  call void @free(ptr %p)
  ret void
b:
  call void @_ZdlPv(ptr %p)
  ret void
}

define void @tgt(ptr %p, i1 noundef %c) {
  call void @free(ptr %p)
  ret void
}
