; Exceptions, indirect branches, loops with two entries, bundles, assembly and further arguments.
; Each pair's name ends in its verdict, which is model-labelled.

@t = thread_local global i32 0
@g = global i32 0
@other = alias i32, ptr @g

declare i32 @__gxx_personality_v0(...)
declare void @may_throw()
declare void @never_throws() nounwind
declare void @clean() nounwind
declare void @together() convergent
declare noalias ptr @fresh()

define void @src_empty_cleanup_proved() personality ptr @__gxx_personality_v0 {
  invoke void @may_throw() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

define void @tgt_empty_cleanup_proved() personality ptr @__gxx_personality_v0 {
  call void @may_throw()
  ret void
}

; REASON: effects mismatch
define void @src_empty_cleanup_wrongly_refuted() personality ptr @__gxx_personality_v0 {
  invoke void @may_throw() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

define void @tgt_empty_cleanup_wrongly_refuted() personality ptr @__gxx_personality_v0 {
  invoke void @may_throw() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  ret void
}

define void @src_cleanup_of_a_nounwind_call_proved() personality ptr @__gxx_personality_v0 {
  invoke void @never_throws() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @clean()
  resume { ptr, i32 } %e
}

define void @tgt_cleanup_of_a_nounwind_call_proved() personality ptr @__gxx_personality_v0 {
  call void @never_throws()
  ret void
}

; REASON: effects mismatch
define void @src_cleanup_is_dropped_refuted() personality ptr @__gxx_personality_v0 {
  invoke void @may_throw() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @clean()
  resume { ptr, i32 } %e
}

define void @tgt_cleanup_is_dropped_refuted() personality ptr @__gxx_personality_v0 {
  call void @may_throw()
  ret void
}

define i8 @src_indirect_branch_proved(i1 noundef %c) {
  %to = select i1 %c, ptr blockaddress(@src_indirect_branch_proved, %a), ptr blockaddress(@src_indirect_branch_proved, %a)
  indirectbr ptr %to, [label %a]
a:
  ret i8 1
}

define i8 @tgt_indirect_branch_proved(i1 noundef %c) {
  ret i8 1
}

; REASON: a rewrite that may rest on the address of a block
define i8 @src_branch_to_any_block_unsupported(ptr %to) {
  indirectbr ptr %to, [label %a, label %b]
a:
  ret i8 1
b:
  ret i8 2
}

define i8 @tgt_branch_to_any_block_unsupported(ptr %to) {
  ret i8 1
}

define i2 @src_loop_with_two_entries_proved(i1 noundef %c) {
entry:
  br i1 %c, label %a, label %b
a:
  %x = phi i2 [ 0, %entry ], [ %m, %b ]
  %n = add i2 %x, 1
  %d = icmp eq i2 %n, 3
  br i1 %d, label %out, label %b
b:
  %y = phi i2 [ 1, %entry ], [ %n, %a ]
  %m = add i2 %y, 1
  br label %a
out:
  ret i2 %x
}

define i2 @tgt_loop_with_two_entries_proved(i1 noundef %c) {
  ret i2 2
}

; REASON: value mismatch
define i2 @src_loop_with_two_entries_wrongly_refuted(i1 noundef %c) {
entry:
  br i1 %c, label %a, label %b
a:
  %x = phi i2 [ 0, %entry ], [ %m, %b ]
  %n = add i2 %x, 1
  %d = icmp eq i2 %n, 3
  br i1 %d, label %out, label %b
b:
  %y = phi i2 [ 1, %entry ], [ %n, %a ]
  %m = add i2 %y, 1
  br label %a
out:
  ret i2 %x
}

define i2 @tgt_loop_with_two_entries_wrongly_refuted(i1 noundef %c) {
  ret i2 3
}

define i32 @src_thread_local_proved() {
  %p = call ptr @llvm.threadlocal.address(ptr @t)
  store i32 1, ptr %p
  %q = call ptr @llvm.threadlocal.address(ptr @t)
  %r = load i32, ptr %q
  ret i32 %r
}

define i32 @tgt_thread_local_proved() {
  %p = call ptr @llvm.threadlocal.address(ptr @t)
  store i32 1, ptr %p
  ret i32 1
}

; REASON: memory mismatch
define i32 @src_thread_local_wrongly_refuted() {
  %p = call ptr @llvm.threadlocal.address(ptr @t)
  store i32 1, ptr %p
  %q = call ptr @llvm.threadlocal.address(ptr @t)
  %r = load i32, ptr %q
  ret i32 %r
}

define i32 @tgt_thread_local_wrongly_refuted() {
  ret i32 1
}

define i32 @src_alias_proved() {
  store i32 1, ptr @g
  store i32 2, ptr @other
  %r = load i32, ptr @g
  ret i32 %r
}

define i32 @tgt_alias_proved() {
  store i32 2, ptr @g
  ret i32 2
}

; REASON: value mismatch
define i32 @src_alias_wrongly_refuted() {
  store i32 1, ptr @g
  store i32 2, ptr @other
  %r = load i32, ptr @g
  ret i32 %r
}

define i32 @tgt_alias_wrongly_refuted() {
  store i32 2, ptr @other
  ret i32 1
}

define i32 @src_assembly_proved(i32 %x) {
  %y = add i32 %x, 0
  %r = call i32 asm sideeffect "inc $0", "=r,0"(i32 %y)
  ret i32 %r
}

define i32 @tgt_assembly_proved(i32 %x) {
  %r = call i32 asm sideeffect "inc $0", "=r,0"(i32 %x)
  ret i32 %r
}

; REASON: call mismatch
define i32 @src_assembly_wrongly_refuted(i32 %x) {
  %y = add i32 %x, 0
  %r = call i32 asm sideeffect "inc $0", "=r,0"(i32 %y)
  ret i32 %r
}

define i32 @tgt_assembly_wrongly_refuted(i32 %x) {
  %r = call i32 asm sideeffect "dec $0", "=r,0"(i32 %x)
  ret i32 %r
}

define void @src_bundle_proved(i32 %x) {
  %y = add i32 %x, 0
  call void @clean() [ "deopt"(i32 %y) ]
  ret void
}

define void @tgt_bundle_proved(i32 %x) {
  call void @clean() [ "deopt"(i32 %x) ]
  ret void
}

; REASON: a rewrite that may rest on the operand bundle "deopt"
define void @src_bundle_wrongly_unsupported(i32 %x) {
  %y = add i32 %x, 0
  call void @clean() [ "deopt"(i32 %y) ]
  ret void
}

define void @tgt_bundle_wrongly_unsupported(i32 %x) {
  call void @clean() [ "deopt"(i32 0) ]
  ret void
}

define void @src_convergent_proved(i1 noundef %c, i1 noundef %d) convergent {
  %e = and i1 %c, true
  br i1 %e, label %a, label %b
a:
  call void @together()
  ret void
b:
  call void @together()
  ret void
}

define void @tgt_convergent_proved(i1 noundef %c, i1 noundef %d) convergent {
  br i1 %c, label %a, label %b
a:
  call void @together()
  ret void
b:
  call void @together()
  ret void
}

; REASON: a change of the control flow around a `convergent` call
define void @src_convergent_wrongly_unsupported(i1 noundef %c, i1 noundef %d) convergent {
  %e = and i1 %c, true
  br i1 %e, label %a, label %b
a:
  call void @together()
  ret void
b:
  call void @together()
  ret void
}

define void @tgt_convergent_wrongly_unsupported(i1 noundef %c, i1 noundef %d) convergent {
  br i1 %d, label %a, label %b
a:
  call void @together()
  ret void
b:
  call void @together()
  ret void
}

define i8 @src_fresh_result_proved(ptr %p) {
  %n = call ptr @fresh()
  store i8 1, ptr %p
  store i8 2, ptr %n
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @tgt_fresh_result_proved(ptr %p) {
  %n = call ptr @fresh()
  store i8 1, ptr %p
  store i8 2, ptr %n
  ret i8 1
}

; REASON: a rewrite that may rest on `noalias` on a result
define i8 @src_fresh_result_wrongly_unsupported(ptr %p) {
  %n = call ptr @fresh()
  store i8 1, ptr %p
  store i8 2, ptr %n
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @tgt_fresh_result_wrongly_unsupported(ptr %p) {
  %n = call ptr @fresh()
  store i8 1, ptr %p
  store i8 2, ptr %n
  ret i8 2
}

define i8 @src_invariant_load_proved(ptr %p) {
  %a = load i8, ptr %p, !invariant.load !{}
  call void @clean()
  %b = load i8, ptr %p
  ret i8 %b
}

define i8 @tgt_invariant_load_proved(ptr %p) {
  %a = load i8, ptr %p, !invariant.load !{}
  call void @clean()
  ret i8 %a
}

; REASON: !invariant.load, which the target adds
define i8 @src_invariant_load_added_unsupported(ptr %p) {
  %a = load i8, ptr %p
  ret i8 %a
}

define i8 @tgt_invariant_load_added_unsupported(ptr %p) {
  %a = load i8, ptr %p, !invariant.load !{}
  ret i8 %a
}

define i8 @src_invariant_region_proved(ptr %p) {
  store i8 1, ptr %p
  %i = call ptr @llvm.invariant.start(i64 1, ptr %p)
  call void @clean()
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @tgt_invariant_region_proved(ptr %p) {
  store i8 1, ptr %p
  %i = call ptr @llvm.invariant.start(i64 1, ptr %p)
  call void @clean()
  ret i8 1
}

; REASON: a rewrite that may rest on llvm.invariant.start
define i8 @src_invariant_region_has_ended_unsupported(ptr %p) {
  store i8 1, ptr %p
  %i = call ptr @llvm.invariant.start(i64 1, ptr %p)
  call void @llvm.invariant.end(ptr %i, i64 1, ptr %p)
  call void @clean()
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @tgt_invariant_region_has_ended_unsupported(ptr %p) {
  store i8 1, ptr %p
  %i = call ptr @llvm.invariant.start(i64 1, ptr %p)
  call void @llvm.invariant.end(ptr %i, i64 1, ptr %p)
  call void @clean()
  ret i8 1
}

define i64 @src_object_size_proved() {
  %a = alloca [8 x i8]
  %r = call i64 @llvm.objectsize(ptr %a, i1 false, i1 false, i1 false)
  ret i64 %r
}

define i64 @tgt_object_size_proved() {
  ret i64 8
}

; REASON: a rewrite that may rest on what llvm.objectsize may give
define i64 @src_object_size_wrongly_unsupported() {
  %a = alloca [8 x i8]
  %r = call i64 @llvm.objectsize(ptr %a, i1 false, i1 false, i1 false)
  ret i64 %r
}

define i64 @tgt_object_size_wrongly_unsupported() {
  ret i64 7
}

define i1 @src_is_constant_proved() {
  %r = call i1 @llvm.is.constant(i32 4)
  ret i1 %r
}

define i1 @tgt_is_constant_proved() {
  ret i1 true
}

; REASON: a rewrite that may rest on what llvm.is.constant may give
define i1 @src_is_constant_wrongly_unsupported() {
  %r = call i1 @llvm.is.constant(i32 4)
  ret i1 %r
}

define i1 @tgt_is_constant_wrongly_unsupported() {
  ret i1 false
}

define i32 @src_further_arguments_proved(...) {
  %l = alloca ptr
  call void @llvm.va_start(ptr %l)
  %a = va_arg ptr %l, i32
  %k = alloca ptr
  call void @llvm.va_copy(ptr %k, ptr %l)
  %b = va_arg ptr %k, i32
  ret i32 %b
}

define i32 @tgt_further_arguments_proved(...) {
  %l = alloca ptr
  call void @llvm.va_start(ptr %l)
  %a = va_arg ptr %l, i32
  %b = va_arg ptr %l, i32
  ret i32 %b
}

; REASON: value mismatch
define i32 @src_further_arguments_wrongly_refuted(...) {
  %l = alloca ptr
  call void @llvm.va_start(ptr %l)
  %a = va_arg ptr %l, i32
  %k = alloca ptr
  call void @llvm.va_copy(ptr %k, ptr %l)
  %b = va_arg ptr %k, i32
  ret i32 %b
}

define i32 @tgt_further_arguments_wrongly_refuted(...) {
  %l = alloca ptr
  call void @llvm.va_start(ptr %l)
  %a = va_arg ptr %l, i32
  ret i32 %a
}
