; The command must carry the draw that unsettles the condition.
define noundef i8 @src(i1 %c) {
  %r = select i1 %c, i8 1, i8 1
  ret i8 %r
}

define noundef i8 @tgt(i1 %c) {
  br i1 %c, label %end, label %end
end:
  ret i8 1
}
