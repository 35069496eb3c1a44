; LLVM 22's instcombine turns a blend whose mask comes from wider lanes into a `select` on those.
; One poison byte then spoils the seven beside it.
target triple = "x86_64-unknown-linux-gnu"

define <16 x i8> @src(<16 x i8> %a, <16 x i8> %b, <2 x i1> noundef %c) {
  %wide = sext <2 x i1> %c to <2 x i64>
  %mask = bitcast <2 x i64> %wide to <16 x i8>
  %r = call <16 x i8> @llvm.x86.sse41.pblendvb(<16 x i8> %a, <16 x i8> %b, <16 x i8> %mask)
  ret <16 x i8> %r
}

define <16 x i8> @tgt(<16 x i8> %a, <16 x i8> %b, <2 x i1> noundef %c) {
  %x = bitcast <16 x i8> %a to <2 x i64>
  %y = bitcast <16 x i8> %b to <2 x i64>
  %picked = select <2 x i1> %c, <2 x i64> %y, <2 x i64> %x
  %r = bitcast <2 x i64> %picked to <16 x i8>
  ret <16 x i8> %r
}
