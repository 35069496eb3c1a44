; Two bytes are handled as one number, which is right only if memory has no poison.
; EXPECT --endian little: refuted
; EXPECT --endian little --disable-poison-input: proved

define void @src(ptr noalias noundef %to, ptr noalias noundef %from, i64 noundef %pairs) {
entry:
  %none = icmp eq i64 %pairs, 0
  %count = shl nuw nsw i64 %pairs, 1
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %from, i64 %i
  %place = getelementptr inbounds i8, ptr %to, i64 %i
  %old = load i8, ptr %at, align 1
  %new = xor i8 %old, 32
  store i8 %new, ptr %place, align 1
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @tgt(ptr noalias noundef %to, ptr noalias noundef %from, i64 noundef %pairs) {
entry:
  %none = icmp eq i64 %pairs, 0
  %count = shl nuw nsw i64 %pairs, 1
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i8, ptr %from, i64 %i
  %place = getelementptr inbounds i8, ptr %to, i64 %i
  %old = load i16, ptr %at, align 1
  %new = xor i16 %old, 8224
  store i16 %new, ptr %place, align 1
  %next = add nuw i64 %i, 2
  %more = icmp ult i64 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret void
}
