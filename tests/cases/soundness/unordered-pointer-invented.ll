; Another thread may find the pointer with the other provenance.
; EXPECT --endian little: not proved
@x = global ptr null

define void @src(ptr %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %c)
  store atomic ptr %p, ptr @x unordered, align 8
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  store atomic ptr %q, ptr @x unordered, align 8
  store atomic ptr %p, ptr @x unordered, align 8
  ret void
}
