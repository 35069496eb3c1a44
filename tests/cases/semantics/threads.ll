; Volatile and atomic accesses, and fences.
; Each pair's name ends in its verdict, which is model-labelled.

@flag = global ptr null

declare noalias ptr @malloc(i64)

define i8 @src_volatile_loads_stay_proved(ptr %p) {
  %a = load volatile i8, ptr %p
  %b = load volatile i8, ptr %p
  %r = or i8 %b, 0
  ret i8 %r
}

define i8 @tgt_volatile_loads_stay_proved(ptr %p) {
  %a = load volatile i8, ptr %p
  %b = load volatile i8, ptr %p
  ret i8 %b
}

; REASON: effects mismatch
define i8 @src_volatile_loads_stay_wrongly_refuted(ptr %p) {
  %a = load volatile i8, ptr %p
  %b = load volatile i8, ptr %p
  %r = or i8 %b, 0
  ret i8 %r
}

define i8 @tgt_volatile_loads_stay_wrongly_refuted(ptr %p) {
  %a = load volatile i8, ptr %p
  ret i8 %a
}

; REASON: call mismatch
define void @src_volatile_stores_keep_their_order_refuted(ptr %p, ptr %q) {
  store volatile i8 1, ptr %p
  store volatile i8 2, ptr %q
  ret void
}

define void @tgt_volatile_stores_keep_their_order_refuted(ptr %p, ptr %q) {
  store volatile i8 2, ptr %q
  store volatile i8 1, ptr %p
  ret void
}

define void @src_store_before_a_release_proved(ptr %p, ptr %f) {
  store i8 6, ptr %p
  store i8 7, ptr %p
  store atomic i8 1, ptr %f release, align 1
  ret void
}

define void @tgt_store_before_a_release_proved(ptr %p, ptr %f) {
  store i8 7, ptr %p
  store atomic i8 1, ptr %f release, align 1
  ret void
}

; REASON: memory mismatch
define void @src_store_before_a_release_wrongly_refuted(ptr %p, ptr %f) {
  store i8 6, ptr %p
  store i8 7, ptr %p
  store atomic i8 1, ptr %f release, align 1
  ret void
}

define void @tgt_store_before_a_release_wrongly_refuted(ptr %p, ptr %f) {
  store atomic i8 1, ptr %f release, align 1
  store i8 7, ptr %p
  ret void
}

define i8 @src_load_after_an_acquire_proved(ptr %p, ptr %f) {
  %a = load atomic i8, ptr %f acquire, align 1
  %x = load i8, ptr %p
  %y = load i8, ptr %p
  ret i8 %y
}

define i8 @tgt_load_after_an_acquire_proved(ptr %p, ptr %f) {
  %a = load atomic i8, ptr %f acquire, align 1
  %x = load i8, ptr %p
  ret i8 %x
}

; REASON: value mismatch
define i8 @src_load_after_an_acquire_wrongly_refuted(ptr %p, ptr %f) {
  %a = load atomic i8, ptr %f acquire, align 1
  %x = load i8, ptr %p
  %y = load i8, ptr %p
  ret i8 %y
}

define i8 @tgt_load_after_an_acquire_wrongly_refuted(ptr %p, ptr %f) {
  %x = load i8, ptr %p
  %a = load atomic i8, ptr %f acquire, align 1
  ret i8 %x
}

; REASON: call mismatch
define void @src_ordering_is_weakened_refuted(ptr %f) {
  store atomic i8 1, ptr %f release, align 1
  ret void
}

define void @tgt_ordering_is_weakened_refuted(ptr %f) {
  store atomic i8 1, ptr %f monotonic, align 1
  ret void
}

; REASON: an atomic ordering that the target makes stronger
define void @src_ordering_is_strengthened_unsupported(ptr %f) {
  store atomic i8 1, ptr %f release, align 1
  ret void
}

define void @tgt_ordering_is_strengthened_unsupported(ptr %f) {
  store atomic i8 1, ptr %f seq_cst, align 1
  ret void
}

define i8 @src_update_proved(ptr %p) {
  %r = atomicrmw sub ptr %p, i8 1 seq_cst
  ret i8 %r
}

define i8 @tgt_update_proved(ptr %p) {
  %r = atomicrmw add ptr %p, i8 -1 seq_cst
  ret i8 %r
}

; REASON: call mismatch
define i8 @src_update_wrongly_refuted(ptr %p) {
  %r = atomicrmw sub ptr %p, i8 1 seq_cst
  ret i8 %r
}

define i8 @tgt_update_wrongly_refuted(ptr %p) {
  %r = atomicrmw add ptr %p, i8 1 seq_cst
  ret i8 %r
}

define i1 @src_strong_exchange_proved(ptr %p) {
  %x = cmpxchg ptr %p, i8 0, i8 1 seq_cst seq_cst
  %v = extractvalue { i8, i1 } %x, 0
  %r = icmp eq i8 %v, 0
  ret i1 %r
}

define i1 @tgt_strong_exchange_proved(ptr %p) {
  %x = cmpxchg ptr %p, i8 0, i8 1 seq_cst seq_cst
  %r = extractvalue { i8, i1 } %x, 1
  ret i1 %r
}

; REASON: value mismatch
define i1 @src_weak_exchange_refuted(ptr %p) {
  %x = cmpxchg weak ptr %p, i8 0, i8 1 seq_cst seq_cst
  %v = extractvalue { i8, i1 } %x, 0
  %r = icmp eq i8 %v, 0
  ret i1 %r
}

define i1 @tgt_weak_exchange_refuted(ptr %p) {
  %x = cmpxchg weak ptr %p, i8 0, i8 1 seq_cst seq_cst
  %r = extractvalue { i8, i1 } %x, 1
  ret i1 %r
}

define void @src_fence_proved() {
  fence acquire
  fence seq_cst
  fence seq_cst
  ret void
}

define void @tgt_fence_proved() {
  fence seq_cst
  ret void
}

; REASON: effects mismatch
define void @src_fence_wrongly_refuted() {
  fence acquire
  fence seq_cst
  fence seq_cst
  ret void
}

define void @tgt_fence_wrongly_refuted() {
  ret void
}

define i8 @src_unordered_load_proved(ptr %p) {
  %a = load atomic i8, ptr %p unordered, align 1
  %b = load atomic i8, ptr %p unordered, align 1
  ret i8 %b
}

define i8 @tgt_unordered_load_proved(ptr %p) {
  %a = load atomic i8, ptr %p unordered, align 1
  ret i8 %a
}

; REASON: target is more undefined
define i8 @src_unordered_load_wrongly_refuted(ptr %p) {
  %a = load atomic i8, ptr %p unordered, align 1
  %b = load atomic i8, ptr %p unordered, align 1
  ret i8 %b
}

define i8 @tgt_unordered_load_wrongly_refuted(ptr %p) {
  %a = load i8, ptr %p
  ret i8 %a
}

define i8 @src_private_object_proved() {
  %a = alloca i8
  store atomic i8 3, ptr %a seq_cst, align 1
  %r = load atomic i8, ptr %a seq_cst, align 1
  ret i8 %r
}

define i8 @tgt_private_object_proved() {
  ret i8 3
}

; REASON: value mismatch
define i8 @src_private_object_wrongly_refuted() {
  %a = alloca i8
  store atomic i8 3, ptr %a seq_cst, align 1
  %r = load atomic i8, ptr %a seq_cst, align 1
  ret i8 %r
}

define i8 @tgt_private_object_wrongly_refuted() {
  ret i8 0
}
