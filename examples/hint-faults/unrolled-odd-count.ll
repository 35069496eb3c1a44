; A loop hint is dropped by loop-unroll. To see it:
;   irlaw hints audit FILE --passes loop-unroll
;
; Seven turns end in the first copy of the body, so the second copy's branch is folded, and loses the
; ID. The unroller then marks a loop that has no hints left, and the vectorizer is free to take it.

define void @f(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr i8, ptr %p, i64 %i
  store i8 0, ptr %q
  %next = add nuw i64 %i, 1
  %go = icmp ult i64 %next, 7
  br i1 %go, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.unroll.count", i32 2}
!2 = !{!"llvm.loop.vectorize.width", i32 1}
