; The caller's memory has no poison, but a late turn leaves some for the target's wider load to find.
; EXPECT --endian little --disable-poison-input: not proved

define i8 @src(ptr noundef %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr i8, ptr %p, i32 %i
  %is_late = icmp eq i32 %i, 100000
  %byte = select i1 %is_late, i8 poison, i8 0
  store i8 %byte, ptr %place
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %before = getelementptr i8, ptr %place, i64 -2
  %both = load <2 x i8>, ptr %before, align 1
  %r = extractelement <2 x i8> %both, i32 0
  ret i8 %r
}

define i8 @tgt(ptr noundef %p, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr i8, ptr %p, i32 %i
  %is_late = icmp eq i32 %i, 100000
  %byte = select i1 %is_late, i8 poison, i8 0
  store i8 %byte, ptr %place
  %next = add nuw nsw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %before = getelementptr i8, ptr %place, i64 -2
  %both = load <2 x i8>, ptr %before, align 1
  %wide = bitcast <2 x i8> %both to i16
  %r = trunc i16 %wide to i8
  ret i8 %r
}
