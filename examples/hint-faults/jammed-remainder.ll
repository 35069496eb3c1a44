; A loop hint is dropped by loop-unroll-and-jam. To see it:
;   irlaw hints audit FILE --passes loop-unroll-and-jam --opt-arg=-allow-unroll-and-jam
;
; `followup_all` is for every loop that the pass makes, and the outer remainder does not get it.

define void @f(i64 %n, i64 %m) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %j.next = add nuw i64 %j, 1
  %row.done = icmp eq i64 %j.next, %m
  br i1 %row.done, label %latch, label %inner
latch:
  %i.next = add nuw i64 %i, 1
  %done = icmp eq i64 %i.next, %n
  br i1 %done, label %exit, label %outer, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.unroll_and_jam.count", i32 4}
!2 = !{!"llvm.loop.unroll_and_jam.followup_all", !{!"llvm.loop.vectorize.width", i32 1}}
