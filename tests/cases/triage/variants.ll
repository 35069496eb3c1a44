; Each function is named after the fault in examples/llvm that LLVM 22 shows on it.
; RUN: opt -passes=instcombine %s
; RUN: opt -passes=scalarize-masked-mem-intrin,scalarizer -pgo-test-profile-file=%t %s

define void @undef-store-removed(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 undef, i64 3, i1 false)
  ret void
}

define void @memcpy-to-integer(ptr %to, ptr %from) {
  call void @llvm.memmove.p0.p0.i64(ptr align 4 %to, ptr align 4 %from, i64 8, i1 false)
  ret void
}

define <3 x i16> @bitcast-of-uneven-lanes() {
  %r = bitcast <4 x i12> <i12 1, i12 2, i12 3, i12 4> to <3 x i16>
  ret <3 x i16> %r
}

define i8 @scalarizer-narrow-index(<5 x i8> noundef %v, i2 noundef %index) {
  %r = extractelement <5 x i8> %v, i2 %index
  ret i8 %r
}

define void @masked-load-inbounds(ptr %0, <2 x i16> %1) {
  %3 = load ptr, ptr %0
  call void @llvm.masked.store.v2i16.p0(<2 x i16> %1, ptr align 2 %3, <2 x i1> <i1 false, i1 true>)
  ret void
}
