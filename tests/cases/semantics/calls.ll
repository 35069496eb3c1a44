; Calls to unknown functions, and loops.
; Each pair's name ends in its verdict, which is model-labelled.

declare void @unknown()
declare void @take(ptr)
declare void @look(ptr readonly captures(none))
declare void @use(i8)
declare i8 @pure(i8) memory(none) nounwind willreturn
declare i8 @reader(ptr) memory(argmem: read) nounwind willreturn

; REASON: effects mismatch
define void @src_call_dropped_refuted() {
  call void @unknown()
  ret void
}

define void @tgt_call_dropped_refuted() {
  ret void
}

; REASON: call mismatch
define void @src_call_added_refuted() {
  ret void
}

define void @tgt_call_added_refuted() {
  call void @unknown()
  ret void
}

; REASON: call mismatch
define void @src_calls_swapped_refuted() {
  call void @use(i8 1)
  call void @use(i8 2)
  ret void
}

define void @tgt_calls_swapped_refuted() {
  call void @use(i8 2)
  call void @use(i8 1)
  ret void
}

define void @src_argument_refined_proved(i8 %x) {
  %y = add nsw i8 %x, 1
  call void @use(i8 %y)
  ret void
}

define void @tgt_argument_refined_proved(i8 %x) {
  %y = add i8 %x, 1
  call void @use(i8 %y)
  ret void
}

; REASON: value mismatch
define i8 @src_callee_writes_refuted(ptr %p) {
  store i8 1, ptr %p
  call void @unknown()
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_callee_writes_refuted(ptr %p) {
  store i8 1, ptr %p
  call void @unknown()
  ret i8 1
}

define i8 @src_noalias_hides_from_callee_proved(ptr noalias %p) {
  store i8 1, ptr %p
  call void @unknown()
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_noalias_hides_from_callee_proved(ptr noalias %p) {
  store i8 1, ptr %p
  call void @unknown()
  ret i8 1
}

define i8 @src_private_alloca_proved() {
  %p = alloca i8
  store i8 1, ptr %p
  call void @look(ptr %p)
  call void @unknown()
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_private_alloca_proved() {
  %p = alloca i8
  store i8 1, ptr %p
  call void @look(ptr %p)
  call void @unknown()
  ret i8 1
}

; REASON: value mismatch
define i8 @src_escaped_alloca_refuted() {
  %p = alloca i8
  call void @take(ptr %p)
  store i8 1, ptr %p
  call void @unknown()
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_escaped_alloca_refuted() {
  %p = alloca i8
  call void @take(ptr %p)
  store i8 1, ptr %p
  call void @unknown()
  ret i8 1
}

; REASON: value mismatch
define i8 @src_escape_through_alloca_refuted() {
  %p = alloca i8
  %q = alloca ptr
  store i8 1, ptr %p
  store ptr %p, ptr %q
  call void @look(ptr %q)
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_escape_through_alloca_refuted() {
  %p = alloca i8
  %q = alloca ptr
  store i8 1, ptr %p
  store ptr %p, ptr %q
  call void @look(ptr %q)
  ret i8 1
}

; REASON: call mismatch
define void @src_callee_sees_alloca_refuted() {
  %p = alloca i8
  store i8 1, ptr %p
  call void @look(ptr %p)
  ret void
}

define void @tgt_callee_sees_alloca_refuted() {
  %p = alloca i8
  store i8 2, ptr %p
  call void @look(ptr %p)
  ret void
}

define i8 @src_pure_merged_proved(i8 noundef %x) {
  %a = call i8 @pure(i8 %x)
  %b = call i8 @pure(i8 %x)
  %d = sub i8 %a, %b
  ret i8 %d
}

define i8 @tgt_pure_merged_proved(i8 noundef %x) {
  ret i8 0
}

; REASON: call mismatch
define i8 @src_pure_speculated_refuted(i8 %x) {
  ret i8 0
}

define i8 @tgt_pure_speculated_refuted(i8 %x) {
  %a = call i8 @pure(i8 %x)
  ret i8 0
}

; REASON: call mismatch
define i8 @src_reader_across_store_refuted(ptr %p) {
  store i8 1, ptr %p
  %v = call i8 @reader(ptr %p)
  ret i8 %v
}

define i8 @tgt_reader_across_store_refuted(ptr %p) {
  %v = call i8 @reader(ptr %p)
  store i8 1, ptr %p
  ret i8 %v
}

; REASON: target has undefined behaviour
define void @src_nounwind_added_refuted() {
  call void @unknown()
  ret void
}

define void @tgt_nounwind_added_refuted() nounwind {
  call void @unknown()
  ret void
}

; REASON: target has undefined behaviour
define i8 @src_division_hoisted_refuted(i8 %x) {
  call void @unknown()
  %d = udiv i8 1, %x
  ret i8 %d
}

define i8 @tgt_division_hoisted_refuted(i8 %x) {
  %d = udiv i8 1, %x
  call void @unknown()
  ret i8 %d
}

define void @src_trap_ends_the_run_proved(ptr %p) {
  call void @llvm.trap()
  store i8 0, ptr %p
  ret void
}

define void @tgt_trap_ends_the_run_proved(ptr %p) {
  call void @llvm.trap()
  unreachable
}

define i2 @src_short_loop_proved(i2 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i2 [ 0, %entry ], [ %j, %loop ]
  %j = add i2 %i, 1
  %c = icmp eq i2 %i, %n
  br i1 %c, label %exit, label %loop
exit:
  ret i2 %i
}

define i2 @tgt_short_loop_proved(i2 noundef %n) {
  ret i2 %n
}

; REASON: 8 turns of each loop in the source and 8 in the target
define i8 @src_long_loop_bounded(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %j = add i8 %i, 1
  %c = icmp eq i8 %i, %n
  br i1 %c, label %exit, label %loop
exit:
  ret i8 %i
}

define i8 @tgt_long_loop_bounded(i8 noundef %n) {
  ret i8 %n
}

define i8 @src_constant_loop_proved(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %j = add i8 %i, 1
  %c = icmp eq i8 %i, 100
  br i1 %c, label %exit, label %loop
exit:
  ret i8 %i
}

define i8 @tgt_constant_loop_proved(i8 noundef %n) {
  ret i8 100
}

; REASON: value mismatch
define i8 @src_loop_refuted(i8 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %j, %loop ]
  %j = add i8 %i, 1
  %c = icmp eq i8 %i, %n
  br i1 %c, label %exit, label %loop
exit:
  ret i8 %i
}

define i8 @tgt_loop_refuted(i8 noundef %n) {
  ret i8 0
}

; REASON: no run was found that finishes within 8 turns of each loop in the source and 8 in the target; raise --src-unroll and --tgt-unroll
define i8 @src_endless_loop_unknown() {
entry:
  br label %loop
loop:
  br label %loop
}

define i8 @tgt_endless_loop_unknown() {
  ret i8 0
}

declare i8 @change(ptr captures(none)) nounwind willreturn memory(argmem: readwrite)

define i8 @src_later_call_finds_more_poison_proved(ptr noundef %p) {
  store i8 0, ptr %p
  store i8 1, ptr %p
  %a = call i8 @change(ptr %p)
  store i8 1, ptr %p
  %b = call i8 @change(ptr %p)
  ret i8 %b
}

define i8 @tgt_later_call_finds_more_poison_proved(ptr noundef %p) {
  store i8 1, ptr %p
  %a = call i8 @change(ptr %p)
  store i8 1, ptr %p
  %b = call i8 @change(ptr %p)
  ret i8 %b
}
