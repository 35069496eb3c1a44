; The target's result is null, though it is based on an object.
define ptr @src(ptr noundef dereferenceable(1) %p) {
  ret ptr %p
}

define ptr @tgt(ptr noundef dereferenceable(1) %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 0)
  ret ptr %r
}
