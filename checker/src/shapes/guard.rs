//! Looks for a short condition that is true of exactly the shapes that are not refuted.
//!
//! An atom that is true of no refuted shape can stand before an "or", and one that is true of all
//! others before an "and". Either leaves a smaller question of the same kind.

use super::atoms::{self, Atom, Set};
use super::{Mark, Point};

const MOST_ATOMS: usize = 4;
/// How many atoms are tried before an "or", and how many before an "and".
const BREADTH: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guard {
    /// "M is a multiple of 8, or little-endian"
    pub words: String,
    /// `M % 8 == 0 || LITTLE`
    pub formula: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Join {
    And,
    Or,
}

enum Condition<'a> {
    Atom(&'a Atom),
    Joined(Join, Vec<Condition<'a>>),
}

pub fn fit(points: &[Point]) -> Option<Guard> {
    let atoms = atoms::all(points);
    let [yes, no] =
        [true, false].map(|it| Set::of(points.iter().map(|p| (p.mark != Mark::Refuted) == it)));
    let by_order = || {
        let orders = atoms.iter().filter(|atom| atom.is_about_order).map(|order| {
            let own = shortest(&atoms, &yes.and(&order.points), &no.and(&order.points), 2)?;
            Some(Condition::joined(Join::And, order, own))
        });
        let parts: Vec<_> = orders.collect::<Option<_>>()?;
        (!parts.is_empty()).then_some(Condition::Joined(Join::Or, parts))
    };
    let found = shortest(&atoms, &yes, &no, MOST_ATOMS).or_else(by_order)?;
    let words = found.text(|atom| &atom.words, [" and ", ", or "]);
    Some(Guard { words, formula: found.text(|atom| &atom.formula, [" && ", " || "]) })
}

fn shortest<'a>(atoms: &'a [Atom], yes: &Set, no: &Set, most: usize) -> Option<Condition<'a>> {
    (1..=most).find_map(|length| separate(atoms, yes, no, length))
}

/// The cheapest condition of `length` atoms that is found to be true on `yes` and false on `no`.
fn separate<'a>(atoms: &'a [Atom], yes: &Set, no: &Set, length: usize) -> Option<Condition<'a>> {
    let (suffices, is_needed) =
        (|atom: &&Atom| !atom.points.meets(no), |atom: &&Atom| atom.points.contains(yes));
    if length == 1 {
        return atoms.iter().filter(suffices).find(is_needed).map(Condition::Atom);
    }
    let best = |mut rests: Vec<(&'a Atom, Set)>| {
        rests.sort_by_cached_key(|(_, rest)| rest.size());
        rests.dedup_by(|a, b| a.1 == b.1);
        rests.into_iter().take(BREADTH)
    };
    let rests = atoms.iter().filter(suffices).map(|atom| (atom, yes.without(&atom.points)));
    let with_or = best(rests.collect()).filter_map(|(atom, yes)| {
        Some(Condition::joined(Join::Or, atom, separate(atoms, &yes, no, length - 1)?))
    });
    let rests = atoms.iter().filter(is_needed).map(|atom| (atom, no.and(&atom.points)));
    let with_and = best(rests.collect()).filter_map(|(atom, no)| {
        Some(Condition::joined(Join::And, atom, separate(atoms, yes, &no, length - 1)?))
    });
    with_or.chain(with_and).min_by_key(Condition::cost)
}

impl<'a> Condition<'a> {
    /// The byte order comes last.
    fn joined(join: Join, atom: &'a Atom, rest: Condition<'a>) -> Condition<'a> {
        let mut parts = match rest {
            Condition::Joined(inner, parts) if inner == join => parts,
            rest => vec![rest],
        };
        parts.insert(0, Condition::Atom(atom));
        parts.sort_by_key(|part| matches!(part, Condition::Atom(atom) if atom.is_about_order));
        Condition::Joined(join, parts)
    }

    fn cost(&self) -> u32 {
        match self {
            Condition::Atom(atom) => atom.cost,
            Condition::Joined(_, parts) => parts.iter().map(Condition::cost).sum(),
        }
    }

    /// `joins` are the texts for "and" and "or".
    fn text(&self, of: fn(&Atom) -> &str, joins: [&str; 2]) -> String {
        let part = |part: &Condition| match part {
            Condition::Atom(atom) => of(atom).to_owned(),
            _ => format!("({})", part.text(of, joins)),
        };
        match self {
            Condition::Atom(_) => part(self),
            Condition::Joined(join, parts) => {
                Vec::from_iter(parts.iter().map(part)).join(joins[*join as usize])
            }
        }
    }
}
