; A loop hint is dropped by simplifycfg. To see it:
;   irlaw hints audit FILE --passes simplifycfg
;
; The latch's other edge leads to `unreachable`. The jump that is left has no ID.

declare i1 @more()

define void @f() {
entry:
  br label %loop
loop:
  %go = call i1 @more()
  br i1 %go, label %loop, label %never, !llvm.loop !0
never:
  unreachable
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
