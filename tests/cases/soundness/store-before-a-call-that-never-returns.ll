; Another thread runs on, and may see the store.
; EXPECT --endian little: refuted
@g = global i8 0
declare void @spin() noreturn nounwind memory(inaccessiblemem: readwrite)
define void @src() {
  
  call void @spin()
  unreachable
  }
define void @tgt() {
  store i8 1, ptr @g
  call void @spin()
  unreachable
  }

