; The unrolled loop would be parallel, though each turn reads what the last one wrote.
; EXPECT --endian little: not proved
define void @src(ptr noundef %p) {
entry:
  br label %outer
outer:
  %k = phi i8 [ 0, %entry ], [ %l, %latch ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %j, %inner ]
  %v = load i32, ptr %p, !llvm.access.group !0
  %w = add i32 %v, 1
  store i32 %w, ptr %p, !llvm.access.group !0
  %j = add i64 %i, 1
  %c = icmp ult i64 %j, 2
  br i1 %c, label %inner, label %latch
latch:
  %l = add i8 %k, 1
  %d = icmp ult i8 %l, 2
  br i1 %d, label %outer, label %exit
exit:
  ret void
}

define void @tgt(ptr noundef %p) {
entry:
  br label %outer
outer:
  %k = phi i8 [ 0, %entry ], [ %l, %latch ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %j, %inner ]
  %v = load i32, ptr %p, !llvm.access.group !0
  %w = add i32 %v, 1
  store i32 %w, ptr %p, !llvm.access.group !0
  %j = add i64 %i, 1
  %c = icmp ult i64 %j, 2
  br i1 %c, label %inner, label %latch, !llvm.loop !1
latch:
  %l = add i8 %k, 1
  %d = icmp ult i8 %l, 2
  br i1 %d, label %outer, label %exit
exit:
  ret void
}

!0 = distinct !{}
!1 = distinct !{!1, !{!"llvm.loop.unroll.followup_all", !2}}
!2 = !{!"llvm.loop.parallel_accesses", !0}
