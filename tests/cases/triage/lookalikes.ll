; Wrong rewrites that resemble a fault in examples/llvm, and are another.

; No store is removed.
define void @src_undef(ptr %p) {
  store <2 x i8> <i8 1, i8 undef>, ptr %p
  ret void
}

define void @tgt_undef(ptr %p) {
  store <2 x i8> <i8 1, i8 poison>, ptr %p
  ret void
}

; No load is widened: one is added.
define void @src_noalias(ptr noalias %out, ptr %in, ptr dereferenceable(1) %other) {
  %x = load i16, ptr %in, align 1
  store i16 %x, ptr %out, align 1
  ret void
}

define void @tgt_noalias(ptr noalias %out, ptr %in, ptr dereferenceable(1) %other) {
  %unused = load i8, ptr %other
  %x = load <2 x i8>, ptr %in, align 1
  %y = bitcast <2 x i8> %x to i16
  store i16 %y, ptr %out, align 1
  ret void
}

; The new `inbounds` reaches no lane.
define ptr @src_inbounds(ptr %p) {
  %v = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr align 1 %p, <2 x i1> zeroinitializer, <2 x i8> poison)
  %q = getelementptr i8, ptr %p, i64 9
  ret ptr %q
}

define ptr @tgt_inbounds(ptr %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 9
  ret ptr %q
}

; The lane comes from a register, and no load is forwarded.
define i8 @src_lane(ptr %p, <2 x i8> %v) {
  store <2 x i8> %v, ptr %p
  %r = extractelement <2 x i8> %v, i32 0
  ret i8 %r
}

define i8 @tgt_lane(ptr %p, <2 x i8> %v) {
  store <2 x i8> %v, ptr %p
  %both = bitcast <2 x i8> %v to i16
  %r = trunc i16 %both to i8
  ret i8 %r
}
