; The two stored pointers have one address, and differ in their provenance alone.
@slot = global ptr null

define void @src(ptr noundef nonnull %p, ptr noundef %q) {
  %same = icmp eq ptr %p, %q
  call void @llvm.assume(i1 %same)
  store ptr %p, ptr @slot
  ret void
}

define void @tgt(ptr noundef nonnull %p, ptr noundef %q) {
  store ptr %q, ptr @slot
  ret void
}
