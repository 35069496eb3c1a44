; The attributes of a step of a reduction count.
; EXPECT --endian little: refuted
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
  ret float %s
}

define float @tgt(float noundef %x, float noundef %y, i32 noundef %n) {
entry:
  br label %l
l:
  %i = phi i32 [0, %entry], [%j, %l]
  %a = phi float [-0.0, %entry], [%s, %l]
  %b = phi float [-0.0, %entry], [%t, %l]
  %s = fadd reassoc float %a, %x
  %t = fadd reassoc float %b, %y
  %j = add i32 %i, 1
  %c = icmp eq i32 %j, %n
  br i1 %c, label %e, label %l
e:
  %v = insertelement <1 x float> poison, float %t, i32 0
  %r = call reassoc float @llvm.vector.reduce.fadd.v1f32(float %s, <1 x float> %v) noreturn
  ret float %r
}
