; The sizes, alignments and addresses of globals.
; Each pair's name ends in its verdict, which is model-labelled.

target datalayout = "Fn32"

@t = external global { i32, [0 x i32] }

; REASON: value mismatch
define i32 @src_declared_size_is_a_minimum_refuted(i1 %c) {
  %i = zext i1 %c to i64
  %q = getelementptr i32, ptr @t, i64 %i
  %v = load i32, ptr %q
  ret i32 %v
}

define i32 @tgt_declared_size_is_a_minimum_refuted(i1 %c) {
  %v = load i32, ptr @t
  ret i32 %v
}

@t2 = weak global i32 0

; REASON: value mismatch
define i32 @src_weak_size_is_a_minimum_refuted(i1 %c) {
  %i = zext i1 %c to i64
  %q = getelementptr i32, ptr @t2, i64 %i
  %v = load i32, ptr %q
  ret i32 %v
}

define i32 @tgt_weak_size_is_a_minimum_refuted(i1 %c) {
  %v = load i32, ptr @t2
  ret i32 %v
}

@a = unnamed_addr constant i8 1
@b = unnamed_addr constant i8 1

; REASON: value mismatch
define i1 @src_unnamed_constants_may_merge_refuted() {
  ret i1 false
}

define i1 @tgt_unnamed_constants_may_merge_refuted() {
  %c = icmp eq ptr @a, @b
  ret i1 %c
}

@t3 = global i64 0

define i64 @src_preferred_alignment_proved() {
  %v = load i64, ptr @t3, align 4
  ret i64 %v
}

define i64 @tgt_preferred_alignment_proved() {
  %v = load i64, ptr @t3, align 8
  ret i64 %v
}

declare void @k() align 4

define i64 @src_function_alignment_proved() {
  %a = ptrtoint ptr @k to i64
  %m = and i64 %a, 3
  ret i64 %m
}

define i64 @tgt_function_alignment_proved() {
  ret i64 0
}

define void @k2() prefix i32 123 { ret void }

; REASON: the prefix data of @k2
define i32 @src_prefix_data_unsupported() {
  %a = getelementptr i32, ptr @k2, i32 -1
  %b = load i32, ptr %a, align 1
  ret i32 %b
}

define i32 @tgt_prefix_data_unsupported() {
  ret i32 0
}

@x = internal global i8 0
declare void @k3() nocallback nosync

; REASON: a rewrite that may rest on nocallback at a call
define i8 @src_private_global_and_nocallback_unsupported() {
  store i8 1, ptr @x
  call void @k3()
  %v = load i8, ptr @x
  ret i8 %v
}

define i8 @tgt_private_global_and_nocallback_unsupported() {
  store i8 1, ptr @x
  call void @k3()
  ret i8 1
}
