; The caller's memory has no poison, but a constant has, and a pointer to it outlasts the loop.
; EXPECT --endian little --disable-poison-input: refuted

@odd = constant [2 x i8] [i8 1, i8 poison]

define i8 @src(ptr noalias noundef %p, ptr noalias noundef %slot, i32 noundef %n) {
entry:
  store ptr @odd, ptr %slot
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr i8, ptr %p, i32 %i
  store i8 0, ptr %place
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %table = load ptr, ptr %slot
  %both = load <2 x i8>, ptr %table, align 1
  %r = extractelement <2 x i8> %both, i32 0
  ret i8 %r
}

define i8 @tgt(ptr noalias noundef %p, ptr noalias noundef %slot, i32 noundef %n) {
entry:
  store ptr @odd, ptr %slot
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr i8, ptr %p, i32 %i
  store i8 0, ptr %place
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %table = load ptr, ptr %slot
  %both = load i16, ptr %table, align 1
  %r = trunc i16 %both to i8
  ret i8 %r
}
