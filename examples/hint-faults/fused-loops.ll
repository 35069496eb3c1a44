; A loop hint is dropped by loop-fusion. To see it:
;   irlaw hints audit FILE --passes loop-fusion
;
; The fused loop has the second loop's latch, and so none of the first one's hints.

define void @f(ptr noalias %a, ptr noalias %b) {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %p = getelementptr inbounds i8, ptr %a, i64 %i
  store i8 0, ptr %p
  %i.next = add nuw nsw i64 %i, 1
  %i.done = icmp eq i64 %i.next, 100
  br i1 %i.done, label %between, label %first, !llvm.loop !0
between:
  br label %second
second:
  %j = phi i64 [ 0, %between ], [ %j.next, %second ]
  %q = getelementptr inbounds i8, ptr %b, i64 %j
  store i8 1, ptr %q
  %j.next = add nuw nsw i64 %j, 1
  %j.done = icmp eq i64 %j.next, 100
  br i1 %j.done, label %exit, label %second
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.width", i32 1}
