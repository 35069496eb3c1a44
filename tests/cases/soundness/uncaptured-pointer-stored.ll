; Only the target lets the pointer out.
; EXPECT --endian little: not proved
@g = global ptr null
define void @src(ptr captures(address_is_null) noundef %p) {
  store ptr poison, ptr @g
  ret void
  }
define void @tgt(ptr captures(address_is_null) noundef %p) {
  store ptr %p, ptr @g
  ret void
  }

