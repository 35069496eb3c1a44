; A loop hint is dropped by sccp. To see it:
;   irlaw hints audit FILE --passes sccp
;
; The latch's condition is always true. The jump that takes the branch's place has no ID.
; ipsccp, jump-threading and loop-simplifycfg do the same.

declare i1 @more()

define void @f() {
entry:
  br label %loop
loop:
  %go = call i1 @more()
  br i1 %go, label %latch, label %exit
latch:
  br i1 true, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
