; The poison begins two lines before the undefined behaviour.
define void @src(i8 noundef %x) {
  ret void
}

define void @tgt(i8 noundef %x) {
  %y = add nuw i8 %x, 1
  %c = icmp eq i8 %y, 0
  br i1 %c, label %end, label %end
end:
  ret void
}
