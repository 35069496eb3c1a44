; RUN: opt < %s -passes=instcombine -S | FileCheck %s

; CHECK-LABEL: @times_eight(
; CHECK-NEXT: shl i32 %x
define i32 @times_eight(i32 %x) {
  %r = mul i32 %x, 8
  ret i32 %r
}
