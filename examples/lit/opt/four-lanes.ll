; RUN: opt -S -passes=slp-vectorizer -mtriple=x86_64-unknown-linux-gnu \
; RUN:   -mattr=+avx2 %s | FileCheck %s

; CHECK: add <4 x i64>
define void @increment(ptr %p0) {
  %p1 = getelementptr inbounds i64, ptr %p0, i64 1
  %p2 = getelementptr inbounds i64, ptr %p0, i64 2
  %p3 = getelementptr inbounds i64, ptr %p0, i64 3
  %x0 = load i64, ptr %p0
  %x1 = load i64, ptr %p1
  %x2 = load i64, ptr %p2
  %x3 = load i64, ptr %p3
  %y0 = add i64 %x0, 1
  %y1 = add i64 %x1, 1
  %y2 = add i64 %x2, 1
  %y3 = add i64 %x3, 1
  store i64 %y0, ptr %p0
  store i64 %y1, ptr %p1
  store i64 %y2, ptr %p2
  store i64 %y3, ptr %p3
  ret void
}

; CHECK-LABEL: @untouched(
define i64 @untouched(i64 %x) {
  ret i64 %x
}
