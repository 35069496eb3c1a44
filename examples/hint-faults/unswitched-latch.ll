; A loop hint is dropped by simple-loop-unswitch. To see it:
;   irlaw hints audit FILE --passes simple-loop-unswitch
;
; The latch's branch moves in front of the loop, and takes the ID with it.

define void @f(ptr %p, i1 %again) {
entry:
  br label %loop
loop:
  br i1 %again, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
