; Address spaces. Space 1 has narrow pointers, space 2 a narrow index, and space 4 no integer form.
; Each pair's name ends in its verdict, which is model-labelled.

target datalayout = "p1:32:32-p2:64:64:64:32-ni:4"

define i8 @src_store_is_forwarded_proved(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  store i8 1, ptr addrspace(1) %p
  store i8 2, ptr addrspace(1) %q
  %r = load i8, ptr addrspace(1) %q
  ret i8 %r
}

define i8 @tgt_store_is_forwarded_proved(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  store i8 1, ptr addrspace(1) %p
  store i8 2, ptr addrspace(1) %q
  ret i8 2
}

; REASON: memory mismatch
define i8 @src_store_is_forwarded_wrongly_refuted(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  store i8 1, ptr addrspace(1) %p
  store i8 2, ptr addrspace(1) %q
  %r = load i8, ptr addrspace(1) %q
  ret i8 %r
}

define i8 @tgt_store_is_forwarded_wrongly_refuted(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  store i8 2, ptr addrspace(1) %q
  store i8 1, ptr addrspace(1) %p
  ret i8 2
}

define ptr addrspace(2) @src_index_wraps_at_its_width_proved(ptr addrspace(2) %p) {
  %r = getelementptr i8, ptr addrspace(2) %p, i64 4294967297
  ret ptr addrspace(2) %r
}

define ptr addrspace(2) @tgt_index_wraps_at_its_width_proved(ptr addrspace(2) %p) {
  %r = getelementptr i8, ptr addrspace(2) %p, i32 1
  ret ptr addrspace(2) %r
}

; REASON: value mismatch
define ptr addrspace(2) @src_index_wraps_at_its_width_wrongly_refuted(ptr addrspace(2) %p) {
  %r = getelementptr i8, ptr addrspace(2) %p, i64 4294967297
  ret ptr addrspace(2) %r
}

define ptr addrspace(2) @tgt_index_wraps_at_its_width_wrongly_refuted(ptr addrspace(2) %p) {
  ret ptr addrspace(2) %p
}

; REASON: value mismatch
define i8 @src_spaces_may_alias_refuted(ptr %p, ptr addrspace(3) %q) {
  store i8 1, ptr %p
  store i8 2, ptr addrspace(3) %q
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @tgt_spaces_may_alias_refuted(ptr %p, ptr addrspace(3) %q) {
  store i8 1, ptr %p
  store i8 2, ptr addrspace(3) %q
  ret i8 1
}

define i8 @src_cast_reaches_the_same_byte_proved(ptr %p) {
  %q = addrspacecast ptr %p to ptr addrspace(3)
  %r = load i8, ptr addrspace(3) %q
  ret i8 %r
}

define i8 @tgt_cast_reaches_the_same_byte_proved(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

; REASON: value mismatch
define i8 @src_cast_reaches_the_same_byte_wrongly_refuted(ptr %p) {
  %q = addrspacecast ptr %p to ptr addrspace(3)
  %r = load i8, ptr addrspace(3) %q
  ret i8 %r
}

define i8 @tgt_cast_reaches_the_same_byte_wrongly_refuted(ptr %p) {
  %r = load i8, ptr %p
  %s = xor i8 %r, 1
  ret i8 %s
}

define ptr addrspace(4) @src_offsets_without_an_integer_form_proved(ptr addrspace(4) %p) {
  %q = getelementptr i8, ptr addrspace(4) %p, i64 1
  %r = getelementptr i8, ptr addrspace(4) %q, i64 2
  ret ptr addrspace(4) %r
}

define ptr addrspace(4) @tgt_offsets_without_an_integer_form_proved(ptr addrspace(4) %p) {
  %r = getelementptr i8, ptr addrspace(4) %p, i64 3
  ret ptr addrspace(4) %r
}

; REASON: value mismatch
define ptr addrspace(4) @src_offsets_without_an_integer_form_wrongly_refuted(ptr addrspace(4) %p) {
  %q = getelementptr i8, ptr addrspace(4) %p, i64 1
  %r = getelementptr i8, ptr addrspace(4) %q, i64 2
  ret ptr addrspace(4) %r
}

define ptr addrspace(4) @tgt_offsets_without_an_integer_form_wrongly_refuted(ptr addrspace(4) %p) {
  %r = getelementptr i8, ptr addrspace(4) %p, i64 2
  ret ptr addrspace(4) %r
}
