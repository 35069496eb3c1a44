; Long sums whose terms are spelled differently, and loops against straight code.

define i32 @src_distances_proved(<16 x i8> noundef %a, <16 x i8> noundef %b) {
  %x = zext <16 x i8> %a to <16 x i32>
  %y = zext <16 x i8> %b to <16 x i32>
  %d = sub <16 x i32> %x, %y
  %s = call <16 x i32> @llvm.abs.v16i32(<16 x i32> %d, i1 false)
  %r = call i32 @llvm.vector.reduce.add.v16i32(<16 x i32> %s)
  ret i32 %r
}

define i32 @tgt_distances_proved(<16 x i8> noundef %a, <16 x i8> noundef %b) {
  %d = call <16 x i8> @llvm.aarch64.neon.uabd.v16i8(<16 x i8> %a, <16 x i8> %b)
  %r = call i32 @llvm.aarch64.neon.uaddlv.i32.v16i8(<16 x i8> %d)
  ret i32 %r
}

; REASON: value mismatch
define i32 @src_signed_distances_refuted(<16 x i8> noundef %a, <16 x i8> noundef %b) {
  %x = zext <16 x i8> %a to <16 x i32>
  %y = zext <16 x i8> %b to <16 x i32>
  %d = sub <16 x i32> %x, %y
  %s = call <16 x i32> @llvm.abs.v16i32(<16 x i32> %d, i1 false)
  %r = call i32 @llvm.vector.reduce.add.v16i32(<16 x i32> %s)
  ret i32 %r
}

define i32 @tgt_signed_distances_refuted(<16 x i8> noundef %a, <16 x i8> noundef %b) {
  %d = call <16 x i8> @llvm.aarch64.neon.sabd.v16i8(<16 x i8> %a, <16 x i8> %b)
  %r = call i32 @llvm.aarch64.neon.uaddlv.i32.v16i8(<16 x i8> %d)
  ret i32 %r
}

; REASON: value mismatch
define i32 @src_terms_that_seldom_differ_refuted(<16 x i8> noundef %a, <16 x i8> noundef %b) {
  %x = zext <16 x i8> %a to <16 x i32>
  %y = zext <16 x i8> %b to <16 x i32>
  %d = sub <16 x i32> %x, %y
  %s = call <16 x i32> @llvm.abs.v16i32(<16 x i32> %d, i1 false)
  %r = call i32 @llvm.vector.reduce.add.v16i32(<16 x i32> %s)
  ret i32 %r
}

define i32 @tgt_terms_that_seldom_differ_refuted(<16 x i8> noundef %a, <16 x i8> noundef %b) {
  %d = call <16 x i8> @llvm.aarch64.neon.uabd.v16i8(<16 x i8> %a, <16 x i8> %b)
  %c = icmp eq <16 x i8> %a, splat (i8 93)
  %k = icmp eq <16 x i8> %b, splat (i8 57)
  %m = and <16 x i1> %c, %k
  %e = select <16 x i1> %m, <16 x i8> zeroinitializer, <16 x i8> %d
  %r = call i32 @llvm.aarch64.neon.uaddlv.i32.v16i8(<16 x i8> %e)
  ret i32 %r
}

define i32 @src_search_with_an_early_exit_proved(<16 x i8> noundef %v) {
  br label %head
head:
  %i = phi i32 [ 0, %0 ], [ %next, %latch ]
  %x = extractelement <16 x i8> %v, i32 %i
  %is = icmp slt i8 %x, 0
  br i1 %is, label %done, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 16
  br i1 %more, label %head, label %done
done:
  %r = phi i32 [ %i, %head ], [ 16, %latch ]
  ret i32 %r
}

define i32 @tgt_search_with_an_early_exit_proved(<16 x i8> noundef %v) {
  %m = call i32 @llvm.x86.sse2.pmovmskb.128(<16 x i8> %v)
  %o = or i32 %m, 65536
  %r = call i32 @llvm.cttz.i32(i32 %o, i1 true)
  ret i32 %r
}

; REASON: value mismatch
define i32 @src_search_that_ends_early_refuted(<16 x i8> noundef %v) {
  br label %head
head:
  %i = phi i32 [ 0, %0 ], [ %next, %latch ]
  %x = extractelement <16 x i8> %v, i32 %i
  %is = icmp slt i8 %x, 0
  br i1 %is, label %done, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 16
  br i1 %more, label %head, label %done
done:
  %r = phi i32 [ %i, %head ], [ 16, %latch ]
  ret i32 %r
}

define i32 @tgt_search_that_ends_early_refuted(<16 x i8> noundef %v) {
  %m = call i32 @llvm.x86.sse2.pmovmskb.128(<16 x i8> %v)
  %o = or i32 %m, 32768
  %r = call i32 @llvm.cttz.i32(i32 %o, i1 true)
  ret i32 %r
}
