; Each turn takes as many elements as `get.vector.length` gives.
; EXPECT --endian both: proved

define void @src(ptr noundef %p, i64 noundef %n) {
entry:
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %body
body:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %x = load i32, ptr %at, align 4
  %y = add i32 %x, 7
  store i32 %y, ptr %at, align 4
  %next = add nuw i64 %i, 1
  %last = icmp eq i64 %next, %n
  br i1 %last, label %done, label %body
done:
  ret void
}

define void @tgt(ptr noundef %p, i64 noundef %n) {
entry:
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %wide
wide:
  %i = phi i64 [ 0, %entry ], [ %next, %wide ]
  %left = phi i64 [ %n, %entry ], [ %rest, %wide ]
  %length = call i32 @llvm.experimental.get.vector.length.i64(i64 %left, i32 4, i1 false)
  %at = getelementptr inbounds i32, ptr %p, i64 %i
  %x = call <4 x i32> @llvm.vp.load.v4i32.p0(ptr align 4 %at, <4 x i1> splat (i1 true), i32 %length)
  %y = add <4 x i32> %x, splat (i32 7)
  call void @llvm.vp.store.v4i32.p0(<4 x i32> %y, ptr align 4 %at, <4 x i1> splat (i1 true), i32 %length)
  %taken = zext i32 %length to i64
  %next = add i64 %i, %taken
  %rest = sub nuw i64 %left, %taken
  %last = icmp eq i64 %rest, 0
  br i1 %last, label %done, label %wide
done:
  ret void
}
