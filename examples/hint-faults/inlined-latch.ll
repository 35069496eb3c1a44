; A loop hint is dropped by inline. To see it:
;   irlaw hints audit FILE --passes inline
;
; The inliner folds the latch's branch as it copies it, and the jump that it writes has no ID.

declare i1 @more()

define internal void @poll(i1 %again) {
entry:
  br label %loop
loop:
  %go = call i1 @more()
  br i1 %go, label %latch, label %exit
latch:
  br i1 %again, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

define void @f() {
entry:
  call void @poll(i1 true)
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
