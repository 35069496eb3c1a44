; The load finds poison.
; EXPECT --endian little: not proved
declare void @f(ptr dead_on_return captures(none)) memory(argmem: read)
define i8 @src() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @f(ptr %a)
  
  ret i8 1
  }
define i8 @tgt() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @f(ptr %a)
  %v = load i8, ptr %a
  ret i8 %v
  }

