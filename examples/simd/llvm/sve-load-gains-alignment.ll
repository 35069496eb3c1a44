; LLVM 22's instcombine turns an SVE load of all lanes into a `load` with the alignment of the whole
; vector. The instruction reads bytes from any address.
target triple = "aarch64-unknown-linux-gnu"

define <vscale x 16 x i8> @src(ptr noundef %p) "target-features"="+sve" {
  %r = call <vscale x 16 x i8> @llvm.aarch64.sve.ld1.nxv16i8(<vscale x 16 x i1> splat (i1 true), ptr %p)
  ret <vscale x 16 x i8> %r
}

define <vscale x 16 x i8> @tgt(ptr noundef %p) "target-features"="+sve" {
  %r = load <vscale x 16 x i8>, ptr %p, align 16
  ret <vscale x 16 x i8> %r
}
