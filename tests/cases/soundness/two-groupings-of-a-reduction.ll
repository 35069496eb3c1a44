; Two groupings of one sum may be rounded differently.
; EXPECT --endian little: unsupported
define float @src(float noundef %x, float noundef %y, i32 noundef %n) {
entry:
  br label %l
l:
  %i = phi i32 [0, %entry], [%j, %l]
  %a = phi float [-0.0, %entry], [%s, %l]
  %h = fadd reassoc float %a, %x
  %s = fadd reassoc float %h, %y
  %j = add i32 %i, 1
  %c = icmp eq i32 %j, %n
  br i1 %c, label %e, label %l
e:
  %z = fsub float %s, %s
  ret float %z
}

define float @tgt(float noundef %x, float noundef %y, i32 noundef %n) {
entry:
  br label %l
l:
  %i = phi i32 [0, %entry], [%j, %l]
  %a = phi float [-0.0, %entry], [%s, %l]
  %b = phi float [-0.0, %entry], [%u, %l]
  %d = phi float [-0.0, %entry], [%t, %l]
  %h = fadd reassoc float %a, %x
  %s = fadd reassoc float %h, %y
  %u = fadd reassoc float %b, %x
  %t = fadd reassoc float %d, %y
  %j = add i32 %i, 1
  %c = icmp eq i32 %j, %n
  br i1 %c, label %e, label %l
e:
  %r = fadd reassoc float %u, %t
  %z = fsub float %s, %r
  ret float %z
}
