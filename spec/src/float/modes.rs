//! The attributes of a function that change all its float operations.

use crate::attribute::string;
use crate::instruction::float::{SUBNORMAL, is_in_class, with_sign};
use crate::run::Run;
use crate::undef::choose_for;
use crate::value::Lane;
use crate::world::{Choice, Input};
use irlaw_ir::{Flags, Function, Type};
use irlaw_smt::{Bits, Bool, Format};

/// The keys of the denormal modes: for all formats, and for `float` alone.
pub const MODE_KEYS: [&str; 2] = ["denormal-fp-math", "denormal-fp-math-f32"];

/// Each acts as its flags on every operation.
const FLAG_KEYS: [(&str, Flags); 5] = [
    ("no-nans-fp-math", Flags::NNAN),
    ("no-infs-fp-math", Flags::NINF),
    ("no-signed-zeros-fp-math", Flags::NSZ),
    ("approx-func-fp-math", Flags::AFN),
    (
        "unsafe-fp-math",
        Flags(Flags::NSZ.0 | Flags::REASSOC.0 | Flags::ARCP.0 | Flags::CONTRACT.0 | Flags::AFN.0),
    ),
];

/// What becomes of a subnormal number.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Denormal {
    #[default]
    Kept,
    SignedZero,
    PositiveZero,
    /// Any of those, as an input says.
    Dynamic,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Modes {
    /// For results and for operands: of other formats, and of `float`.
    denormals: [[Denormal; 2]; 2],
    pub flags: Flags,
}

fn parse(text: &str) -> Option<[Denormal; 2]> {
    let one = |word: &str| match word {
        "ieee" | "" => Some(Denormal::Kept),
        "preserve-sign" => Some(Denormal::SignedZero),
        "positive-zero" => Some(Denormal::PositiveZero),
        "dynamic" => Some(Denormal::Dynamic),
        _ => None,
    };
    let (results, operands) = text.split_once(',').unwrap_or((text, text));
    Some([one(results)?, one(if operands.is_empty() { results } else { operands })?])
}

pub fn is_malformed_mode(key: &str, value: &str) -> bool {
    MODE_KEYS.contains(&key) && parse(value).is_none()
}

impl Modes {
    pub fn of(function: &Function) -> Modes {
        let [general, single] =
            MODE_KEYS.map(|key| string(&function.attributes, key).and_then(parse));
        let general = general.unwrap_or_default();
        let set = FLAG_KEYS
            .iter()
            .filter(|it| string(&function.attributes, it.0).is_some_and(|it| it == "true"));
        Modes {
            denormals: [general, single.unwrap_or(general)],
            flags: set.fold(Flags::NONE, |all, it| all | it.1),
        }
    }

    pub fn keeps_denormals(&self, format: Format) -> bool {
        self.denormals[usize::from(format == Format::Single)] == [Denormal::Kept; 2]
    }
}

/// Whether `bits` is a subnormal number that the mode flushes, and the zero that it becomes.
fn flushing<B: Bits>(run: &Run<B>, format: Format, is_operand: bool, bits: &B) -> (Bool<B>, B) {
    let is_single = format == Format::Single;
    let (flushes, keeps_sign) =
        match run.modes.denormals[usize::from(is_single)][usize::from(is_operand)] {
            Denormal::Kept => return (Bool::no(), bits.clone()),
            Denormal::Dynamic => {
                let key = [
                    B::int(1, is_single.into()),
                    B::int(1, is_operand.into()),
                    run.state.effects.clone(),
                ];
                let mode = run.world.input(Input::Setting("denormal-mode"), &key, 2);
                (mode.bit(0), mode.bit(1))
            }
            mode => (Bool::yes(), Bool::constant(mode == Denormal::SignedZero)),
        };
    (
        flushes.and(&is_in_class(format, bits, SUBNORMAL)),
        with_sign(&bits.like(0), &keeps_sign.and(&bits.is_negative())),
    )
}

/// An operation must take a subnormal operand as the mode says.
pub fn flush_input<B: Bits>(run: &Run<B>, format: Format, bits: &B) -> B {
    let (flushes, zero) = flushing(run, format, true, bits);
    flushes.select(&zero, bits)
}

/// It may flush a subnormal result, or leave it.
pub fn flush_output<B: Bits>(run: &Run<B>, format: Format, bits: B) -> B {
    let (may_flush, zero) = flushing(run, format, false, &bits);
    match may_flush.is_surely(false) {
        true => bits,
        false => may_flush
            .and(&choose_for(run.world, Choice::Either, 1, std::slice::from_ref(&bits)).bit(0))
            .select(&zero, &bits),
    }
}

/// LLVM draws more from a function's fast-math attributes than their flags say. That can matter only
/// where some value is a NaN, an infinity or a negative zero.
pub fn note_special<B: Bits>(run: &mut Run<B>, ty: &Type, lanes: &[Lane<B>]) {
    let Type::Float(kind) = ty.scalar() else { return };
    if run.modes.flags != Flags::NONE {
        let is_special = |it: &Lane<B>| {
            super::format_of(*kind)
                .map_or(Bool::yes(), |format| is_in_class(format, &it.bits, 0b10_0010_0111))
        };
        let what = "a rewrite that may rest on a fast-math attribute of the function";
        run.approximate_if(&Bool::any(lanes.iter().map(is_special)), what);
    }
}
