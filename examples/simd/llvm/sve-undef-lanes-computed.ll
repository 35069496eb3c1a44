; LLVM 22's instcombine turns an extension whose inactive lanes are undef into an `and` that may be
; computed on all lanes. Poison in an inactive lane of the operand then reaches the result.
target triple = "aarch64-unknown-linux-gnu"

define <vscale x 4 x i32> @src(<vscale x 4 x i1> noundef %on, <vscale x 4 x i32> %v) "target-features"="+sve" {
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.uxth.nxv4i32(<vscale x 4 x i32> undef, <vscale x 4 x i1> %on, <vscale x 4 x i32> %v)
  ret <vscale x 4 x i32> %r
}

define <vscale x 4 x i32> @tgt(<vscale x 4 x i1> noundef %on, <vscale x 4 x i32> %v) "target-features"="+sve" {
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.and.u.nxv4i32(<vscale x 4 x i1> %on, <vscale x 4 x i32> %v, <vscale x 4 x i32> splat (i32 65535))
  ret <vscale x 4 x i32> %r
}
