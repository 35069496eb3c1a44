//! The rewrites that `reassoc` allows ([`Reading::FastMath`]). [`fusion`] has `contract` and `arcp`.
//!
//! The result is a fixed function of the expression's [normal form](super::form), so all expressions
//! with one form give the same. The form reaches as far as the flag does. Where all of the source's
//! arithmetic under `reassoc` has `nnan` or `ninf`, that is held against the atoms and the result, and
//! not against the steps between.
//!
//! Concrete bits do not show how they were computed, so on given inputs none of this applies.

use super::form::{Form, rank};
use super::{fusion, known_value, literal};
use crate::environment::Detail;
use crate::event::Reading;
use crate::instruction::fast_math::{REWRITES, forbid, relax};
use crate::instruction::float::{ieee, is_nan, negate};
use crate::run::Run;
use crate::undef::{instance_of_lanes, settle};
use crate::value::Lane;
use crate::world::{Choice, Input, Instance};
use irlaw_ir::{BinaryOp, Flags, Function, LocalId, Operation};
use irlaw_smt::{Bits, Bool, FloatOp, Format};
use rustc_hash::FxHashMap;

/// A value is known by its number with undef at rest, and with undef at the opposite.
type Name<B> = [B; 2];

#[derive(Clone)]
struct Expression<B> {
    form: Form<B>,
    /// Whether any of its operations has `nsz`.
    ignores_signs: bool,
    /// Whether it is poison, if its own result is not held against its flags.
    poison: Bool<B>,
    /// Whether this use finds another value than the one at rest, though no atom shows that.
    moves: Bool<B>,
    /// A number for the way in which its operations are grouped.
    grouping: u64,
}

pub struct Algebra<B> {
    /// The results under `reassoc`, each with whether it is poison, at rest.
    expressions: FxHashMap<Name<B>, (Expression<B>, Bool<B>)>,
    /// The bits of each atom, and whether they depend on undef.
    atoms: FxHashMap<B, (B, Bool<B>)>,
    /// The groupings in which each form was computed, and where.
    groupings: FxHashMap<B, Vec<(u64, Bool<B>)>>,
    /// The factors of the products that each instruction has made under `contract`.
    pub(super) products: FxHashMap<(LocalId, Name<B>), [Lane<B>; 2]>,
}

impl<B> Default for Algebra<B> {
    fn default() -> Self {
        Algebra {
            expressions: FxHashMap::default(),
            atoms: FxHashMap::default(),
            groupings: FxHashMap::default(),
            products: FxHashMap::default(),
        }
    }
}

fn mixed(value: impl std::hash::Hash) -> u64 {
    irlaw_smt::digest(value).rotate_left(29)
}

/// The grouping of an atom or a constant.
fn ungrouped<B: Bits>(form: &Form<B>) -> u64 {
    form.0.iter().fold(0, |all, it| all ^ mixed((it.factor.abs().to_bits(), &it.powers)))
}

/// The flags that all of a function's arithmetic with `reassoc` has.
pub fn shared_flags(function: &Function) -> Option<Flags> {
    let flags = function.instructions().iter().filter_map(|it| match &it.operation {
        Operation::Binary { flags, .. } => Some(*flags),
        operation => operation.call().map(|it| it.flags),
    });
    flags.filter(|it| it.has(Flags::REASSOC)).reduce(|a, b| Flags(a.0 & b.0))
}

/// Two groupings of one form need not be rounded alike, so to have both is a pledge.
fn note_grouping<B: Bits>(run: &mut Run<B>, key: &B, grouping: u64) {
    let (path, known) =
        (run.state.path.clone(), run.algebra.groupings.entry(key.clone()).or_default());
    let has_other = Bool::any(known.iter().filter(|it| it.0 != grouping).map(|it| it.1.clone()));
    known.push((grouping, path));
    if !has_other.is_surely(false) {
        run.only_if(&has_other, |run| {
            run.pledge("a second grouping of one expression under `reassoc`", vec![key.clone()])
        });
    }
}

fn is_active<B: Bits>(run: &Run<B>) -> bool {
    run.env.target.detail > Detail::Coarse && !run.world.has_given_inputs()
}

/// The flags of an operation that no rewrite here looks into, such as a conversion or a minimum.
pub fn without_rewrites<B: Bits>(run: &Run<B>, flags: Flags) -> Flags {
    if is_active(run) { Flags(flags.0 & !REWRITES.0) } else { flags }
}

pub(super) fn instance<B: Bits>(run: &Run<B>, instance: Instance, lane: &Lane<B>) -> Lane<B> {
    let mut lanes = [lane.clone()];
    instance_of_lanes(run.world, instance, &mut lanes);
    let [lane] = lanes;
    lane
}

pub(super) fn name<B: Bits>(run: &Run<B>, format: Format, op: FloatOp, lane: &Lane<B>) -> Name<B> {
    [Instance::Resting, Instance::Opposite]
        .map(|it| ieee(op, format, &[instance(run, it, lane).bits]))
}

pub(super) fn negative<B: Bits>(lane: &Lane<B>) -> Lane<B> {
    lane.with(negate(&lane.bits))
}

/// What an operation may do with an operand.
#[derive(Clone, Copy)]
struct Role {
    flags: Flags,
    /// Whether a sum keeps its terms, and a zero is left out. Either is an atom otherwise.
    opens_sum: bool,
    drops_zero: [bool; 2],
}

/// The value as one atom. Of it and its negation, always the same one is taken.
fn atom<B: Bits>(run: &mut Run<B>, format: Format, lane: &Lane<B>) -> Form<B> {
    let [own, other] = [FloatOp::Identity, FloatOp::Neg].map(|it| name(run, format, it, lane));
    let is_flipped = rank(&other[0]) < rank(&own[0]);
    let ([atom, opposite], bits) =
        if is_flipped { (other, negate(&lane.bits)) } else { (own, lane.bits.clone()) };
    let varies = instance(run, Instance::Opposite, lane)
        .bits
        .differs(&instance(run, Instance::Resting, lane).bits);

    let before = run
        .algebra
        .atoms
        .get(&atom)
        .map(|it| name(run, format, FloatOp::Identity, &Lane::new(it.0.clone())));
    let is_other = before.is_some_and(|it| it[1] != opposite);
    run.unmodelled_if(
        Bool::constant(is_other),
        "`reassoc` on values that differ only through undef",
    );
    run.algebra.atoms.insert(atom.clone(), (bits, varies));
    Form::atom(if is_flipped { -1.0 } else { 1.0 }, atom)
}

fn depends_on_undef<B: Bits>(run: &Run<B>, form: &Form<B>) -> Bool<B> {
    Bool::any(form.atoms().map(|it| run.algebra.atoms[it].1.clone()))
}

fn operand<B: Bits>(run: &mut Run<B>, format: Format, lane: &Lane<B>, role: Role) -> Expression<B> {
    let (resting, signless) = (instance(run, Instance::Resting, lane), role.flags.has(Flags::NSZ));
    let find = |op| run.algebra.expressions.get(&name(run, format, op, lane)).cloned();
    let flipped = || find(FloatOp::Neg).filter(|it| signless || it.0.form.0.len() == 1);
    let known = find(FloatOp::Identity).or_else(|| {
        flipped().map(|(it, poison)| (Expression { form: it.form.negated(), ..it }, poison))
    });
    let is_open = |it: &Form<B>| it.0.len() == 1 || (role.opens_sum && !it.0.is_empty());
    let expression = match known.filter(|it| is_open(&it.0.form)) {
        Some((inner, poison)) => {
            let own = if poison == resting.poison { inner.poison } else { lane.poison.clone() };
            let has_nan = Bool::any(
                inner
                    .form
                    .atoms()
                    .filter(|_| role.flags.has(Flags::NNAN))
                    .map(|it| is_nan(format, it)),
            );
            let unshared = Flags(role.flags.0 & !run.env.shared_flags.map_or(0, |it| it.0));
            Expression {
                poison: forbid(unshared, format, &Lane { poison: own.or(&has_nan), ..resting })
                    .poison,
                ..inner
            }
        }
        None => {
            let is_plain = |it: &f64| {
                it.is_normal()
                    || (*it == 0.0 && role.drops_zero[usize::from(it.is_sign_negative())])
            };
            let form = known_value(format, &lane.bits)
                .filter(is_plain)
                .map_or_else(|| atom(run, format, lane), Form::constant);
            Expression {
                grouping: ungrouped(&form),
                form,
                ignores_signs: false,
                moves: Bool::no(),
                poison: forbid(
                    role.flags,
                    format,
                    &Lane { poison: lane.poison.clone(), ..resting },
                )
                .poison,
            }
        }
    };
    let is_unsettled = settle(run.world, &Lane::new(lane.bits.clone())).1;
    Expression {
        moves: is_unsettled.and(&depends_on_undef(run, &expression.form).not()),
        ..expression
    }
}

/// A form that is one atom or a constant may also be just that.
fn result<B: Bits>(
    run: &mut Run<B>,
    flags: Flags,
    format: Format,
    form: Form<B>,
    (operands, is_fused): (&[Expression<B>], bool),
) -> Option<Lane<B>> {
    let key = form.key(run, format)?;
    run.use_reading(Reading::FastMath);
    // A neutral constant changes no grouping.
    let is_constant =
        |it: &Expression<B>| it.form.atoms().next().is_none() && it.grouping == ungrouped(&it.form);
    let same = operands.iter().zip(operands.iter().rev()).find(|(it, other)| {
        (operands.len() == 1 || is_constant(other))
            && it.form.0.len() == form.0.len()
            && it.form.key(run, format).as_ref() == Some(&key)
    });
    let joined = operands.iter().fold(0u64, |sum, it| sum.wrapping_add(it.grouping));
    let grouping = same.map_or(mixed((joined, is_fused)), |it| it.0.grouping);
    let ignores_signs = flags.has(Flags::NSZ) || operands.iter().any(|it| it.ignores_signs);
    let moves = Bool::any(operands.iter().map(|it| it.moves.clone()));
    let (varies, zero) = (depends_on_undef(run, &form).or(&moves), B::zero(format.width()));
    let drawn = if varies.is_surely(false) {
        zero.clone()
    } else {
        varies.select(&run.world.undef(&zero), &zero)
    };
    let any = run.world.input(
        Input::Opaque("reassoc", format as u16),
        &[key.clone(), B::int(1, ignores_signs.into()), drawn],
        format.width(),
    );
    let plain = match &form.0[..] {
        [] => Some(zero),
        [term] => match (&term.powers[..], term.factor) {
            ([], factor) => Some(literal(format, factor)),
            ([(atom, 1)], 1.0) => Some(run.algebra.atoms[atom].0.clone()),
            ([(atom, 1)], -1.0) => Some(negate(&run.algebra.atoms[atom].0)),
            _ => None,
        },
        _ => None,
    };
    if plain.is_none() {
        note_grouping(run, &key, grouping);
    }
    let bits = plain.map_or(any.clone(), |plain| {
        let plain = relax(
            run,
            if ignores_signs { Flags::NSZ } else { Flags::NONE },
            format,
            &Lane::new(plain),
        );
        run.world.choose(Choice::Either, 1).bit(0).select(&any, &plain.bits)
    });
    let poison = Bool::any(operands.iter().map(|it| it.poison.clone()));
    let bare = Lane { poison, ..Lane::new(bits) };
    // A flag that the source does not have throughout is held against each step.
    let own = Flags(flags.0 & !run.env.shared_flags.map_or(0, |it| it.0));
    let (lane, poison) = (forbid(flags, format, &bare), forbid(own, format, &bare).poison);
    let entry = (
        Expression { form, ignores_signs, poison, moves, grouping },
        instance(run, Instance::Resting, &lane).poison,
    );
    run.algebra.expressions.insert(name(run, format, FloatOp::Identity, &lane), entry);
    Some(lane)
}

fn reassociates<B: Bits>(run: &Run<B>, flags: Flags, format: Format) -> bool {
    is_active(run)
        && flags.has(Flags::REASSOC)
        && format != Format::Quad
        && run.modes.keeps_denormals(format)
}

/// A sum is multiplied out only by a positive constant, or with `nsz`. A product with zero vanishes
/// only with `nsz` and `nnan`.
fn reassociated<B: Bits>(
    run: &mut Run<B>,
    op: BinaryOp,
    flags: Flags,
    format: Format,
    [a, b]: [&Lane<B>; 2],
    is_fused: bool,
) -> Option<Lane<B>> {
    let (signless, divides) = (flags.has(Flags::NSZ), op == BinaryOp::FDiv);
    let role = match op {
        BinaryOp::FAdd => Role { flags, opens_sum: true, drops_zero: [signless, true] },
        _ => {
            let is_positive =
                |it: &&Lane<B>| known_value(format, &it.bits).is_some_and(|it| it > 0.0);
            let opens_sum = signless || [a, b][usize::from(divides)..].iter().any(is_positive);
            Role { flags, opens_sum, drops_zero: [signless && flags.has(Flags::NNAN); 2] }
        }
    };
    let divisor = Role { flags, opens_sum: false, drops_zero: [false; 2] };
    let operands = [
        operand(run, format, a, role),
        operand(run, format, b, if divides { divisor } else { role }),
    ];
    let [x, y] = [&operands[0].form, &operands[1].form];
    let form = if op == BinaryOp::FAdd {
        x.clone().plus(y.clone(), flags)
    } else {
        x.times(y, divides, flags)
    };
    result(run, flags, format, form?, (&operands, is_fused))
}

/// `pow` or `powi` under `reassoc`, with a small whole exponent.
pub fn power<B: Bits>(
    run: &mut Run<B>,
    flags: Flags,
    format: Format,
    base: &Lane<B>,
    exponent: f64,
) -> Option<Lane<B>> {
    if !reassociates(run, flags, format) || exponent.fract() != 0.0 || exponent.abs() > 64.0 {
        return None;
    }
    let base = operand(run, format, base, Role { flags, opens_sum: false, drops_zero: [false; 2] });
    let form = (0..exponent.abs() as u32)
        .try_fold(Form::constant(1.0), |all, _| all.times(&base.form, exponent < 0.0, flags))?;
    result(run, flags, format, form, (&[base], false))
}

/// `fma` and `fmuladd` under `reassoc`.
pub fn multiply_add<B: Bits>(
    run: &mut Run<B>,
    flags: Flags,
    format: Format,
    x: &[&Lane<B>],
) -> Option<Lane<B>> {
    let product = reassociates(run, flags, format)
        .then(|| reassociated(run, BinaryOp::FMul, flags, format, [x[0], x[1]], false))??;
    reassociated(run, BinaryOp::FAdd, flags, format, [&product, x[2]], true)
}

/// The result of an operation with a flag for rewrites, if a rule here covers it.
pub fn binary<B: Bits>(
    run: &mut Run<B>,
    op: BinaryOp,
    flags: Flags,
    format: Format,
    a: &Lane<B>,
    b: &Lane<B>,
) -> Option<Lane<B>> {
    if !is_active(run) || !flags.has(REWRITES) || !run.modes.keeps_denormals(format) {
        return None;
    }
    let (plain, subtrahend) = (without_rewrites(run, flags), negative(b));
    let (op, b) = if op == BinaryOp::FSub { (BinaryOp::FAdd, &subtrahend) } else { (op, b) };
    if op == BinaryOp::FAdd && flags.has(Flags::CONTRACT) {
        fusion::pledge_mixed(run, flags, format, [a, b]);
    }
    Some(match op {
        BinaryOp::FAdd | BinaryOp::FMul | BinaryOp::FDiv if flags.has(Flags::REASSOC) => {
            reassociates(run, flags, format)
                .then(|| reassociated(run, op, flags, format, [a, b], false))??
        }
        BinaryOp::FAdd if flags.has(Flags::CONTRACT) => fusion::sum(run, plain, format, [a, b]),
        BinaryOp::FMul if flags.has(Flags::CONTRACT) => fusion::product(run, plain, format, [a, b]),
        BinaryOp::FDiv if flags.has(Flags::ARCP) => fusion::quotient(run, plain, format, [a, b]),
        _ => crate::instruction::float::binary(run, op, plain, format, a, b),
    })
}
