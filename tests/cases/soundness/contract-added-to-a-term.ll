; Only the target may fuse the product with a step of the reduction.
; EXPECT --endian little: unsupported
define float @src(float noundef %x, float noundef %y, i32 noundef %n) {
entry:
  br label %l
l:
  %i = phi i32 [0, %entry], [%j, %l]
  %a = phi float [-0.0, %entry], [%s, %l]
  %m = fmul float %x, %x
  %h = fadd reassoc contract float %a, %m
  %s = fadd reassoc contract float %h, %y
  %j = add i32 %i, 1
  %c = icmp eq i32 %j, %n
  br i1 %c, label %e, label %l
e:
  ret float %s
}

define float @tgt(float noundef %x, float noundef %y, i32 noundef %n) {
entry:
  br label %l
l:
  %i = phi i32 [0, %entry], [%j, %l]
  %a = phi float [-0.0, %entry], [%s, %l]
  %b = phi float [-0.0, %entry], [%t, %l]
  %m = fmul contract float %x, %x
  %s = fadd reassoc contract float %a, %m
  %t = fadd reassoc contract float %b, %y
  %j = add i32 %i, 1
  %c = icmp eq i32 %j, %n
  br i1 %c, label %e, label %l
e:
  %r = fadd reassoc contract float %s, %t
  ret float %r
}
