; Vector intrinsics with a mask, a length or a search.
; Each pair's name ends in its verdict, which is model-labelled.

declare i32 @twice(i32) nounwind willreturn memory(none) "vector-function-abi-variant"="_ZGV_LLVM_N2v_twice(twice2)"
declare <2 x i32> @twice2(<2 x i32>)

define <4 x i8> @src_add_below_the_length_proved(<4 x i8> %a, <4 x i8> %b) {
  %r = call <4 x i8> @llvm.vp.add(<4 x i8> %a, <4 x i8> %b, <4 x i1> splat (i1 true), i32 3)
  ret <4 x i8> %r
}

define <4 x i8> @tgt_add_below_the_length_proved(<4 x i8> %a, <4 x i8> %b) {
  %r = add <4 x i8> %a, %b
  ret <4 x i8> %r
}

; REASON: target is more poisonous
define <4 x i8> @src_add_below_the_length_wrongly_refuted(<4 x i8> %a, <4 x i8> %b) {
  %r = call <4 x i8> @llvm.vp.add(<4 x i8> %a, <4 x i8> %b, <4 x i1> splat (i1 true), i32 3)
  ret <4 x i8> %r
}

define <4 x i8> @tgt_add_below_the_length_wrongly_refuted(<4 x i8> %a, <4 x i8> %b) {
  %r = call <4 x i8> @llvm.vp.add(<4 x i8> %a, <4 x i8> %b, <4 x i1> splat (i1 true), i32 2)
  ret <4 x i8> %r
}

define <4 x i8> @src_division_spares_lanes_that_are_off_proved(<4 x i8> %a) {
  %r = call <4 x i8> @llvm.vp.udiv(<4 x i8> %a, <4 x i8> <i8 2, i8 2, i8 0, i8 0>, <4 x i1> splat (i1 true), i32 2)
  ret <4 x i8> %r
}

define <4 x i8> @tgt_division_spares_lanes_that_are_off_proved(<4 x i8> %a) {
  %r = lshr <4 x i8> %a, splat (i8 1)
  ret <4 x i8> %r
}

; REASON: target has undefined behaviour
define <4 x i8> @src_division_spares_lanes_that_are_off_wrongly_refuted(<4 x i8> %a) {
  %r = call <4 x i8> @llvm.vp.udiv(<4 x i8> %a, <4 x i8> <i8 2, i8 2, i8 0, i8 0>, <4 x i1> splat (i1 true), i32 2)
  ret <4 x i8> %r
}

define <4 x i8> @tgt_division_spares_lanes_that_are_off_wrongly_refuted(<4 x i8> %a) {
  %r = udiv <4 x i8> %a, <i8 2, i8 2, i8 0, i8 0>
  ret <4 x i8> %r
}

define <4 x i8> @src_merge_past_the_pivot_proved(<4 x i8> %a, <4 x i8> %b) {
  %r = call <4 x i8> @llvm.vp.merge(<4 x i1> splat (i1 true), <4 x i8> %a, <4 x i8> %b, i32 1)
  ret <4 x i8> %r
}

define <4 x i8> @tgt_merge_past_the_pivot_proved(<4 x i8> %a, <4 x i8> %b) {
  %r = shufflevector <4 x i8> %a, <4 x i8> %b, <4 x i32> <i32 0, i32 5, i32 6, i32 7>
  ret <4 x i8> %r
}

; REASON: value mismatch
define <4 x i8> @src_merge_past_the_pivot_wrongly_refuted(<4 x i8> %a, <4 x i8> %b) {
  %r = call <4 x i8> @llvm.vp.merge(<4 x i1> splat (i1 true), <4 x i8> %a, <4 x i8> %b, i32 1)
  ret <4 x i8> %r
}

define <4 x i8> @tgt_merge_past_the_pivot_wrongly_refuted(<4 x i8> %a, <4 x i8> %b) {
  ret <4 x i8> %a
}

define i8 @src_reduction_of_two_lanes_proved(<4 x i8> %a, i8 %s) {
  %r = call i8 @llvm.vp.reduce.add(i8 %s, <4 x i8> %a, <4 x i1> splat (i1 true), i32 2)
  ret i8 %r
}

define i8 @tgt_reduction_of_two_lanes_proved(<4 x i8> %a, i8 %s) {
  %x = extractelement <4 x i8> %a, i32 0
  %y = extractelement <4 x i8> %a, i32 1
  %t = add i8 %x, %y
  %r = add i8 %t, %s
  ret i8 %r
}

; REASON: value mismatch
define i8 @src_reduction_of_two_lanes_wrongly_refuted(<4 x i8> %a, i8 %s) {
  %r = call i8 @llvm.vp.reduce.add(i8 %s, <4 x i8> %a, <4 x i1> splat (i1 true), i32 2)
  ret i8 %r
}

define i8 @tgt_reduction_of_two_lanes_wrongly_refuted(<4 x i8> %a, i8 %s) {
  %t = call i8 @llvm.vector.reduce.add.v4i8(<4 x i8> %a)
  %r = add i8 %t, %s
  ret i8 %r
}

define void @src_store_of_one_lane_proved(<4 x i8> %a, ptr %p) {
  call void @llvm.vp.store(<4 x i8> %a, ptr align 1 %p, <4 x i1> splat (i1 true), i32 1)
  ret void
}

define void @tgt_store_of_one_lane_proved(<4 x i8> %a, ptr %p) {
  %x = extractelement <4 x i8> %a, i32 0
  store i8 %x, ptr %p
  ret void
}

; REASON: memory mismatch
define void @src_store_of_one_lane_wrongly_refuted(<4 x i8> %a, ptr %p) {
  call void @llvm.vp.store(<4 x i8> %a, ptr align 1 %p, <4 x i1> splat (i1 true), i32 1)
  ret void
}

define void @tgt_store_of_one_lane_wrongly_refuted(<4 x i8> %a, ptr %p) {
  store <4 x i8> %a, ptr %p, align 1
  ret void
}

define i8 @src_strided_load_proved(ptr %p) {
  %v = call <4 x i8> @llvm.experimental.vp.strided.load(ptr align 1 %p, i64 3, <4 x i1> splat (i1 true), i32 2)
  %r = extractelement <4 x i8> %v, i32 1
  ret i8 %r
}

define i8 @tgt_strided_load_proved(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 3
  %r = load i8, ptr %q
  ret i8 %r
}

; REASON: value mismatch
define i8 @src_strided_load_wrongly_refuted(ptr %p) {
  %v = call <4 x i8> @llvm.experimental.vp.strided.load(ptr align 1 %p, i64 3, <4 x i1> splat (i1 true), i32 2)
  %r = extractelement <4 x i8> %v, i32 1
  ret i8 %r
}

define i8 @tgt_strided_load_wrongly_refuted(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  %r = load i8, ptr %q
  ret i8 %r
}

define i32 @src_length_that_fits_proved(i2 noundef %n) {
  %c = zext i2 %n to i32
  %r = call i32 @llvm.experimental.get.vector.length(i32 %c, i32 4, i1 false)
  ret i32 %r
}

define i32 @tgt_length_that_fits_proved(i2 noundef %n) {
  %c = zext i2 %n to i32
  ret i32 %c
}

; REASON: value mismatch
define i32 @src_length_that_fits_wrongly_refuted(i2 noundef %n) {
  %c = zext i2 %n to i32
  %r = call i32 @llvm.experimental.get.vector.length(i32 %c, i32 4, i1 false)
  ret i32 %r
}

define i32 @tgt_length_that_fits_wrongly_refuted(i2 noundef %n) {
  ret i32 4
}

define i8 @src_first_lane_that_is_on_proved(i1 noundef %c) {
  %m = insertelement <4 x i1> <i1 false, i1 false, i1 false, i1 true>, i1 %c, i32 1
  %r = call i8 @llvm.experimental.cttz.elts(<4 x i1> %m, i1 false)
  ret i8 %r
}

define i8 @tgt_first_lane_that_is_on_proved(i1 noundef %c) {
  %r = select i1 %c, i8 1, i8 3
  ret i8 %r
}

; REASON: value mismatch
define i8 @src_first_lane_that_is_on_wrongly_refuted(i1 noundef %c) {
  %m = insertelement <4 x i1> <i1 false, i1 false, i1 false, i1 true>, i1 %c, i32 1
  %r = call i8 @llvm.experimental.cttz.elts(<4 x i1> %m, i1 false)
  ret i8 %r
}

define i8 @tgt_first_lane_that_is_on_wrongly_refuted(i1 noundef %c) {
  %r = select i1 %c, i8 2, i8 0
  ret i8 %r
}

define i8 @src_poison_after_the_first_lane_proved() {
  ret i8 1
}

define i8 @tgt_poison_after_the_first_lane_proved() {
  %r = call i8 @llvm.experimental.cttz.elts(<4 x i1> <i1 false, i1 true, i1 poison, i1 false>, i1 false)
  ret i8 %r
}

; REASON: target is more poisonous
define i8 @src_poison_after_the_first_lane_wrongly_refuted() {
  ret i8 1
}

define i8 @tgt_poison_after_the_first_lane_wrongly_refuted() {
  %r = call i8 @llvm.experimental.cttz.elts(<4 x i1> <i1 poison, i1 true, i1 false, i1 false>, i1 false)
  ret i8 %r
}

define <4 x i8> @src_compress_proved(<4 x i8> %a, <4 x i8> %b) {
  %r = call <4 x i8> @llvm.experimental.vector.compress(<4 x i8> %a, <4 x i1> <i1 false, i1 true, i1 true, i1 false>, <4 x i8> %b)
  ret <4 x i8> %r
}

define <4 x i8> @tgt_compress_proved(<4 x i8> %a, <4 x i8> %b) {
  %r = shufflevector <4 x i8> %a, <4 x i8> %b, <4 x i32> <i32 1, i32 2, i32 6, i32 7>
  ret <4 x i8> %r
}

; REASON: value mismatch
define <4 x i8> @src_compress_wrongly_refuted(<4 x i8> %a, <4 x i8> %b) {
  %r = call <4 x i8> @llvm.experimental.vector.compress(<4 x i8> %a, <4 x i1> <i1 false, i1 true, i1 true, i1 false>, <4 x i8> %b)
  ret <4 x i8> %r
}

define <4 x i8> @tgt_compress_wrongly_refuted(<4 x i8> %a, <4 x i8> %b) {
  %r = shufflevector <4 x i8> %a, <4 x i8> %b, <4 x i32> <i32 1, i32 2, i32 4, i32 5>
  ret <4 x i8> %r
}

define i8 @src_last_active_proved(<4 x i8> %a) {
  %r = call i8 @llvm.experimental.vector.extract.last.active(<4 x i8> %a, <4 x i1> <i1 false, i1 true, i1 true, i1 false>, i8 0)
  ret i8 %r
}

define i8 @tgt_last_active_proved(<4 x i8> %a) {
  %r = extractelement <4 x i8> %a, i32 2
  ret i8 %r
}

; REASON: value mismatch
define i8 @src_last_active_wrongly_refuted(<4 x i8> %a) {
  %r = call i8 @llvm.experimental.vector.extract.last.active(<4 x i8> %a, <4 x i1> <i1 false, i1 true, i1 true, i1 false>, i8 0)
  ret i8 %r
}

define i8 @tgt_last_active_wrongly_refuted(<4 x i8> %a) {
  %r = extractelement <4 x i8> %a, i32 1
  ret i8 %r
}

define i8 @src_partial_sums_proved(<4 x i8> noundef %a) {
  %r = call i8 @llvm.vector.reduce.add.v4i8(<4 x i8> %a)
  ret i8 %r
}

define i8 @tgt_partial_sums_proved(<4 x i8> noundef %a) {
  %p = call <2 x i8> @llvm.vector.partial.reduce.add(<2 x i8> zeroinitializer, <4 x i8> %a)
  %r = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %p)
  ret i8 %r
}

; REASON: value mismatch
define i8 @src_partial_sums_wrongly_refuted(<4 x i8> noundef %a) {
  %r = call i8 @llvm.vector.reduce.add.v4i8(<4 x i8> %a)
  ret i8 %r
}

define i8 @tgt_partial_sums_wrongly_refuted(<4 x i8> noundef %a) {
  %p = call <2 x i8> @llvm.vector.partial.reduce.add(<2 x i8> zeroinitializer, <4 x i8> %a)
  %r = extractelement <2 x i8> %p, i32 0
  ret i8 %r
}

define void @src_histogram_counts_repeats_proved(ptr noundef %p) {
  %a = insertelement <2 x ptr> poison, ptr %p, i32 0
  %b = insertelement <2 x ptr> %a, ptr %p, i32 1
  call void @llvm.experimental.vector.histogram.add(<2 x ptr> %b, i8 1, <2 x i1> splat (i1 true))
  ret void
}

define void @tgt_histogram_counts_repeats_proved(ptr noundef %p) {
  %v = load i8, ptr %p
  %n = add i8 %v, 2
  store i8 %n, ptr %p
  ret void
}

; REASON: memory mismatch
define void @src_histogram_counts_repeats_wrongly_refuted(ptr noundef %p) {
  %a = insertelement <2 x ptr> poison, ptr %p, i32 0
  %b = insertelement <2 x ptr> %a, ptr %p, i32 1
  call void @llvm.experimental.vector.histogram.add(<2 x ptr> %b, i8 1, <2 x i1> splat (i1 true))
  ret void
}

define void @tgt_histogram_counts_repeats_wrongly_refuted(ptr noundef %p) {
  %v = load i8, ptr %p
  %n = add i8 %v, 1
  store i8 %n, ptr %p
  ret void
}

define i32 @src_variant_keeps_its_lanes_proved(<2 x i32> noundef %v) {
  %x = extractelement <2 x i32> %v, i32 0
  %y = extractelement <2 x i32> %v, i32 1
  %a = call i32 @twice(i32 %x)
  %b = call i32 @twice(i32 %y)
  ret i32 %b
}

define i32 @tgt_variant_keeps_its_lanes_proved(<2 x i32> noundef %v) {
  %w = call <2 x i32> @twice2(<2 x i32> %v)
  %r = extractelement <2 x i32> %w, i32 1
  ret i32 %r
}

; REASON: value mismatch
define i32 @src_variant_keeps_its_lanes_wrongly_refuted(<2 x i32> noundef %v) {
  %x = extractelement <2 x i32> %v, i32 0
  %y = extractelement <2 x i32> %v, i32 1
  %a = call i32 @twice(i32 %x)
  %b = call i32 @twice(i32 %y)
  ret i32 %b
}

define i32 @tgt_variant_keeps_its_lanes_wrongly_refuted(<2 x i32> noundef %v) {
  %w = call <2 x i32> @twice2(<2 x i32> %v)
  %r = extractelement <2 x i32> %w, i32 0
  ret i32 %r
}
