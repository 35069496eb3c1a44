; A rewrite of @_RNvXsF_NtNtCsgEmfK2I1SDS_4core4iter5rangejNtB5_4Step13steps_between by instcombine
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define fastcc void @src(ptr dead_on_unwind noalias noundef nonnull writable sret([24 x i8]) align 8 captures(none) dereferenceable(24) %_0, ptr noalias noundef nonnull readonly align 8 captures(address, read_provenance) dereferenceable(8) %start1, ptr noalias noundef nonnull readonly align 8 captures(address, read_provenance) dereferenceable(8) %end) unnamed_addr #0 {

start:
  %_4 = load i64, ptr %start1, align 8, !noundef !0
  %_5 = load i64, ptr %end, align 8, !noundef !0
  %_3 = icmp ule i64 %_4, %_5
  br i1 %_3, label %bb1, label %bb2

bb2:
  store i64 0, ptr %_0, align 8
  %0 = getelementptr inbounds nuw i8, ptr %_0, i64 8
  store i64 0, ptr %0, align 8
  %1 = getelementptr inbounds nuw i8, ptr %0, i64 8
  store i64 undef, ptr %1, align 8
  br label %bb3

bb1:
  %steps = sub i64 %_5, %_4
  store i64 %steps, ptr %_0, align 8
  %2 = getelementptr inbounds nuw i8, ptr %_0, i64 8
  store i64 1, ptr %2, align 8
  %3 = getelementptr inbounds nuw i8, ptr %2, i64 8
  store i64 %steps, ptr %3, align 8
  br label %bb3

bb3:
  ret void
}

define fastcc void @tgt(ptr dead_on_unwind noalias noundef nonnull writable sret([24 x i8]) align 8 captures(none) dereferenceable(24) %_0, ptr noalias noundef nonnull readonly align 8 captures(address, read_provenance) dereferenceable(8) %start1, ptr noalias noundef nonnull readonly align 8 captures(address, read_provenance) dereferenceable(8) %end) unnamed_addr #0 {

start:
  %_4 = load i64, ptr %start1, align 8, !noundef !1
  %_5 = load i64, ptr %end, align 8, !noundef !1
  %_3.not = icmp ugt i64 %_4, %_5
  br i1 %_3.not, label %bb2, label %bb1

bb2:
  store i64 0, ptr %_0, align 8
  %0 = getelementptr inbounds nuw i8, ptr %_0, i64 8
  store i64 0, ptr %0, align 8
  br label %bb3

bb1:
  %steps = sub nuw i64 %_5, %_4
  store i64 %steps, ptr %_0, align 8
  %1 = getelementptr inbounds nuw i8, ptr %_0, i64 8
  store i64 1, ptr %1, align 8
  %2 = getelementptr inbounds nuw i8, ptr %_0, i64 16
  store i64 %steps, ptr %2, align 8
  br label %bb3

bb3:
  ret void
}

attributes #0 = { inlinehint nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }

!0 = !{}
!1 = !{}
