; How poison and undef spread through the intrinsics of targets.

define <2 x double> @src_lane_not_picked_proved(<2 x double> %v) {
  %r = shufflevector <2 x double> %v, <2 x double> poison, <2 x i32> zeroinitializer
  ret <2 x double> %r
}

define <2 x double> @tgt_lane_not_picked_proved(<2 x double> %v) {
  %w = insertelement <2 x double> %v, double poison, i32 1
  %r = call <2 x double> @llvm.x86.avx.vpermilvar.pd(<2 x double> %w, <2 x i64> zeroinitializer)
  ret <2 x double> %r
}

define <2 x double> @src_copies_are_uses_proved(<2 x double> %v) {
  %r = call <2 x double> @llvm.x86.avx.vpermilvar.pd(<2 x double> %v, <2 x i64> zeroinitializer)
  ret <2 x double> %r
}

define <2 x double> @tgt_copies_are_uses_proved(<2 x double> %v) {
  %r = shufflevector <2 x double> %v, <2 x double> poison, <2 x i32> zeroinitializer
  ret <2 x double> %r
}

; REASON: target is more poisonous
define <16 x i8> @src_cleared_lane_is_not_poison_refuted() {
  %r = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> poison, <16 x i8> splat (i8 -1))
  ret <16 x i8> %r
}

define <16 x i8> @tgt_cleared_lane_is_not_poison_refuted() {
  ret <16 x i8> poison
}

; REASON: target is more poisonous
define <16 x i8> @src_poison_index_refuted(<16 x i8> %i) {
  ret <16 x i8> zeroinitializer
}

define <16 x i8> @tgt_poison_index_refuted(<16 x i8> %i) {
  %r = call <16 x i8> @llvm.aarch64.neon.tbl1.v16i8(<16 x i8> zeroinitializer, <16 x i8> %i)
  ret <16 x i8> %r
}

define <16 x i8> @src_index_past_the_table_proved(<16 x i8> %v) {
  ret <16 x i8> %v
}

define <16 x i8> @tgt_index_past_the_table_proved(<16 x i8> %v) {
  %r = call <16 x i8> @llvm.aarch64.neon.tbx1.v16i8(<16 x i8> %v, <16 x i8> poison, <16 x i8> splat (i8 16))
  ret <16 x i8> %r
}

define i64 @src_other_group_proved(<16 x i8> noundef %v) {
  %s = call <2 x i64> @llvm.x86.sse2.psad.bw(<16 x i8> %v, <16 x i8> zeroinitializer)
  %r = extractelement <2 x i64> %s, i32 0
  ret i64 %r
}

define i64 @tgt_other_group_proved(<16 x i8> noundef %v) {
  %w = insertelement <16 x i8> %v, i8 poison, i32 8
  %s = call <2 x i64> @llvm.x86.sse2.psad.bw(<16 x i8> %w, <16 x i8> zeroinitializer)
  %r = extractelement <2 x i64> %s, i32 0
  ret i64 %r
}

; REASON: target is more poisonous
define i64 @src_own_group_refuted(<16 x i8> noundef %v) {
  %s = call <2 x i64> @llvm.x86.sse2.psad.bw(<16 x i8> %v, <16 x i8> zeroinitializer)
  %r = extractelement <2 x i64> %s, i32 0
  ret i64 %r
}

define i64 @tgt_own_group_refuted(<16 x i8> noundef %v) {
  %w = insertelement <16 x i8> %v, i8 poison, i32 7
  %s = call <2 x i64> @llvm.x86.sse2.psad.bw(<16 x i8> %w, <16 x i8> zeroinitializer)
  %r = extractelement <2 x i64> %s, i32 0
  ret i64 %r
}

define <4 x i32> @src_count_has_64_bits_proved(<4 x i32> %v) {
  %r = lshr <4 x i32> %v, splat (i32 3)
  ret <4 x i32> %r
}

define <4 x i32> @tgt_count_has_64_bits_proved(<4 x i32> %v) {
  %r = call <4 x i32> @llvm.x86.sse2.psrl.d(<4 x i32> %v, <4 x i32> <i32 3, i32 0, i32 poison, i32 poison>)
  ret <4 x i32> %r
}

; REASON: target is more poisonous
define <4 x i32> @src_count_is_poison_refuted(<4 x i32> %v) {
  %r = lshr <4 x i32> %v, splat (i32 3)
  ret <4 x i32> %r
}

define <4 x i32> @tgt_count_is_poison_refuted(<4 x i32> %v) {
  %r = call <4 x i32> @llvm.x86.sse2.psrl.d(<4 x i32> %v, <4 x i32> <i32 3, i32 poison, i32 0, i32 0>)
  ret <4 x i32> %r
}

define <4 x i32> @src_ternlog_ignores_an_operand_proved(<4 x i32> %a, <4 x i32> %b) {
  %r = and <4 x i32> %a, %b
  ret <4 x i32> %r
}

define <4 x i32> @tgt_ternlog_ignores_an_operand_proved(<4 x i32> %a, <4 x i32> %b) {
  %r = call <4 x i32> @llvm.x86.avx512.pternlog.d.128(<4 x i32> %a, <4 x i32> %b, <4 x i32> poison, i32 192)
  ret <4 x i32> %r
}

; REASON: target is more poisonous
define <4 x i32> @src_ternlog_reads_an_operand_refuted(<4 x i32> %a, <4 x i32> %b) {
  %r = and <4 x i32> %a, %b
  ret <4 x i32> %r
}

define <4 x i32> @tgt_ternlog_reads_an_operand_refuted(<4 x i32> %a, <4 x i32> %b) {
  %r = call <4 x i32> @llvm.x86.avx512.pternlog.d.128(<4 x i32> %a, <4 x i32> %b, <4 x i32> poison, i32 128)
  ret <4 x i32> %r
}

define <vscale x 2 x i64> @src_undefined_lanes_merge_proved(<vscale x 2 x i1> noundef %p, <vscale x 2 x i64> %a, <vscale x 2 x i64> %b) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.add.u.nxv2i64(<vscale x 2 x i1> %p, <vscale x 2 x i64> %a, <vscale x 2 x i64> %b)
  ret <vscale x 2 x i64> %r
}

define <vscale x 2 x i64> @tgt_undefined_lanes_merge_proved(<vscale x 2 x i1> noundef %p, <vscale x 2 x i64> %a, <vscale x 2 x i64> %b) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.add.nxv2i64(<vscale x 2 x i1> %p, <vscale x 2 x i64> %a, <vscale x 2 x i64> %b)
  ret <vscale x 2 x i64> %r
}

define <vscale x 2 x i64> @src_undefined_lanes_are_computed_proved(<vscale x 2 x i1> noundef %p, <vscale x 2 x i64> %a, <vscale x 2 x i64> %b) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.add.u.nxv2i64(<vscale x 2 x i1> %p, <vscale x 2 x i64> %a, <vscale x 2 x i64> %b)
  ret <vscale x 2 x i64> %r
}

define <vscale x 2 x i64> @tgt_undefined_lanes_are_computed_proved(<vscale x 2 x i1> noundef %p, <vscale x 2 x i64> %a, <vscale x 2 x i64> %b) {
  %r = add <vscale x 2 x i64> %a, %b
  ret <vscale x 2 x i64> %r
}

; REASON: value mismatch
define <vscale x 2 x i64> @src_merged_lanes_stay_refuted(<vscale x 2 x i1> noundef %p, <vscale x 2 x i64> noundef %a, <vscale x 2 x i64> noundef %b) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.add.nxv2i64(<vscale x 2 x i1> %p, <vscale x 2 x i64> %a, <vscale x 2 x i64> %b)
  ret <vscale x 2 x i64> %r
}

define <vscale x 2 x i64> @tgt_merged_lanes_stay_refuted(<vscale x 2 x i1> noundef %p, <vscale x 2 x i64> noundef %a, <vscale x 2 x i64> noundef %b) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.add.u.nxv2i64(<vscale x 2 x i1> %p, <vscale x 2 x i64> %a, <vscale x 2 x i64> %b)
  ret <vscale x 2 x i64> %r
}

; REASON: target is more poisonous
define <vscale x 2 x i64> @src_undefined_lanes_are_not_poison_refuted(<vscale x 2 x i1> noundef %p, <vscale x 2 x i64> noundef %a, <vscale x 2 x i64> noundef %b) {
  %r = call <vscale x 2 x i64> @llvm.aarch64.sve.add.u.nxv2i64(<vscale x 2 x i1> %p, <vscale x 2 x i64> %a, <vscale x 2 x i64> %b)
  ret <vscale x 2 x i64> %r
}

define <vscale x 2 x i64> @tgt_undefined_lanes_are_not_poison_refuted(<vscale x 2 x i1> noundef %p, <vscale x 2 x i64> noundef %a, <vscale x 2 x i64> noundef %b) {
  %s = add <vscale x 2 x i64> %a, %b
  %r = select <vscale x 2 x i1> %p, <vscale x 2 x i64> %s, <vscale x 2 x i64> poison
  ret <vscale x 2 x i64> %r
}

define i64 @src_inactive_lane_of_a_reduction_proved(<vscale x 2 x i1> noundef %p) vscale_range(1,16) {
  ret i64 0
}

define i64 @tgt_inactive_lane_of_a_reduction_proved(<vscale x 2 x i1> noundef %p) vscale_range(1,16) {
  %v = select <vscale x 2 x i1> %p, <vscale x 2 x i64> zeroinitializer, <vscale x 2 x i64> poison
  %r = call i64 @llvm.aarch64.sve.uaddv.nxv2i64(<vscale x 2 x i1> %p, <vscale x 2 x i64> %v)
  ret i64 %r
}

define i16 @src_signed_maximum_proved(<8 x i16> noundef %v) {
  %r = call i16 @llvm.vector.reduce.smax.v8i16(<8 x i16> %v)
  ret i16 %r
}

define i16 @tgt_signed_maximum_proved(<8 x i16> noundef %v) {
  %s = call i32 @llvm.aarch64.neon.smaxv.i32.v8i16(<8 x i16> %v)
  %r = trunc i32 %s to i16
  ret i16 %r
}

; REASON: value mismatch
define i32 @src_signed_maximum_is_not_extended_refuted(<8 x i16> noundef %v) {
  %s = call i16 @llvm.vector.reduce.smax.v8i16(<8 x i16> %v)
  %r = sext i16 %s to i32
  ret i32 %r
}

define i32 @tgt_signed_maximum_is_not_extended_refuted(<8 x i16> noundef %v) {
  %r = call i32 @llvm.aarch64.neon.smaxv.i32.v8i16(<8 x i16> %v)
  ret i32 %r
}

; REASON: value mismatch
define i64 @src_vscale_without_a_scalable_type_refuted() {
  %r = call i64 @llvm.aarch64.sve.cntd(i32 31)
  ret i64 %r
}

define i64 @tgt_vscale_without_a_scalable_type_refuted() {
  ret i64 2
}

define i1 @src_vscale_of_sve_proved() {
  %n = call i64 @llvm.aarch64.sve.cntb(i32 31)
  %r = icmp ule i64 %n, 256
  ret i1 %r
}

define i1 @tgt_vscale_of_sve_proved() {
  ret i1 true
}

; REASON: vscale up to 16
define i1 @src_sve_in_the_target_alone_bounded() {
  ret i1 true
}

define i1 @tgt_sve_in_the_target_alone_bounded() {
  %n = call i64 @llvm.aarch64.sve.cntb(i32 31)
  %r = icmp ule i64 %n, 256
  ret i1 %r
}

; REASON: @llvm.aarch64.sve.cntd together with a vscale over 16
define i64 @src_vscale_past_sve_unsupported() vscale_range(32,64) {
  %r = call i64 @llvm.aarch64.sve.cntd(i32 31)
  ret i64 %r
}

define i64 @tgt_vscale_past_sve_unsupported() vscale_range(32,64) {
  %n = call i64 @llvm.vscale.i64()
  %r = shl i64 %n, 1
  ret i64 %r
}

; REASON: vscale up to 16
define i1 @src_sve_that_never_runs_bounded() {
  %n = call i64 @llvm.vscale.i64()
  %r = icmp ule i64 %n, 16
  ret i1 %r
dead:
  %c = call i64 @llvm.aarch64.sve.cntd(i32 31)
  ret i1 true
}

define i1 @tgt_sve_that_never_runs_bounded() {
  ret i1 true
}

; REASON: a change of SME's streaming mode
define i64 @src_streaming_unsupported() "aarch64_pstate_sm_body" {
  %r = call i64 @llvm.aarch64.sve.cntd(i32 31)
  ret i64 %r
}

define i64 @tgt_streaming_unsupported() {
  %r = call i64 @llvm.aarch64.sve.cntd(i32 31)
  ret i64 %r
}
