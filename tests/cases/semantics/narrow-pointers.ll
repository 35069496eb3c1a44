; Pointers of 16 bits.
; Each pair's name ends in its verdict, which is model-labelled.

target datalayout = "p:16:16"

@wide = global i8 0, align 65536

define i8 @src_offset_wraps_proved(ptr %p) {
  %a = getelementptr i8, ptr %p, i16 32767
  store <2 x i8> <i8 1, i8 2>, ptr %a, align 1
  %b = getelementptr i8, ptr %p, i16 -32768
  %v = load i8, ptr %b
  ret i8 %v
}

define i8 @tgt_offset_wraps_proved(ptr %p) {
  %a = getelementptr i8, ptr %p, i16 32767
  store <2 x i8> <i8 1, i8 2>, ptr %a, align 1
  %b = getelementptr i8, ptr %p, i16 -32768
  %v = load i8, ptr %b
  ret i8 2
}

; REASON: target has undefined behaviour
define i8 @src_more_bytes_than_addresses_refuted(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt_more_bytes_than_addresses_refuted(ptr %p) {
  %v = load i8, ptr %p
  call void @llvm.assume(i1 true) ["dereferenceable"(ptr %p, i64 65537)]
  ret i8 %v
}

define i1 @src_alignment_as_large_as_memory_proved() {
  %c = icmp eq ptr @wide, null
  ret i1 %c
}

define i1 @tgt_alignment_as_large_as_memory_proved() {
  %c = icmp eq ptr @wide, null
  ret i1 false
}
