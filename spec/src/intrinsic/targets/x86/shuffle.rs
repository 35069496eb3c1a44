//! Instructions that move lanes, or narrow them.

use super::masked;
use crate::targets::rule::Args;
use crate::targets::rule::integer::Sign::{self, Signed, Unsigned};
use crate::targets::rule::lanes::{compress, expand, in_blocks, map, merge, permute, signs};
use crate::targets::table::Table;
use crate::value::Lane;
use irlaw_smt::Bits;

#[rustfmt::skip]
pub fn permutes<B: Bits>(t: &mut Table<B>) {
    // Within each block. An index of `pshufb` with its top bit set gives zero.
    t.row("ssse3.pshuf.b.128 < avx2.pshuf.b < avx512.pshuf.b.512", "v16i8", "T(T,T)", |x| {
        merge(&signs(x.lanes(1)), &x.zeros(), &in_blocks(x.lanes(0), x.lanes(1), permute))
    });
    t.row("avx.vpermilvar.ps < avx.vpermilvar.ps.256 < avx512.vpermilvar.ps.512", "v4f32", "T(T,I)", |x| in_blocks(x.lanes(0), x.lanes(1), permute));
    t.row("avx.vpermilvar.pd < avx.vpermilvar.pd.256 < avx512.vpermilvar.pd.512", "v2f64", "T(T,I)", |x| {
        in_blocks(x.lanes(0), x.lanes(1), |table, indices| permute(table, &map(indices, |it| it.extract(1, 1))))
    });
    // Across the whole vector, or two
    t.row("avx512.permvar.*.128 < avx512.permvar.*.256 < avx512.permvar.*.512", "qi=v16i8 hi=v8i16", "T(T,I)", across);
    t.row("avx2.permd < avx512.permvar.si.512", "v8i32", "T(T,I)", across);
    t.row("avx2.permps < avx512.permvar.sf.512", "v8f32", "T(T,I)", across);
    t.row("avx512.permvar.*.256 < avx512.permvar.*.512", "di=v4i64 df=v4f64", "T(T,I)", across);
    t.row("avx512.vpermi2var.*.128 < avx512.vpermi2var.*.256 < avx512.vpermi2var.*.512", "qi=v16i8 hi=v8i16 d=v4i32 q=v2i64 ps=v4f32 pd=v2f64", "T(T,I,T)", |x| {
        permute(&[x.lanes(0), x.lanes(2)].concat(), x.lanes(1))
    });
    // It clears only parts of registers that hold no value of the program.
    t.row("avx.vzeroupper", "", "()", |_| Vec::new());
    // By a mask
    t.row("sse41.pblendvb < avx2.pblendvb", "v16i8", "T(T,T,T)", blend);
    t.row("sse41.blendv* < avx.blendv.*.256", "ps=v4f32 pd=v2f64", "T(T,T,T)", blend);
    t.row("sse41.insertps", "v4f32", "T(T,T,i8#0..255) or T(T,T,i32#0..255)", insert);
    t.row("avx512.mask.compress", EVERY_VECTOR, "T(T,T,P)", |x| compress(x.lanes(2), x.lanes(0), x.lanes(1)));
    t.row("avx512.mask.expand", EVERY_VECTOR, "T(T,T,P)", |x| expand(x.lanes(2), x.lanes(0), x.lanes(1)));
}

const EVERY_VECTOR: &str = "v16i8 v32i8 v64i8 v8i16 v16i16 v32i16 v4i32 v8i32 v16i32 v2i64 v4i64 v8i64 \
                            v4f32 v8f32 v16f32 v2f64 v4f64 v8f64";

#[rustfmt::skip]
pub fn packs<B: Bits>(t: &mut Table<B>) {
    t.row("sse2.pack{ss,us}wb.128 < avx2.pack{ss,us}wb < avx512.pack{ss,us}wb.512", "v8i16", "H(T,T)", |x| pack(x, x.sign()));
    t.row("sse2.packssdw.128 < avx2.packssdw < avx512.packssdw.512", "v4i32", "H(T,T)", |x| pack(x, Signed));
    t.row("sse41.packusdw < avx2.packusdw < avx512.packusdw.512", "v4i32", "H(T,T)", |x| pack(x, Unsigned));
    // LLVM writes the truncations that fill a whole vector with `trunc`.
    t.row("avx512.mask.pmov{s,us,}.*.128 < avx512.mask.pmov{s,us,}.*.256 < avx512.mask.pmov{s,us,}.*.512", "db=v4i32 qb=v2i64", "v16i8(T,v16i8,M)", narrow);
    t.row("avx512.mask.pmov{s,us,}.qw.128 < avx512.mask.pmov{s,us,}.qw.256 < avx512.mask.pmov{s,us,}.qw.512", "v2i64", "v8i16(T,v8i16,M)", narrow);
    t.row("avx512.mask.pmov{s,us,}.wb.128", "v8i16", "H(T,H,M)", narrow);
    t.row("avx512.mask.pmov{s,us,}.*.128", "dw=v4i32 qd=v2i64", "H(T,H,M)", narrow);
    t.row("avx512.mask.pmov{s,us,}.dw.256 < avx512.mask.pmov{s,us,}.dw.512", "v8i32", "N(T,N,M)", narrow);
    t.row("avx512.mask.pmov{s,us}.*.256 < avx512.mask.pmov{s,us}.*.512", "wb=v16i16 qd=v4i64", "N(T,N,M)", narrow);
}

fn across<B: Bits>(x: &Args<B>) -> Vec<Lane<B>> {
    permute(x.lanes(0), x.lanes(1))
}

fn blend<B: Bits>(x: &Args<B>) -> Vec<Lane<B>> {
    merge(&signs(x.lanes(2)), x.lanes(1), x.lanes(0))
}

/// `insertps`. From its top, the constant has the lane to take, the place to put it, and a bit for
/// each place that is cleared.
fn insert<B: Bits>(x: &Args<B>) -> Vec<Lane<B>> {
    let (control, mut lanes) = (x.constant(2) as usize, x.lanes(0).to_vec());
    lanes[control >> 4 & 3] = x.lanes(1)[control >> 6].clone();
    (0..4).filter(|at| x.flag(2, *at)).for_each(|at| lanes[at] = x.zero());
    lanes
}

/// In each block, the signed lanes of the first operand and then of the second, saturated.
fn pack<B: Bits>(x: &Args<B>, to: Sign) -> Vec<Lane<B>> {
    let both = in_blocks(x.lanes(0), x.lanes(1), |a, b| [a, b].concat());
    map(&both, |it| Signed.saturate(to, it, x.width))
}

fn narrow<B: Bits>(x: &Args<B>) -> Vec<Lane<B>> {
    let narrowed = x.unary(|it| match x.choice([Some(Signed), Some(Unsigned), None]) {
        Some(sign) => sign.saturate(sign, it, x.width),
        None => it.zext(x.width),
    });
    masked(x, &narrowed, [1, 2])
}
