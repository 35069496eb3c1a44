//! Integer arithmetic and table lookups.

use super::{INTEGERS, NARROW, SMALL, WITH_SCALARS};
use crate::intrinsic::integer::absolute;
use crate::targets::rule::Args;
use crate::targets::rule::bits::{
    CRC32, CRC32C, blend, checksum, leading_signs, polynomial_product,
};
use crate::targets::rule::integer::Sign::{self, Signed, Unsigned};
use crate::targets::rule::integer::{
    Lost, bits_above, dot, fixed_point, fold, saturating_absolute, saturating_mixed_add,
    saturating_negation,
};
use crate::targets::rule::lanes::{groups, pairwise, permute_or, recut, zip};
use crate::targets::table::Table;
use crate::value::Lane;
use irlaw_smt::Bits;

const FRACTIONS: &str = "v4i16 v8i16 v2i32 v4i32";
const LOST: [Lost; 2] = [Lost::Dropped, Lost::Rounded];

#[rustfmt::skip]
pub fn sums<B: Bits>(t: &mut Table<B>) {
    t.row("{s,u}qadd", WITH_SCALARS, "T(T,T)", |x| x.binary(|a, b| x.sign().saturating_add(a, b)));
    t.row("{s,u}qsub", WITH_SCALARS, "T(T,T)", |x| x.binary(|a, b| x.sign().saturating_sub(a, b)));
    t.row("{su,us}qadd", WITH_SCALARS, "T(T,T)", |x| x.binary(|a, b| saturating_mixed_add(x.sign(), a, b)));
    t.row("{s,u}{,r}hadd", SMALL, "T(T,T)", |x| x.binary(|a, b| x.sign().average(x.nth_choice(1, LOST), a, b)));
    t.row("| v{,r}hadd{s,u}", SMALL, "T(T,T)", |x| x.binary(|a, b| x.nth_choice(1, [Signed, Unsigned]).average(x.choice(LOST), a, b)));
    t.row("{s,u}hsub | vhsub{s,u}", SMALL, "T(T,T)", |x| x.binary(|a, b| x.sign().half_difference(a, b)));
    t.row("{s,u}abd | vabd{s,u}", SMALL, "T(T,T)", |x| x.binary(|a, b| x.sign().distance(a, b)));
    t.row("{s,u}min | vmin{s,u}", SMALL, "T(T,T)", |x| x.binary(|a, b| x.sign().min(a, b)));
    t.row("{s,u}max | vmax{s,u}", SMALL, "T(T,T)", |x| x.binary(|a, b| x.sign().max(a, b)));
    t.row("abs", "v8i8 v16i8 v4i16 v8i16 v2i32 v4i32 v1i64 v2i64 i64", "T(T)", |x| x.unary(absolute));
    t.row("| vabs", SMALL, "T(T)", |x| x.unary(absolute));
    t.row("sq{abs,neg}", WITH_SCALARS, "T(T)", |x| x.unary(x.choice([saturating_absolute, saturating_negation])));
    t.row("| vq{abs,neg}", SMALL, "T(T)", |x| x.unary(x.choice([saturating_absolute, saturating_negation])));
    t.row("cls | vcls", SMALL, "T(T)", |x| x.unary(leading_signs));
    // Narrowing
    t.row("{addhn,subhn}", NARROW, "T(W,W)", |x| high_half(x, Lost::Dropped));
    t.row("r{addhn,subhn} | vr{addhn,subhn}", NARROW, "T(W,W)", |x| high_half(x, Lost::Rounded));
    t.row("{sqxtn,uqxtn,sqxtun} | vqmovn{s,u,su}", NARROW, "T(W)", |x| x.unary(|it| saturated(x, it)));
    t.row("scalar.{sqxtn,uqxtn,sqxtun}", "i32", "T(~W)", |x| x.unary(|it| saturated(x, it)));
}

#[rustfmt::skip]
pub fn products<B: Bits>(t: &mut Table<B>) {
    t.row("{s,u}mull | vmull{s,u}", "v8i16 v4i32 v2i64", "T(N,N)", |x| x.binary(|a, b| x.sign().product(a, b)));
    t.row("sqdmull | vqdmull", "v4i32 v2i64", "T(N,N)", |x| x.binary(doubled_product));
    t.row("sqdmulls.scalar", "", "i64(i32,i32)", |x| x.binary(doubled_product));
    t.row("sq{,r}dmulh", "i32", "T(T,T)", |x| fractions(x, x.lanes(1)));
    t.row("sq{,r}dmulh | vq{,r}dmulh", FRACTIONS, "T(T,T)", |x| fractions(x, x.lanes(1)));
    t.row("sq{,r}dmulh.lane", "v4i16 v8i16", "T(T,~v4i16,i32=0..3)", by_lane);
    t.row("sq{,r}dmulh.lane", "v2i32 v4i32", "T(T,~v2i32,i32=0..1)", by_lane);
    t.row("sq{,r}dmulh.laneq", "v4i16 v8i16", "T(T,~v8i16,i32=0..7)", by_lane);
    t.row("sq{,r}dmulh.laneq", "v2i32 v4i32", "T(T,~v4i32,i32=0..3)", by_lane);
    t.row("sqrdml{a,s}h | vqrdml{a,s}h", FRACTIONS, "T(T,T,T)", |x| {
        x.ternary(|sum, a, b| fixed_point(Lost::Rounded, sum, &x.choice([B::clone, B::neg])(&Signed.product(a, b))))
    });
    // Dot products of bytes, and products of their matrices
    t.row("{s,u,us}dot | {s,u,us}dot", "v2i32 v4i32", "T(T,~Q,~Q)", |x| x.groups(|[sum, a, b]| sum[0].add(&dot(signs(x), a, b, 32))));
    t.row("{s,u,us}mmla | {s,u,us}mmla", "v4i32", "T(T,~Q,~Q)", matrix_product);
    // Polynomials
    t.row("pmul | vmulp", "v8i8 v16i8", "T(T,T)", |x| x.binary(|a, b| polynomial_product(a, b).zext(8)));
    t.row("pmull | vmullp", "v8i16", "T(N,N)", |x| x.binary(polynomial_product));
    t.row("| | {,c}{b,h,w}", "", "i32(i32,i32)", |x| x.binary(|state, data| checksum(x.choice([CRC32, CRC32C]), state, &data.zext(x.nth_choice(1, [8, 16, 32])))));
    t.row("| | {,c}x", "", "i32(i32,i64)", |x| x.binary(|state, data| checksum(x.choice([CRC32, CRC32C]), state, data)));
    t.row("pmull64", "", "v16i8(i64,i64)", |x| recut(&x.binary(polynomial_product), 8));
}

#[rustfmt::skip]
pub fn neighbours<B: Bits>(t: &mut Table<B>) {
    t.row("addp", "v8i8 v16i8 v4i16 v8i16 v2i32 v4i32 v2i64", "T(T,T)", |x| pairwise(&x.both(), B::add));
    t.row("| vpadd", NARROW, "T(T,T)", |x| pairwise(&x.both(), B::add));
    t.row("{s,u}{min,max}p", SMALL, "T(T,T)", |x| pairwise(&x.both(), |a, b| extreme(x, a, b)));
    t.row("| vpmin{s,u}", NARROW, "T(T,T)", |x| pairwise(&x.both(), |a, b| x.sign().min(a, b)));
    t.row("| vpmax{s,u}", NARROW, "T(T,T)", |x| pairwise(&x.both(), |a, b| x.sign().max(a, b)));
    t.row("{s,u}addlp | vpaddl{s,u}", SMALL, "~D(T)", |x| x.groups(|[pair]| x.sign().total(pair, x.width)));
    t.row("| vpadal{s,u}", SMALL, "~D(~D,T)", |x| x.groups(|[sum, pair]| sum[0].add(&x.sign().total(pair, x.width))));
    // Across all lanes
    t.row("{s,u}addv", SMALL, "~i32(T)", |x| all_lanes(x, B::add));
    t.row("{s,u}addv", "v2i64", "~i64(T)", |x| all_lanes(x, B::add));
    t.row("{s,u}{min,max}v", SMALL, "~i32(T)", |x| all_lanes(x, |a, b| extreme(x, a, b)));
    t.row("{s,u}addlv", "v8i8 v16i8 v4i16 v8i16", "~i32(T)", long_sum);
    t.row("{s,u}addlv", "v2i32 v4i32", "~i64(T)", long_sum);
}

#[rustfmt::skip]
pub fn tables<B: Bits>(t: &mut Table<B>) {
    t.row("| vbsl", INTEGERS, "T(T,T,T)", |x| x.ternary(blend));
    t.row("tbl1", "v8i8 v16i8", "T(v16i8,T)", look_up);
    t.row("tbl2", "v8i8 v16i8", "T(v16i8,v16i8,T)", look_up);
    t.row("tbl3", "v8i8 v16i8", "T(v16i8,v16i8,v16i8,T)", look_up);
    t.row("tbl4", "v8i8 v16i8", "T(v16i8,v16i8,v16i8,v16i8,T)", look_up);
    t.row("tbx1", "v8i8 v16i8", "T(T,v16i8,T)", look_up_or_keep);
    t.row("tbx2", "v8i8 v16i8", "T(T,v16i8,v16i8,T)", look_up_or_keep);
    t.row("tbx3", "v8i8 v16i8", "T(T,v16i8,v16i8,v16i8,T)", look_up_or_keep);
    t.row("tbx4", "v8i8 v16i8", "T(T,v16i8,v16i8,v16i8,v16i8,T)", look_up_or_keep);
    t.row("| vtbl1", "", "v8i8(v8i8,v8i8)", look_up);
    t.row("| vtbl2", "", "v8i8(v8i8,v8i8,v8i8)", look_up);
    t.row("| vtbl3", "", "v8i8(v8i8,v8i8,v8i8,v8i8)", look_up);
    t.row("| vtbl4", "", "v8i8(v8i8,v8i8,v8i8,v8i8,v8i8)", look_up);
    t.row("| vtbx1", "", "v8i8(v8i8,v8i8,v8i8)", look_up_or_keep);
    t.row("| vtbx2", "", "v8i8(v8i8,v8i8,v8i8,v8i8)", look_up_or_keep);
    t.row("| vtbx3", "", "v8i8(v8i8,v8i8,v8i8,v8i8,v8i8)", look_up_or_keep);
    t.row("| vtbx4", "", "v8i8(v8i8,v8i8,v8i8,v8i8,v8i8,v8i8)", look_up_or_keep);
}

/// For the three names of a narrowing: signed, unsigned, and from signed to unsigned.
pub fn saturated<B: Bits>(x: &Args<B>, value: &B) -> B {
    x.choice([Signed, Unsigned, Signed]).saturate(
        x.choice([Signed, Unsigned, Unsigned]),
        value,
        x.width,
    )
}

/// The high half of a sum or a difference.
fn high_half<B: Bits>(x: &Args<B>, lost: Lost) -> Vec<Lane<B>> {
    x.binary(|a, b| bits_above(lost, &x.choice([B::add, B::sub])(a, b), x.width, x.width))
}

fn doubled_product<B: Bits>(a: &B, b: &B) -> B {
    let product = Signed.product(a, b);
    Signed.saturating_add(&product, &product)
}

fn fractions<B: Bits>(x: &Args<B>, factors: &[Lane<B>]) -> Vec<Lane<B>> {
    zip(x.lanes(0), factors, |a, b| fixed_point(x.choice(LOST), &a.like(0), &Signed.product(a, b)))
}

fn by_lane<B: Bits>(x: &Args<B>) -> Vec<Lane<B>> {
    fractions(x, &x.repeated(vec![x.lanes(1)[x.constant(2) as usize].clone()]))
}

fn signs<B: Bits>(x: &Args<B>) -> [Sign; 2] {
    x.choice([[Signed; 2], [Unsigned; 2], [Unsigned, Signed]])
}

/// Two rows of eight bytes times two columns, added to a matrix of 2 by 2.
fn matrix_product<B: Bits>(x: &Args<B>) -> Vec<Lane<B>> {
    let rows = Vec::from_iter(x.lanes(1).chunks(8).flat_map(|row| [row, row].concat()));
    let columns = [x.lanes(2); 2].concat();
    let rule = |[sum, a, b]: [&[B]; 3]| sum[0].add(&dot(signs(x), a, b, 32));
    groups([x.lanes(0), &rows, &columns], 4, rule)
}

fn extreme<B: Bits>(x: &Args<B>, a: &B, b: &B) -> B {
    x.nth_choice(1, [Sign::min, Sign::max])(x.sign(), a, b)
}

fn all_lanes<B: Bits>(x: &Args<B>, rule: impl Fn(&B, &B) -> B) -> Vec<Lane<B>> {
    x.groups(|[all]| in_register(x, &fold(all, &rule)))
}

fn long_sum<B: Bits>(x: &Args<B>) -> Vec<Lane<B>> {
    x.groups(|[all]| in_register(x, &x.sign().total(all, 2 * all[0].width())))
}

/// A result of 8 or 16 bits comes in an `i32`. LLVM relies on zeros above an unsigned one. It does not
/// extend a signed one reliably, so those bits are undefined, and clang truncates them.
fn in_register<B: Bits>(x: &Args<B>, result: &B) -> B {
    match x.sign() {
        Signed if result.width() < x.width => {
            B::concat(&[result.clone(), x.undef().bits.zext(x.width - result.width())])
        }
        _ => result.zext(x.width),
    }
}

/// The last operand has indices into the others. One that is past their end gives zero.
fn look_up<B: Bits>(x: &Args<B>) -> Vec<Lane<B>> {
    let last = x.operands.len() - 1;
    permute_or(&x.operands[..last].concat(), x.lanes(last), &x.zeros())
}

/// The same, but such a lane is that of the first operand, which is no part of the table.
fn look_up_or_keep<B: Bits>(x: &Args<B>) -> Vec<Lane<B>> {
    let last = x.operands.len() - 1;
    permute_or(&x.operands[1..last].concat(), x.lanes(last), x.lanes(0))
}
