; Counting down takes as many turns as counting up. The proof is by induction, for every %n.

define i32 @src(i32 noundef %n, i32 noundef %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %hash = phi i32 [ 0, %entry ], [ %mixed, %loop ]
  %shifted = shl i32 %hash, 3
  %mixed = xor i32 %shifted, %x
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %mixed
}

define i32 @tgt(i32 noundef %n, i32 noundef %x) {
entry:
  br label %loop
loop:
  %left = phi i32 [ %n, %entry ], [ %next, %loop ]
  %hash = phi i32 [ 0, %entry ], [ %mixed, %loop ]
  %shifted = shl i32 %hash, 3
  %mixed = xor i32 %shifted, %x
  %next = add i32 %left, -1
  %done = icmp eq i32 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %mixed
}
