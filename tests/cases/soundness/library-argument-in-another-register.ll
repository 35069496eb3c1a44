; `free` does not take its pointer as `nest`.
; EXPECT --endian little: unsupported
declare void @free(ptr)

define void @src(ptr %p) {
  call void @free(ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @free(ptr nest %p)
  ret void
}
