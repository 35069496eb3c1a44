; `strchr` needs a whole string.
; EXPECT --endian little: not proved
declare ptr @strchr(ptr, i32)

define ptr @src(ptr %p) {
  %v = load i8, ptr %p, !noundef !{}
  %c = icmp eq i8 %v, 97
  call void @llvm.assume(i1 %c)
  ret ptr %p
}

define ptr @tgt(ptr %p) {
  %r = call ptr @strchr(ptr %p, i32 97)
  ret ptr %r
}
