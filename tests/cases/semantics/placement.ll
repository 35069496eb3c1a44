; Where the source's locals may lie: only in places that are known to be free.
; Each pair's name ends in its verdict, which is model-labelled.

declare void @llvm.assume(i1)
declare void @see(ptr)
declare ptr @malloc(i64)

; REASON: value mismatch
define i8 @src_local_assumed_to_differ_refuted(ptr noundef nonnull align 8 %p) {
  %a = alloca i32
  %c = icmp ne ptr %a, %p
  call void @llvm.assume(i1 %c)
  ret i8 1
}

define i8 @tgt_local_assumed_to_differ_refuted(ptr noundef nonnull align 8 %p) {
  ret i8 2
}

; REASON: value mismatch
define i8 @src_local_assumed_to_differ_and_kept_refuted(ptr noundef %p) {
  %a = alloca i32
  %c = icmp ne ptr %a, %p
  call void @llvm.assume(i1 %c)
  ret i8 1
}

define i8 @tgt_local_assumed_to_differ_and_kept_refuted(ptr noundef %p) {
  %a = alloca i32
  %c = icmp ne ptr %a, %p
  call void @llvm.assume(i1 %c)
  ret i8 2
}

; REASON: value mismatch
define i8 @src_one_address_avoided_refuted() {
  %a = alloca i32
  %i = ptrtoint ptr %a to i64
  %c = icmp ne i64 %i, 4096
  call void @llvm.assume(i1 %c)
  ret i8 1
}

define i8 @tgt_one_address_avoided_refuted() {
  ret i8 2
}

; REASON: value mismatch
define i8 @src_high_address_assumed_refuted() {
  %a = alloca i32
  %i = ptrtoint ptr %a to i64
  %c = icmp ugt i64 %i, 4096
  call void @llvm.assume(i1 %c)
  ret i8 1
}

define i8 @tgt_high_address_assumed_refuted() {
  ret i8 2
}

; REASON: value mismatch
define i64 @src_address_becomes_a_constant_refuted() {
  %a = alloca i32
  %i = ptrtoint ptr %a to i64
  ret i64 %i
}

define i64 @tgt_address_becomes_a_constant_refuted() {
  ret i64 4096
}

; REASON: value mismatch
define i8 @src_heap_object_assumed_to_differ_refuted(ptr noundef nonnull align 16 %p) {
  %a = call ptr @malloc(i64 4)
  %c = icmp ne ptr %a, %p
  call void @llvm.assume(i1 %c)
  ret i8 1
}

define i8 @tgt_heap_object_assumed_to_differ_refuted(ptr noundef nonnull align 16 %p) {
  ret i8 2
}

define i1 @src_comparison_folds_to_false_proved(ptr noundef %p) {
  %a = alloca i32
  %c = icmp eq ptr %a, %p
  ret i1 %c
}

define i1 @tgt_comparison_folds_to_false_proved(ptr noundef %p) {
  ret i1 false
}

; REASON: value mismatch
define i1 @src_comparison_folds_to_true_refuted(ptr noundef %p) {
  %a = alloca i32
  %c = icmp eq ptr %a, %p
  ret i1 %c
}

define i1 @tgt_comparison_folds_to_true_refuted(ptr noundef %p) {
  ret i1 true
}

define i1 @src_three_comparisons_fold_proved(ptr noundef %p, ptr noundef %q, ptr noundef %r) {
  %a = alloca i32
  %c = icmp eq ptr %a, %p
  %d = icmp eq ptr %a, %q
  %e = icmp eq ptr %a, %r
  %x = or i1 %c, %d
  %y = or i1 %x, %e
  ret i1 %y
}

define i1 @tgt_three_comparisons_fold_proved(ptr noundef %p, ptr noundef %q, ptr noundef %r) {
  ret i1 false
}

; REASON: value mismatch
define i1 @src_comparison_of_a_seen_local_folds_refuted(ptr noundef %p) {
  %a = alloca i32
  call void @see(ptr %a)
  %c = icmp eq ptr %a, %p
  ret i1 %c
}

define i1 @tgt_comparison_of_a_seen_local_folds_refuted(ptr noundef %p) {
  %a = alloca i32
  call void @see(ptr %a)
  ret i1 false
}

; REASON: value mismatch
define i1 @src_order_of_two_locals_folds_refuted() {
  %a = alloca i32
  %b = alloca i32
  %c = icmp ult ptr %a, %b
  ret i1 %c
}

define i1 @tgt_order_of_two_locals_folds_refuted() {
  ret i1 true
}

define i1 @src_two_locals_need_not_touch_proved() {
  %a = alloca i32
  %b = alloca i32
  %e = getelementptr i8, ptr %b, i64 4
  %c = icmp eq ptr %a, %e
  ret i1 %c
}

define i1 @tgt_two_locals_need_not_touch_proved() {
  ret i1 false
}

; REASON: value mismatch
define i1 @src_two_locals_cannot_be_made_to_touch_refuted() {
  %a = alloca i32
  %b = alloca i32
  %e = getelementptr i8, ptr %b, i64 4
  %c = icmp eq ptr %a, %e
  ret i1 %c
}

define i1 @tgt_two_locals_cannot_be_made_to_touch_refuted() {
  ret i1 true
}

define i8 @src_local_may_be_no_better_aligned_than_it_asks_vacuously_proved() {
  %a = alloca i32, align 4
  store i32 0, ptr %a, align 8
  ret i8 1
}

define i8 @tgt_local_may_be_no_better_aligned_than_it_asks_vacuously_proved() {
  ret i8 2
}
