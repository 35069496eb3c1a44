; Only null tells the two apart.
define i1 @src(ptr noundef %p) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}

define i1 @tgt(ptr noundef %p) {
  ret i1 false
}
