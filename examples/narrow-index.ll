; RUN: opt -S -passes=instcombine,scalarizer %s | FileCheck %s

; CHECK: select
define <3 x i8> @insert(i8 noundef %x, i1 noundef %index, ptr %p, i32 %n) {
  %size = mul i32 %n, 8
  store i32 %size, ptr %p
  %y = add i8 %x, 3
  %v = insertelement <3 x i8> zeroinitializer, i8 %y, i1 %index
  %r = xor <3 x i8> %v, <i8 1, i8 2, i8 3>
  ret <3 x i8> %r
}

define i32 @twice(i32 noundef %x) {
  %r = add i32 %x, %x
  ret i32 %r
}
