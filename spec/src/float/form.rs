//! The *normal form* of a float expression under `reassoc`: a sum of terms, each a constant times a
//! product of whole powers of *atoms*. An atom is any value that the form does not look into.

use super::literal;
use crate::run::Run;
use crate::world::Input;
use irlaw_ir::Flags;
use irlaw_smt::{Bits, Format};

/// The most terms that a product is multiplied out to.
const MOST_TERMS: usize = 64;

#[derive(Clone)]
pub struct Term<B> {
    pub factor: f64,
    /// In the order of their [`rank`].
    pub powers: Vec<(B, i32)>,
}

#[derive(Clone)]
pub struct Form<B>(pub Vec<Term<B>>);

/// Any order of atoms will do, if two runs share it.
pub fn rank<B: Bits>(atom: &B) -> u64 {
    irlaw_smt::digest(atom)
}

impl<B: Bits> Form<B> {
    pub fn constant(factor: f64) -> Self {
        Form(Vec::from_iter((factor != 0.0).then(|| Term { factor, powers: Vec::new() })))
    }

    pub fn atom(factor: f64, atom: B) -> Self {
        Form(vec![Term { factor, powers: vec![(atom, 1)] }])
    }

    pub fn atoms(&self) -> impl Iterator<Item = &B> {
        self.0.iter().flat_map(|it| &it.powers).map(|it| &it.0)
    }

    pub fn negated(mut self) -> Self {
        self.0.iter_mut().for_each(|it| it.factor = -it.factor);
        self
    }

    /// Terms of opposite signs are joined only with `nsz`, and all cancel only with `nnan`.
    pub fn plus(mut self, other: Self, flags: Flags) -> Option<Self> {
        let was_empty = self.0.is_empty() && other.0.is_empty();
        for term in other.0 {
            match self.0.iter_mut().find(|it| it.powers == term.powers) {
                Some(like) if like.factor * term.factor < 0.0 && !flags.has(Flags::NSZ) => {
                    return None;
                }
                Some(like) => like.factor += term.factor,
                None => self.0.push(term),
            }
        }
        self.0.retain(|it| it.factor != 0.0);
        (!was_empty && (!self.0.is_empty() || flags.has(Flags::NNAN))).then_some(self)
    }

    /// The product, or with `divides` the quotient by one term. A power cancels only with `nnan`.
    pub fn times(&self, other: &Self, divides: bool, flags: Flags) -> Option<Self> {
        let mut sum = Form(Vec::new());
        for (a, b) in self.0.iter().flat_map(|a| other.0.iter().map(move |b| (a, b))) {
            let mut powers = a.powers.clone();
            for (atom, power) in
                b.powers.iter().map(|it| (&it.0, if divides { -it.1 } else { it.1 }))
            {
                match powers.iter_mut().find(|it| it.0 == *atom) {
                    Some(like) if like.1.signum() != power.signum() && !flags.has(Flags::NNAN) => {
                        return None;
                    }
                    Some(like) => like.1 = Some(like.1 + power).filter(|it| it.abs() < 1 << 16)?,
                    None => powers.push((atom.clone(), power)),
                }
            }
            powers.retain(|it| it.1 != 0);
            powers.sort_by_key(|it| rank(&it.0));
            let factor = Some(if divides { a.factor / b.factor } else { a.factor * b.factor })
                .filter(|it| it.is_normal())?;
            sum = sum
                .plus(Form(vec![Term { factor, powers }]), flags)
                .filter(|it| it.0.len() <= MOST_TERMS)?;
        }
        Some(sum)
    }

    /// Bits that two forms share on all inputs only if they are the same, with each factor rounded to
    /// `format`. There are none if that overflows or underflows.
    pub fn key(&self, run: &Run<B>, format: Format) -> Option<B> {
        let mix = |name, operands: &[B]| {
            run.world.input(Input::Opaque(name, format as u16), operands, 64)
        };
        let sum = |parts: Vec<B>| {
            if parts.is_empty() { B::zero(64) } else { B::apply(irlaw_smt::Op::Add, &parts) }
        };
        let terms = self.0.iter().map(|term| {
            let factor: B = literal(format, term.factor);
            let is_normal = crate::instruction::float::is_in_class(format, &factor, 0b01_0000_1000);
            let powers = term
                .powers
                .iter()
                .map(|(atom, power)| mix("power", &[atom.clone(), B::int(32, *power as u64)]));
            is_normal.is_surely(true).then(|| mix("term", &[factor, sum(powers.collect())]))
        });
        terms.collect::<Option<_>>().map(sum)
    }
}
