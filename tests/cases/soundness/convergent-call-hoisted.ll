; More threads make a convergent call together once it leaves a branch.
; EXPECT --endian little: not proved
declare void @bar(i32) convergent

define void @src(i1 noundef %c) convergent {
  call void @bar(i32 0)
  br i1 %c, label %a, label %b
a:
  call void @bar(i32 1)
  call void @bar(i32 2)
  ret void
b:
  call void @bar(i32 1)
  call void @bar(i32 3)
  ret void
}

define void @tgt(i1 noundef %c) convergent {
  call void @bar(i32 0)
  call void @bar(i32 1)
  br i1 %c, label %a, label %b
a:
  call void @bar(i32 2)
  ret void
b:
  call void @bar(i32 3)
  ret void
}
