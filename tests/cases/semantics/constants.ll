; Constants, and operands that are repeated.
; Each pair's name ends in its verdict, which is model-labelled.

@g = constant [2 x b8] c"ab"

; REASON: value mismatch
define i8 @src_byte_string_misread_refuted() {
  %r = load i8, ptr @g
  ret i8 %r
}

define i8 @tgt_byte_string_misread_refuted() {
  ret i8 5
}

define i8 @src_byte_string_in_a_global_proved() {
  %r = load i8, ptr @g
  ret i8 %r
}

define i8 @tgt_byte_string_in_a_global_proved() {
  ret i8 97
}

define [2 x b8] @src_byte_string_as_a_list_proved() {
  ret [2 x b8] c"ab"
}

define [2 x b8] @tgt_byte_string_as_a_list_proved() {
  ret [2 x b8] [b8 97, b8 98]
}

define i8 @src_byte_string_element_proved() {
  %b = extractvalue [2 x b8] c"ab", 1
  %r = bitcast b8 %b to i8
  ret i8 %r
}

define i8 @tgt_byte_string_element_proved() {
  ret i8 98
}

; REASON: value mismatch
define i8 @src_splat_of_undef_added_refuted() {
  ret i8 0
}

define i8 @tgt_splat_of_undef_added_refuted() {
  %r = call i8 @llvm.vector.reduce.xor.v2i8(<2 x i8> splat (i8 undef))
  ret i8 %r
}

define i16 @src_splat_of_undef_settled_proved() {
  %r = bitcast <2 x i8> splat (i8 undef) to i16
  ret i16 %r
}

define i16 @tgt_splat_of_undef_settled_proved() {
  ret i16 1
}

define i8 @src_undef_index_in_each_lane_proved() {
  %g = getelementptr i8, <2 x ptr> zeroinitializer, i8 undef
  %a = ptrtoint <2 x ptr> %g to <2 x i8>
  %r = call i8 @llvm.vector.reduce.xor.v2i8(<2 x i8> %a)
  ret i8 %r
}

define i8 @tgt_undef_index_in_each_lane_proved() {
  %g = getelementptr i8, <2 x ptr> zeroinitializer, <2 x i8> undef
  %a = ptrtoint <2 x ptr> %g to <2 x i8>
  %r = call i8 @llvm.vector.reduce.xor.v2i8(<2 x i8> %a)
  ret i8 %r
}

; REASON: target is more poisonous
define ptr @src_later_field_at_offset_zero_refuted(ptr noundef %p) {
  ret ptr %p
}

define ptr @tgt_later_field_at_offset_zero_refuted(ptr noundef %p) {
  %r = getelementptr inbounds { {}, i8 }, ptr %p, i64 0, i32 1
  ret ptr %r
}

declare i8 @llvm.dbg.other()

; REASON: the intrinsic @llvm.dbg.other
define i8 @src_debug_call_with_a_result_unsupported() {
  %r = call i8 @llvm.dbg.other()
  ret i8 %r
}

define i8 @tgt_debug_call_with_a_result_unsupported() {
  ret i8 1
}
