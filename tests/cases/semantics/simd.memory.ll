; The loads and stores of targets.

define i32 @src_lane_that_is_off_proved(ptr %p) {
  %r = load i32, ptr %p, align 1
  ret i32 %r
}

define i32 @tgt_lane_that_is_off_proved(ptr %p) {
  %v = call <4 x i32> @llvm.x86.avx2.maskload.d(ptr %p, <4 x i32> <i32 -1, i32 0, i32 1, i32 2>)
  %r = extractelement <4 x i32> %v, i32 0
  ret i32 %r
}

; REASON: target has undefined behaviour
define i32 @src_lane_that_is_on_refuted(ptr %p) {
  %r = load i32, ptr %p, align 1
  ret i32 %r
}

define i32 @tgt_lane_that_is_on_refuted(ptr %p) {
  %v = call <4 x i32> @llvm.x86.avx2.maskload.d(ptr %p, <4 x i32> <i32 -1, i32 -1, i32 0, i32 0>)
  %r = extractelement <4 x i32> %v, i32 0
  ret i32 %r
}

; REASON: target has undefined behaviour
define i32 @src_mask_is_poison_refuted(ptr dereferenceable(16) %p) {
  %r = load i32, ptr %p, align 1
  ret i32 %r
}

define i32 @tgt_mask_is_poison_refuted(ptr dereferenceable(16) %p) {
  %v = call <4 x i32> @llvm.x86.avx2.maskload.d(ptr %p, <4 x i32> <i32 -1, i32 poison, i32 0, i32 0>)
  %r = extractelement <4 x i32> %v, i32 0
  ret i32 %r
}

define void @src_structures_proved(ptr %p, <2 x i32> %a, <2 x i32> %b) {
  call void @llvm.aarch64.neon.st2.v2i32.p0(<2 x i32> %a, <2 x i32> %b, ptr %p)
  ret void
}

define void @tgt_structures_proved(ptr %p, <2 x i32> %a, <2 x i32> %b) {
  %v = shufflevector <2 x i32> %a, <2 x i32> %b, <4 x i32> <i32 0, i32 2, i32 1, i32 3>
  store <4 x i32> %v, ptr %p, align 1
  ret void
}

; REASON: memory mismatch
define void @src_structures_are_interleaved_refuted(ptr %p, <2 x i32> %a, <2 x i32> %b) {
  call void @llvm.aarch64.neon.st2.v2i32.p0(<2 x i32> %a, <2 x i32> %b, ptr %p)
  ret void
}

define void @tgt_structures_are_interleaved_refuted(ptr %p, <2 x i32> %a, <2 x i32> %b) {
  %v = shufflevector <2 x i32> %a, <2 x i32> %b, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  store <4 x i32> %v, ptr %p, align 1
  ret void
}

; REASON: target has undefined behaviour
define void @src_store_to_a_read_only_argument_refuted(ptr readonly %p, <2 x i32> %a, <2 x i32> %b) {
  ret void
}

define void @tgt_store_to_a_read_only_argument_refuted(ptr readonly %p, <2 x i32> %a, <2 x i32> %b) {
  call void @llvm.aarch64.neon.st2.v2i32.p0(<2 x i32> %a, <2 x i32> %b, ptr %p)
  ret void
}

define <4 x i32> @src_alignment_is_kept_proved(ptr %p) {
  %r = call <4 x i32> @llvm.arm.neon.vld1.v4i32.p0(ptr %p, i32 8)
  ret <4 x i32> %r
}

define <4 x i32> @tgt_alignment_is_kept_proved(ptr %p) {
  %r = load <4 x i32>, ptr %p, align 8
  ret <4 x i32> %r
}

; REASON: target has undefined behaviour
define <4 x i32> @src_alignment_is_raised_refuted(ptr %p) {
  %r = call <4 x i32> @llvm.arm.neon.vld1.v4i32.p0(ptr %p, i32 8)
  ret <4 x i32> %r
}

define <4 x i32> @tgt_alignment_is_raised_refuted(ptr %p) {
  %r = call <4 x i32> @llvm.arm.neon.vld1.v4i32.p0(ptr %p, i32 16)
  ret <4 x i32> %r
}

; REASON: value mismatch
define <4 x i32> @src_address_is_rounded_refuted(ptr dereferenceable(16) %p) {
  %r = call <4 x i32> @llvm.ppc.altivec.lvx(ptr %p)
  ret <4 x i32> %r
}

define <4 x i32> @tgt_address_is_rounded_refuted(ptr dereferenceable(16) %p) {
  %r = load <4 x i32>, ptr %p, align 1
  ret <4 x i32> %r
}

define i64 @src_gather_proved(ptr %p, <2 x i64> noundef %i) {
  %k = extractelement <2 x i64> %i, i32 0
  %a = getelementptr i64, ptr %p, i64 %k
  %r = load i64, ptr %a, align 1
  ret i64 %r
}

define i64 @tgt_gather_proved(ptr %p, <2 x i64> noundef %i) {
  %v = call <2 x i64> @llvm.x86.avx2.gather.q.q(<2 x i64> poison, ptr %p, <2 x i64> %i, <2 x i64> <i64 -1, i64 0>, i8 8)
  %r = extractelement <2 x i64> %v, i32 0
  ret i64 %r
}

; REASON: value mismatch
define i64 @src_gather_from_null_refuted(<2 x i64> noundef %i) {
  %base = getelementptr i8, ptr null, i64 8
  %v = call <2 x i64> @llvm.x86.avx2.gather.q.q(<2 x i64> poison, ptr %base, <2 x i64> %i, <2 x i64> <i64 -1, i64 0>, i8 8)
  %r = extractelement <2 x i64> %v, i32 0
  ret i64 %r
}

define i64 @tgt_gather_from_null_refuted(<2 x i64> noundef %i) {
  ret i64 42
}

; REASON: @llvm.x86.avx2.gather.q.q with a base that points to no object
define i64 @src_gather_from_null_is_added_unsupported(<2 x i64> noundef %i) {
  ret i64 0
}

define i64 @tgt_gather_from_null_is_added_unsupported(<2 x i64> noundef %i) {
  %v = call <2 x i64> @llvm.x86.avx2.gather.q.q(<2 x i64> poison, ptr null, <2 x i64> %i, <2 x i64> <i64 -1, i64 0>, i8 8)
  %e = extractelement <2 x i64> %v, i32 0
  ret i64 0
}

; REASON: target has undefined behaviour
define i64 @src_tail_gather_of_a_local_refuted() {
  %a = alloca i64
  store i64 5, ptr %a
  %n = ptrtoint ptr %a to i64
  %i = insertelement <2 x i64> poison, i64 %n, i32 0
  %v = call <2 x i64> @llvm.x86.avx2.gather.q.q(<2 x i64> poison, ptr null, <2 x i64> %i, <2 x i64> <i64 -1, i64 0>, i8 1)
  %r = extractelement <2 x i64> %v, i32 0
  ret i64 %r
}

define i64 @tgt_tail_gather_of_a_local_refuted() {
  %a = alloca i64
  store i64 5, ptr %a
  %n = ptrtoint ptr %a to i64
  %i = insertelement <2 x i64> poison, i64 %n, i32 0
  %v = tail call <2 x i64> @llvm.x86.avx2.gather.q.q(<2 x i64> poison, ptr null, <2 x i64> %i, <2 x i64> <i64 -1, i64 0>, i8 1)
  %r = extractelement <2 x i64> %v, i32 0
  ret i64 %r
}

; REASON: target has undefined behaviour
define void @src_tail_memset_of_a_local_refuted() {
  %a = alloca i8
  %n = ptrtoint ptr %a to i64
  %w = inttoptr i64 %n to ptr
  call void @llvm.memset.p0.i64(ptr %w, i8 0, i64 1, i1 false)
  ret void
}

define void @tgt_tail_memset_of_a_local_refuted() {
  %a = alloca i8
  %n = ptrtoint ptr %a to i64
  %w = inttoptr i64 %n to ptr
  tail call void @llvm.memset.p0.i64(ptr %w, i8 0, i64 1, i1 false)
  ret void
}

; REASON: attributes that forbid what @llvm.x86.avx2.gather.q.q does
define i64 @src_gather_reads_other_memory_unsupported(<2 x i64> noundef %i) {
  %v = call <2 x i64> @llvm.x86.avx2.gather.q.q(<2 x i64> poison, ptr null, <2 x i64> %i, <2 x i64> <i64 -1, i64 0>, i8 8)
  %r = extractelement <2 x i64> %v, i32 0
  ret i64 %r
}

define i64 @tgt_gather_reads_other_memory_unsupported(<2 x i64> noundef %i) {
  %v = call <2 x i64> @llvm.x86.avx2.gather.q.q(<2 x i64> poison, ptr null, <2 x i64> %i, <2 x i64> <i64 -1, i64 0>, i8 8) memory(argmem: read)
  %r = extractelement <2 x i64> %v, i32 0
  ret i64 %r
}

define i64 @src_gather_by_addresses_proved(<2 x i64> noundef %i) {
  %k = extractelement <2 x i64> %i, i32 0
  %n = shl i64 %k, 3
  %a = inttoptr i64 %n to ptr
  %r = load i64, ptr %a, align 1
  ret i64 %r
}

define i64 @tgt_gather_by_addresses_proved(<2 x i64> noundef %i) {
  %v = call <2 x i64> @llvm.x86.avx2.gather.q.q(<2 x i64> poison, ptr null, <2 x i64> %i, <2 x i64> <i64 -1, i64 0>, i8 8)
  %r = extractelement <2 x i64> %v, i32 0
  ret i64 %r
}
