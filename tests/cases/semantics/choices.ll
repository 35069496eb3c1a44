; What a callee does may depend on what the source chose before the call.
; Each pair's name ends in its verdict, which is model-labelled.

declare void @llvm.assume(i1)
declare void @tell(i1)
declare void @stop()
declare void @go()
declare i8 @next(i8)
declare i8 @read(ptr) nounwind willreturn memory(argmem: read)

; REASON: the rewrite holds only if a callee does the same whatever the source chooses
define i8 @src_callee_may_return_for_one_choice_only_unknown() {
  %x = freeze i1 poison
  call void @tell(i1 %x)
  %c = xor i1 %x, true
  call void @llvm.assume(i1 %c)
  ret i8 1
}

define i8 @tgt_callee_may_return_for_one_choice_only_unknown() {
  call void @tell(i1 false)
  ret i8 2
}

; REASON: the rewrite holds only if a callee does the same whatever the source chooses
define i8 @src_other_branch_calls_what_never_returns_unknown() {
  %x = freeze i1 poison
  br i1 %x, label %yes, label %no
yes:
  call void @stop()
  unreachable
no:
  call void @go()
  ret i8 1
}

define i8 @tgt_other_branch_calls_what_never_returns_unknown() {
  call void @go()
  ret i8 2
}

define i8 @src_one_branch_is_taken_proved() {
  %x = freeze i1 poison
  br i1 %x, label %yes, label %no
yes:
  call void @go()
  ret i8 1
no:
  call void @stop()
  unreachable
}

define i8 @tgt_one_branch_is_taken_proved() {
  call void @go()
  ret i8 1
}

; REASON: the rewrite holds only if a callee does the same whatever the source chooses
define i8 @src_result_may_differ_from_each_choice_unknown() {
  %x = freeze i8 poison
  %r = call i8 @next(i8 %x)
  %c = icmp ne i8 %r, %x
  call void @llvm.assume(i1 %c)
  ret i8 1
}

define i8 @tgt_result_may_differ_from_each_choice_unknown() {
  %r = call i8 @next(i8 0)
  ret i8 2
}

; REASON: the rewrite holds only if a callee does the same whatever the source chooses
define i8 @src_choice_reaches_a_reader_through_memory_unknown(ptr noundef %p) {
  %x = freeze i8 poison
  store i8 %x, ptr %p
  %r = call i8 @read(ptr %p)
  store i8 0, ptr %p
  %d = sub i8 %r, %x
  ret i8 %d
}

define i8 @tgt_choice_reaches_a_reader_through_memory_unknown(ptr noundef %p) {
  store i8 0, ptr %p
  ret i8 0
}
