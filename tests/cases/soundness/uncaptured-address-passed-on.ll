; Only the target lets the address out.
; EXPECT --endian little: not proved
declare void @f(i64)
define void @src(ptr captures(none) noundef %p) {
  
  call void @f(i64 undef)
  ret void
  }
define void @tgt(ptr captures(none) noundef %p) {
  %v = ptrtoint ptr %p to i64
  call void @f(i64 %v)
  ret void
  }

