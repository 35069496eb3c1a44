; RUN: opt -passes=sroa %s -o %t.bc
; RUN: opt -passes=instsimplify -S %t.bc | FileCheck %s
; RUN: not opt -passes=no-such-pass -disable-output %s 2>&1 | FileCheck %s --check-prefix=ERROR

; CHECK: ret i16 %x
; ERROR: unknown pass name 'no-such-pass'
define i16 @through_memory(i16 %x) {
  %slot = alloca i16
  store i16 %x, ptr %slot
  %y = load i16, ptr %slot
  %r = xor i16 %y, 0
  ret i16 %r
}
