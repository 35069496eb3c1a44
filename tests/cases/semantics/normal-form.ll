; The rewrites that `reassoc`, `contract` and `arcp` allow.
; Each pair's name ends in its verdict, which is model-labelled.

define float @src_regrouped_proved(float noundef %x, float noundef %y, float noundef %z) {
  %t = fadd reassoc float %x, %y
  %r = fadd reassoc float %t, %z
  ret float %r
}

define float @tgt_regrouped_proved(float noundef %x, float noundef %y, float noundef %z) {
  %t = fadd reassoc float %y, %z
  %r = fadd reassoc float %x, %t
  ret float %r
}

; REASON: value mismatch
define float @src_regrouped_wrongly_refuted(float noundef %x, float noundef %y, float noundef %z) {
  %t = fadd reassoc float %x, %y
  %r = fadd reassoc float %t, %z
  ret float %r
}

define float @tgt_regrouped_wrongly_refuted(float noundef %x, float noundef %y, float noundef %z) {
  %t = fadd reassoc float %y, %y
  %r = fadd reassoc float %x, %t
  ret float %r
}

define float @src_factored_proved(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul fast float %x, %z
  %b = fmul fast float %y, %z
  %r = fadd fast float %a, %b
  ret float %r
}

define float @tgt_factored_proved(float noundef %x, float noundef %y, float noundef %z) {
  %t = fadd fast float %x, %y
  %r = fmul fast float %t, %z
  ret float %r
}

; REASON: value mismatch
define float @src_factored_wrongly_refuted(float noundef %x, float noundef %y, float noundef %z) {
  %a = fmul fast float %x, %z
  %b = fmul fast float %y, %z
  %r = fadd fast float %a, %b
  ret float %r
}

define float @tgt_factored_wrongly_refuted(float noundef %x, float noundef %y, float noundef %z) {
  %t = fsub fast float %x, %y
  %r = fmul fast float %t, %z
  ret float %r
}

define float @src_sum_of_lanes_proved(<2 x float> noundef %v, float noundef %y, float noundef %z) {
  %a = extractelement <2 x float> %v, i32 0
  %b = extractelement <2 x float> %v, i32 1
  %t = fadd fast float %a, %y
  %r = fadd fast float %t, %b
  ret float %r
}

define float @tgt_sum_of_lanes_proved(<2 x float> noundef %v, float noundef %y, float noundef %z) {
  %t = call fast float @llvm.vector.reduce.fadd(float 0.0, <2 x float> %v)
  %u = fadd fast float %t, 0.0
  %r = fadd fast float %u, %y
  ret float %r
}

; REASON: value mismatch
define float @src_sum_of_lanes_wrongly_refuted(<2 x float> noundef %v, float noundef %y, float noundef %z) {
  %a = extractelement <2 x float> %v, i32 0
  %b = extractelement <2 x float> %v, i32 1
  %t = fadd fast float %a, %y
  %r = fadd fast float %t, %b
  ret float %r
}

define float @tgt_sum_of_lanes_wrongly_refuted(<2 x float> noundef %v, float noundef %y, float noundef %z) {
  %t = call fast float @llvm.vector.reduce.fadd(float 1.0, <2 x float> %v)
  %u = fadd fast float %t, 0.0
  %r = fadd fast float %u, %y
  ret float %r
}

define float @src_multiplied_out_proved(float noundef %x, float noundef %y, float noundef %z) {
  %t = fadd reassoc float %x, 2.0
  %r = fmul reassoc float %t, 3.0
  ret float %r
}

define float @tgt_multiplied_out_proved(float noundef %x, float noundef %y, float noundef %z) {
  %t = fmul reassoc float %x, 3.0
  %r = fadd reassoc float %t, 6.0
  ret float %r
}

; REASON: value mismatch
define float @src_multiplied_out_wrongly_refuted(float noundef %x, float noundef %y, float noundef %z) {
  %t = fadd reassoc float %x, 2.0
  %r = fmul reassoc float %t, 3.0
  ret float %r
}

define float @tgt_multiplied_out_wrongly_refuted(float noundef %x, float noundef %y, float noundef %z) {
  %t = fmul reassoc float %x, 3.0
  %r = fadd reassoc float %t, 5.0
  ret float %r
}

; REASON: a rewrite that may rest on the fast-math flag reassoc
define float @src_one_flag_is_not_enough_unsupported(float noundef %x, float noundef %y, float noundef %z) {
  %t = fadd float %x, %y
  %r = fadd reassoc float %t, %z
  ret float %r
}

define float @tgt_one_flag_is_not_enough_unsupported(float noundef %x, float noundef %y, float noundef %z) {
  %t = fadd reassoc float %y, %z
  %r = fadd reassoc float %x, %t
  ret float %r
}

define float @src_contracted_proved(float noundef %x, float noundef %y, float noundef %z) {
  %t = fmul contract float %x, %y
  %r = fadd contract float %t, %z
  ret float %r
}

define float @tgt_contracted_proved(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.fma(float %x, float %y, float %z)
  ret float %r
}

; REASON: value mismatch
define float @src_contracted_wrongly_refuted(float noundef %x, float noundef %y, float noundef %z) {
  %t = fmul contract float %x, %y
  %r = fadd contract float %t, %z
  ret float %r
}

define float @tgt_contracted_wrongly_refuted(float noundef %x, float noundef %y, float noundef %z) {
  %r = call float @llvm.fma(float %x, float %z, float %y)
  ret float %r
}

define float @src_reciprocal_proved(float noundef %x, float noundef %y, float noundef %z) {
  %r = fdiv arcp float %x, 3.0
  ret float %r
}

define float @tgt_reciprocal_proved(float noundef %x, float noundef %y, float noundef %z) {
  %r = fmul float %x, 0x3FD5555560000000
  ret float %r
}

; REASON: value mismatch
define float @src_reciprocal_wrongly_refuted(float noundef %x, float noundef %y, float noundef %z) {
  %r = fdiv arcp float %x, 3.0
  ret float %r
}

define float @tgt_reciprocal_wrongly_refuted(float noundef %x, float noundef %y, float noundef %z) {
  %r = fmul float %x, 3.0
  ret float %r
}

define float @src_vectorized_sum_proved(ptr noundef %a, i64 noundef %pairs) {
entry:
  %n = shl nuw i64 %pairs, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %s = phi float [ 0.0, %entry ], [ %t, %loop ]
  %p = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %p, align 4
  %t = fadd reassoc float %s, %x
  %j = add nuw nsw i64 %i, 1
  %c = icmp eq i64 %j, %n
  br i1 %c, label %done, label %loop
done:
  ret float %t
}

define float @tgt_vectorized_sum_proved(ptr noundef %a, i64 noundef %pairs) {
entry:
  %n = shl nuw i64 %pairs, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %s = phi <2 x float> [ <float 0.0, float -0.0>, %entry ], [ %t, %loop ]
  %p = getelementptr inbounds float, ptr %a, i64 %i
  %x = load <2 x float>, ptr %p, align 4
  %t = fadd reassoc <2 x float> %s, %x
  %j = add nuw nsw i64 %i, 2
  %c = icmp eq i64 %j, %n
  br i1 %c, label %done, label %loop
done:
  %r = call reassoc float @llvm.vector.reduce.fadd(float -0.0, <2 x float> %t)
  ret float %r
}

; REASON: value mismatch
define float @src_vectorized_sum_wrongly_refuted(ptr noundef %a, i64 noundef %pairs) {
entry:
  %n = shl nuw i64 %pairs, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %s = phi float [ 0.0, %entry ], [ %t, %loop ]
  %p = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %p, align 4
  %t = fadd reassoc float %s, %x
  %j = add nuw nsw i64 %i, 1
  %c = icmp eq i64 %j, %n
  br i1 %c, label %done, label %loop
done:
  ret float %t
}

define float @tgt_vectorized_sum_wrongly_refuted(ptr noundef %a, i64 noundef %pairs) {
entry:
  %n = shl nuw i64 %pairs, 1
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %j, %loop ]
  %s = phi <2 x float> [ <float 0.0, float 1.0>, %entry ], [ %t, %loop ]
  %p = getelementptr inbounds float, ptr %a, i64 %i
  %x = load <2 x float>, ptr %p, align 4
  %t = fadd reassoc <2 x float> %s, %x
  %j = add nuw nsw i64 %i, 2
  %c = icmp eq i64 %j, %n
  br i1 %c, label %done, label %loop
done:
  %r = call reassoc float @llvm.vector.reduce.fadd(float -0.0, <2 x float> %t)
  ret float %r
}
