; A loop hint is leaked by simplifycfg. To see it:
;   irlaw hints audit FILE --passes 'simplifycfg<no-keep-loops>'
;
; The outer loop's header is empty, so the two loops become one. The inner loop's turns then come
; under the outer loop's hint.

declare i1 @more()

define void @f() {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %again = call i1 @more()
  br i1 %again, label %outer.latch, label %inner.latch
inner.latch:
  br label %inner
outer.latch:
  br label %outer, !llvm.loop !0
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
