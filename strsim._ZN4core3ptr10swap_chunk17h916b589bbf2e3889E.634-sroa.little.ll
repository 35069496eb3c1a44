; A rewrite of @_ZN4core3ptr10swap_chunk17h916b589bbf2e3889E by sroa
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @src(ptr noalias noundef align 1 dereferenceable(1) %x, ptr noalias noundef align 1 dereferenceable(1) %y) unnamed_addr #0 {

start:
  %_4 = alloca [1 x i8], align 1
  %_3 = alloca [1 x i8], align 1
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %_3, ptr align 1 %x, i64 1, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %_4, ptr align 1 %y, i64 1, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %x, ptr align 1 %_4, i64 1, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %y, ptr align 1 %_3, i64 1, i1 false)
  ret void
}

define void @tgt(ptr noalias noundef align 1 dereferenceable(1) %x, ptr noalias noundef align 1 dereferenceable(1) %y) unnamed_addr #0 {

start:
  %_3.sroa.0.0.copyload = load i8, ptr %x, align 1
  %_4.sroa.0.0.copyload = load i8, ptr %y, align 1
  store i8 %_4.sroa.0.0.copyload, ptr %x, align 1
  store i8 %_3.sroa.0.0.copyload, ptr %y, align 1
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #1

attributes #0 = { inlinehint nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
attributes #1 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
