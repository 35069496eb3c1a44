//! The intrinsics that are modelled.

use super::Rule::{self, Bits as OnBits, Effect, Float, Lane as OnLanes, Moves, Unknown, Value};
use super::float::{self, Extreme, Nans, round};
use super::integer::{self as int, saturating, with_overflow};
use super::masked::{self, Addressing};
use super::signature::{self as is, Types};
use super::{
    Accesses, Row, constrained, fixed, general, predicated, reduce, runtime, selection, vector,
};
use crate::float::library::from_library;
use crate::instruction::float::{ieee, with_sign};
use irlaw_ir::BinaryOp::{Add, FAdd, FMul, Mul, Sub};
use irlaw_smt::{Bits, Bool, FloatOp, Op, Rounding};

const READS: Accesses = &[(0, false)];
const WRITES: Accesses = &[(0, true)];
const WRITES_SECOND: Accesses = &[(1, true)];
const UPDATES: Accesses = &[(0, true), (0, false)];
const COPIES: Accesses = &[(0, true), (1, false)];

const TRAPS: &[&str] = &["noreturn", "nounwind", "inaccessiblememonly", "nofree"];
const HAS_AN_EFFECT: &[&str] =
    &["willreturn", "nounwind", "inaccessiblememonly", "nofree", "nosync", "nocallback"];

const ON_ARGUMENT_LISTS: &[&str] = &["willreturn", "nounwind", "nofree", "nosync", "nocallback"];
const MINNUM: Extreme = Extreme { least: true, nans: Nans::MaySignal };
const MAXNUM: Extreme = Extreme { least: false, nans: Nans::MaySignal };
const MINIMUM: Extreme = Extreme { least: true, nans: Nans::Spread };
const MAXIMUM: Extreme = Extreme { least: false, nans: Nans::Spread };
const MINIMUMNUM: Extreme = Extreme { least: true, nans: Nans::Ignored };
const MAXIMUMNUM: Extreme = Extreme { least: false, nans: Nans::Ignored };

type Signature = fn(&Types) -> bool;

const fn row<B>(name: &'static str, signature: Signature, rule: Rule<B>) -> Row<B> {
    Row { name, signature, accesses: &[], rule }
}

const fn access<B>(
    name: &'static str,
    signature: Signature,
    accesses: Accesses,
    rule: Rule<B>,
) -> Row<B> {
    Row { name, signature, accesses, rule }
}

impl<B: Bits> Row<B> {
    #[rustfmt::skip]
    pub(super) const ALL: &'static [Row<B>] = &[
        // Integers
        row("ctpop", is::ints::<1>, OnBits(|x| int::population(x[0]))),
        row("cttz", is::int_and_flag, OnLanes(|x| int::count_zeros(false, x))),
        row("ctlz", is::int_and_flag, OnLanes(|x| int::count_zeros(true, x))),
        row("abs", is::int_and_flag, OnLanes(int::abs)),
        row("bswap", is::pairs_of_bytes, OnBits(|x| int::reverse(x[0], 8))),
        row("bitreverse", is::ints::<1>, OnBits(|x| int::reverse(x[0], 1))),
        row("fshl", is::ints::<3>, OnBits(|x| int::funnel(true, x[0], x[1], x[2]))),
        row("fshr", is::ints::<3>, OnBits(|x| int::funnel(false, x[0], x[1], x[2]))),
        row("smin", is::ints::<2>, OnBits(|x| int::least(true, x[0], x[1]))),
        row("umin", is::ints::<2>, OnBits(|x| int::least(false, x[0], x[1]))),
        row("smax", is::ints::<2>, OnBits(|x| int::greatest(true, x[0], x[1]))),
        row("umax", is::ints::<2>, OnBits(|x| int::greatest(false, x[0], x[1]))),
        row("scmp", is::ordering, Value(|_, site| Ok(int::three_way(true, site)))),
        row("ucmp", is::ordering, Value(|_, site| Ok(int::three_way(false, site)))),
        row("sadd.sat", is::ints::<2>, OnBits(|x| saturating(Add, true, x[0], x[1]))),
        row("uadd.sat", is::ints::<2>, OnBits(|x| saturating(Add, false, x[0], x[1]))),
        row("ssub.sat", is::ints::<2>, OnBits(|x| saturating(Sub, true, x[0], x[1]))),
        row("usub.sat", is::ints::<2>, OnBits(|x| saturating(Sub, false, x[0], x[1]))),
        row("sshl.sat", is::ints::<2>, OnLanes(|x| int::saturating_shift(true, x))),
        row("ushl.sat", is::ints::<2>, OnLanes(|x| int::saturating_shift(false, x))),
        row("sadd.with.overflow", is::int_and_overflow, Value(|_, site| Ok(with_overflow(Add, true, site)))),
        row("uadd.with.overflow", is::int_and_overflow, Value(|_, site| Ok(with_overflow(Add, false, site)))),
        row("ssub.with.overflow", is::int_and_overflow, Value(|_, site| Ok(with_overflow(Sub, true, site)))),
        row("usub.with.overflow", is::int_and_overflow, Value(|_, site| Ok(with_overflow(Sub, false, site)))),
        row("smul.with.overflow", is::int_and_overflow, Value(|_, site| Ok(with_overflow(Mul, true, site)))),
        row("umul.with.overflow", is::int_and_overflow, Value(|_, site| Ok(with_overflow(Mul, false, site)))),

        row("smul.fix", is::fixed_point, Value(fixed::fixed_point)),
        row("smul.fix.sat", is::fixed_point, Value(fixed::fixed_point)),
        row("umul.fix", is::fixed_point, Value(fixed::fixed_point)),
        row("umul.fix.sat", is::fixed_point, Value(fixed::fixed_point)),
        row("sdiv.fix", is::fixed_point, Value(fixed::fixed_point)),
        row("sdiv.fix.sat", is::fixed_point, Value(fixed::fixed_point)),
        row("udiv.fix", is::fixed_point, Value(fixed::fixed_point)),
        row("udiv.fix.sat", is::fixed_point, Value(fixed::fixed_point)),
        row("clmul", is::ints::<2>, OnBits(|x| int::carryless_product(x[0], x[1]))),
        // Floats
        row("fabs", is::floats::<1>, Value(|run, site| float::on_signs(run, site, |x| with_sign(&x[0], &Bool::no())))),
        row("copysign", is::floats::<2>, Value(|run, site| float::on_signs(run, site, |x| with_sign(&x[0], &x[1].is_negative())))),
        row("sqrt", is::floats::<1>, Value(float::square_root)),
        row("fma", is::floats::<3>, Value(|run, site| float::fused(|_, format, x| ieee(FloatOp::Fma, format, x), run, site))),
        row("fmuladd", is::floats::<3>, Value(|run, site| float::fused(float::multiply_add, run, site))),
        row("floor", is::floats::<1>, Float(|_, format, x| round(Rounding::Down, format, x))),
        row("ceil", is::floats::<1>, Float(|_, format, x| round(Rounding::Up, format, x))),
        row("trunc", is::floats::<1>, Float(|_, format, x| round(Rounding::TowardZero, format, x))),
        row("round", is::floats::<1>, Float(|_, format, x| round(Rounding::NearestAway, format, x))),
        row("roundeven", is::floats::<1>, Float(|_, format, x| round(Rounding::NearestEven, format, x))),
        row("rint", is::floats::<1>, Float(|_, format, x| round(Rounding::NearestEven, format, x))),
        row("nearbyint", is::floats::<1>, Float(|_, format, x| round(Rounding::NearestEven, format, x))),
        row("minnum", is::floats::<2>, Value(|run, site| MINNUM.of_each(run, site))),
        row("maxnum", is::floats::<2>, Value(|run, site| MAXNUM.of_each(run, site))),
        row("minimum", is::floats::<2>, Value(|run, site| MINIMUM.of_each(run, site))),
        row("maximum", is::floats::<2>, Value(|run, site| MAXIMUM.of_each(run, site))),
        row("minimumnum", is::floats::<2>, Value(|run, site| MINIMUMNUM.of_each(run, site))),
        row("maximumnum", is::floats::<2>, Value(|run, site| MAXIMUMNUM.of_each(run, site))),
        row("is.fpclass", is::float_test, Value(float::is_fpclass)),
        row("fptosi.sat", is::float_to_int, Value(|run, site| float::to_int_saturating(true, run, site))),
        row("fptoui.sat", is::float_to_int, Value(|run, site| float::to_int_saturating(false, run, site))),
        row("sin", is::floats::<1>, Value(|run, site| from_library("sin", run, site))),
        row("cos", is::floats::<1>, Value(|run, site| from_library("cos", run, site))),
        row("tan", is::floats::<1>, Value(|run, site| from_library("tan", run, site))),
        row("asin", is::floats::<1>, Value(|run, site| from_library("asin", run, site))),
        row("acos", is::floats::<1>, Value(|run, site| from_library("acos", run, site))),
        row("atan", is::floats::<1>, Value(|run, site| from_library("atan", run, site))),
        row("sinh", is::floats::<1>, Value(|run, site| from_library("sinh", run, site))),
        row("cosh", is::floats::<1>, Value(|run, site| from_library("cosh", run, site))),
        row("tanh", is::floats::<1>, Value(|run, site| from_library("tanh", run, site))),
        row("exp", is::floats::<1>, Value(|run, site| from_library("exp", run, site))),
        row("exp2", is::floats::<1>, Value(|run, site| from_library("exp2", run, site))),
        row("exp10", is::floats::<1>, Value(|run, site| from_library("exp10", run, site))),
        row("log", is::floats::<1>, Value(|run, site| from_library("log", run, site))),
        row("log2", is::floats::<1>, Value(|run, site| from_library("log2", run, site))),
        row("log10", is::floats::<1>, Value(|run, site| from_library("log10", run, site))),
        row("pow", is::floats::<2>, Value(|run, site| from_library("pow", run, site))),
        row("atan2", is::floats::<2>, Value(|run, site| from_library("atan2", run, site))),

        row("powi", is::float_and_int, Value(|run, site| from_library("powi", run, site))),
        row("sincos", is::two_floats, Value(|run, site| float::both(["sin", "cos"], run, site))),
        row("sincospi", is::two_floats, Value(|run, site| float::both(["sinpi", "cospi"], run, site))),
        row("modf", is::two_floats, Value(float::modf)),
        row("ldexp", is::float_and_int, Value(float::ldexp)),
        row("frexp", is::float_and_exponent, Value(float::frexp)),
        row("canonicalize", is::floats::<1>, Value(float::canonicalize)),
        row("lrint", is::float_to_int, Value(|run, site| float::to_nearest_int(Rounding::NearestEven, run, site))),
        row("llrint", is::float_to_int, Value(|run, site| float::to_nearest_int(Rounding::NearestEven, run, site))),
        row("lround", is::float_to_int, Value(|run, site| float::to_nearest_int(Rounding::NearestAway, run, site))),
        row("llround", is::float_to_int, Value(|run, site| float::to_nearest_int(Rounding::NearestAway, run, site))),
        row("irlaw.term", is::term, Value(crate::float::reduction::term)),
        row("irlaw.total", is::total, Value(crate::float::reduction::total)),
        row("arithmetic.fence", is::floats::<1>, Value(float::fence)),
        // Reductions
        row("vector.reduce.add", is::int_reduction, Value(|_, site| reduce::all(Op::Add, site))),
        row("vector.reduce.mul", is::int_reduction, Value(|_, site| reduce::all(Op::Mul, site))),
        row("vector.reduce.and", is::int_reduction, Value(|_, site| reduce::all(Op::And, site))),
        row("vector.reduce.or", is::int_reduction, Value(|_, site| reduce::all(Op::Or, site))),
        row("vector.reduce.xor", is::int_reduction, Value(|_, site| reduce::all(Op::Xor, site))),
        row("vector.reduce.smin", is::int_reduction, Value(|_, site| reduce::ints(int::least, true, site))),
        row("vector.reduce.umin", is::int_reduction, Value(|_, site| reduce::ints(int::least, false, site))),
        row("vector.reduce.smax", is::int_reduction, Value(|_, site| reduce::ints(int::greatest, true, site))),
        row("vector.reduce.umax", is::int_reduction, Value(|_, site| reduce::ints(int::greatest, false, site))),
        row("vector.reduce.fadd", is::float_reduction::<1>, Value(|run, site| reduce::floats(FAdd, run, site))),
        row("vector.reduce.fmul", is::float_reduction::<1>, Value(|run, site| reduce::floats(FMul, run, site))),
        row("vector.reduce.fmin", is::float_reduction::<0>, Value(|run, site| reduce::extreme(MINNUM, run, site))),
        row("vector.reduce.fmax", is::float_reduction::<0>, Value(|run, site| reduce::extreme(MAXNUM, run, site))),
        row("vector.reduce.fminimum", is::float_reduction::<0>, Value(|run, site| reduce::extreme(MINIMUM, run, site))),
        row("vector.reduce.fmaximum", is::float_reduction::<0>, Value(|run, site| reduce::extreme(MAXIMUM, run, site))),

        row("vector.partial.reduce.add", is::partial_sum, Value(selection::partial_sum)),
        row("experimental.cttz.elts", is::lane_index, Value(|run, site| selection::first_nonzero(run, site, &site.arguments[0], None))),
        row("matrix.multiply", is::matrices::<2>, Value(selection::matrix_product)),
        // Making vectors, and moving their lanes
        row("vector.compress", is::compress, Moves(selection::compress)),
        row("vector.extract.last.active", is::last_active, Moves(selection::last_active)),
        row("matrix.transpose", is::matrices::<1>, Value(selection::transpose)),
        row("vscale", is::makes_int, Moves(vector::vscale)),
        row("stepvector", is::makes_ints, Moves(vector::steps)),
        row("get.active.lane.mask", is::makes_mask, Moves(vector::active_lanes)),
        row("vector.reverse", is::one_vector, Moves(|_, site| site.arguments[0].iter().rev().cloned().collect())),
        row("vector.extract", is::takes_part, Moves(vector::extract)),
        row("vector.insert", is::puts_part, Moves(vector::insert)),
        row("vector.splice", is::window, Moves(|_, site| vector::window(site, vector::signed_offset))),
        row("vector.splice.left", is::window, Moves(|_, site| vector::window(site, |offset, _| Some(offset)))),
        row("vector.splice.right", is::window, Moves(|_, site| vector::window(site, |offset, count| Some(count - offset)))),
        row("vector.interleave2", is::joins::<2>, Moves(|_, site| vector::interleave(&site.arguments))),
        row("vector.interleave3", is::joins::<3>, Moves(|_, site| vector::interleave(&site.arguments))),
        row("vector.interleave4", is::joins::<4>, Moves(|_, site| vector::interleave(&site.arguments))),
        row("vector.interleave5", is::joins::<5>, Moves(|_, site| vector::interleave(&site.arguments))),
        row("vector.interleave6", is::joins::<6>, Moves(|_, site| vector::interleave(&site.arguments))),
        row("vector.interleave7", is::joins::<7>, Moves(|_, site| vector::interleave(&site.arguments))),
        row("vector.interleave8", is::joins::<8>, Moves(|_, site| vector::interleave(&site.arguments))),
        row("vector.deinterleave2", is::parts::<2>, Moves(|_, site| vector::deinterleave(&site.arguments[0], 2))),
        row("vector.deinterleave3", is::parts::<3>, Moves(|_, site| vector::deinterleave(&site.arguments[0], 3))),
        row("vector.deinterleave4", is::parts::<4>, Moves(|_, site| vector::deinterleave(&site.arguments[0], 4))),
        row("vector.deinterleave5", is::parts::<5>, Moves(|_, site| vector::deinterleave(&site.arguments[0], 5))),
        row("vector.deinterleave6", is::parts::<6>, Moves(|_, site| vector::deinterleave(&site.arguments[0], 6))),
        row("vector.deinterleave7", is::parts::<7>, Moves(|_, site| vector::deinterleave(&site.arguments[0], 7))),
        row("vector.deinterleave8", is::parts::<8>, Moves(|_, site| vector::deinterleave(&site.arguments[0], 8))),

        // With a mask and an explicit length
        row("experimental.get.vector.length", is::vector_length, Value(predicated::vector_length)),
        row("vp.select", is::vp_select, Value(|run, site| predicated::select(false, run, site))),
        row("vp.merge", is::vp_select, Value(|run, site| predicated::select(true, run, site))),
        row("experimental.vp.reverse", is::vp_vector, Value(predicated::reverse)),
        row("experimental.vp.splice", is::vp_splice, Value(predicated::splice)),
        row("experimental.vp.splat", is::vp_scalar, Value(predicated::splat)),
        access("vp.load", is::vp_access::<0, 0>, READS, Effect(|at, site| masked::load(Addressing::Vector, at, site))),
        access("vp.gather", is::vp_access::<0, 1>, READS, Effect(|at, site| masked::load(Addressing::Scattered, at, site))),
        access("experimental.vp.strided.load", is::vp_access::<0, 2>, READS, Effect(|at, site| masked::load(Addressing::Vector, at, site))),
        access("vp.store", is::vp_access::<1, 0>, WRITES_SECOND, Effect(|at, site| masked::store(Addressing::Vector, at, site))),
        access("vp.scatter", is::vp_access::<1, 1>, WRITES_SECOND, Effect(|at, site| masked::store(Addressing::Scattered, at, site))),
        access("experimental.vp.strided.store", is::vp_access::<1, 2>, WRITES_SECOND, Effect(|at, site| masked::store(Addressing::Vector, at, site))),
        // Memory
        access("vector.histogram.add", is::histogram, UPDATES, Effect(|at, site| masked::histogram(B::add, at, site))),
        access("vector.histogram.uadd.sat", is::histogram, UPDATES, Effect(|at, site| masked::histogram(|a, b| saturating(Add, false, a, b), at, site))),
        access("vector.histogram.umax", is::histogram, UPDATES, Effect(|at, site| masked::histogram(|a, b| int::greatest(false, a, b), at, site))),
        access("vector.histogram.umin", is::histogram, UPDATES, Effect(|at, site| masked::histogram(|a, b| int::least(false, a, b), at, site))),
        access("memset.element.unordered.atomic", is::fill, WRITES, Effect(general::memset)),
        access("memcpy.element.unordered.atomic", is::copy, COPIES, Effect(|at, site| general::copy(false, at, site))),
        access("memmove.element.unordered.atomic", is::copy, COPIES, Effect(|at, site| general::copy(true, at, site))),
        access("experimental.memset.pattern", is::pattern, WRITES, Effect(general::fill_with_pattern)),
        access("load.relative", is::relative, READS, Effect(runtime::load_relative)),
        access("masked.load", is::masked_row::<0>, READS, Effect(|at, site| masked::load(Addressing::Vector, at, site))),
        access("masked.gather", is::masked_scattered::<0>, READS, Effect(|at, site| masked::load(Addressing::Scattered, at, site))),
        access("masked.expandload", is::masked_packed::<0>, READS, Effect(|at, site| masked::load(Addressing::Packed, at, site))),
        access("masked.store", is::masked_row::<1>, WRITES_SECOND, Effect(|at, site| masked::store(Addressing::Vector, at, site))),
        access("masked.scatter", is::masked_scattered::<1>, WRITES_SECOND, Effect(|at, site| masked::store(Addressing::Scattered, at, site))),
        access("masked.compressstore", is::masked_packed::<1>, WRITES_SECOND, Effect(|at, site| masked::store(Addressing::Packed, at, site))),
        access("memset", is::fill, WRITES, Effect(general::memset)),
        access("memset.inline", is::fill, WRITES, Effect(general::memset)),
        access("memcpy", is::copy, COPIES, Effect(|at, site| general::copy(false, at, site))),
        access("memcpy.inline", is::copy, COPIES, Effect(|at, site| general::copy(false, at, site))),
        access("memmove", is::copy, COPIES, Effect(|at, site| general::copy(true, at, site))),
        row("lifetime.start", is::lifetime, Effect(|at, site| general::lifetime(true, at, site))),
        row("lifetime.end", is::lifetime, Effect(|at, site| general::lifetime(false, at, site))),
        row("ptrmask", is::pointer_and_mask, OnLanes(general::mask_pointer)),
        row("experimental.noalias.scope.decl", is::one_of_any, Value(general::declare_scope)),

        row("invariant.start", is::invariant, Effect(|at, site| general::mark_invariant(true, at, site))),
        row("invariant.end", is::invariant, Effect(|at, site| general::mark_invariant(false, at, site))),
        row("launder.invariant.group", is::one_pointer, Moves(|_, site| site.arguments[0].clone())),
        row("strip.invariant.group", is::one_pointer, Moves(|_, site| site.arguments[0].clone())),
        row("threadlocal.address", is::one_pointer, Moves(|_, site| site.arguments[0].clone())),
        row("stacksave", is::makes_pointer, Effect(runtime::save_stack)),
        row("stackrestore", is::takes_pointer, Effect(runtime::restore)),
        // Questions to the compiler and the runtime
        row("objectsize", is::object_size, Effect(runtime::object_size)),
        row("is.constant", is::test_of_one, Value(runtime::is_constant)),
        row("experimental.widenable.condition", is::makes_truth, Value(runtime::either)),
        row("allow.runtime.check", is::makes_truth, Value(runtime::either)),
        row("allow.ubsan.check", is::makes_truth, Value(runtime::either)),
        row("eh.typeid.for", is::type_id, Value(|run, site| Ok(vec![crate::exception::type_id(run, &site.call.arguments[0].0)?]))),
        // Hints and traps
        row("prefetch", is::gives_nothing, Value(|_, _| Ok(Vec::new()))),
        row("fake.use", is::any, Unknown(HAS_AN_EFFECT)),
        row("experimental.guard", is::any, Unknown(&["noreturn"])),
        row("experimental.deoptimize", is::any, Unknown(&[])),
        row("va_start", is::any, Unknown(ON_ARGUMENT_LISTS)),
        row("va_copy", is::any, Unknown(ON_ARGUMENT_LISTS)),
        row("va_end", is::any, Unknown(ON_ARGUMENT_LISTS)),
        row("assume", is::condition, Effect(general::assume)),
        // Alive2's own name for the same.
        row("assert", is::condition, Effect(general::assume)),
        row("expect", is::first_again, Moves(|_, site| site.arguments[0].clone())),
        row("expect.with.probability", is::first_again, Moves(|_, site| site.arguments[0].clone())),
        row("ssa.copy", is::first_again, Moves(|_, site| site.arguments[0].clone())),
        row("donothing", is::nothing, Value(|_, _| Ok(Vec::new()))),
        row("trap", is::any, Unknown(TRAPS)),
        row("ubsantrap", is::any, Unknown(TRAPS)),
        row("debugtrap", is::any, Unknown(&["nounwind"])),
        row("sideeffect", is::any, Unknown(HAS_AN_EFFECT)),
        // Families
        row("vp.", is::any, Effect(predicated::family)),
        row("experimental.constrained.", is::any, Effect(constrained::constrained)),
    ];
}
