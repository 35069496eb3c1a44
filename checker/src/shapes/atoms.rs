//! The plain statements that a guard is made of, each with the points where it is true.

use super::Point;
use irlaw_spec::layout::Endian;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// A set of points, with a bit for each.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Set(Vec<u64>);

impl Set {
    pub fn of(members: impl Iterator<Item = bool>) -> Set {
        let word = |bits: &[bool]| bits.iter().fold(0, |word, bit| word << 1 | u64::from(*bit));
        Set(Vec::from_iter(members).chunks(64).map(word).collect())
    }

    fn combine(&self, other: &Set, with: fn(u64, u64) -> u64) -> impl Iterator<Item = u64> {
        self.0.iter().zip(&other.0).map(move |(a, b)| with(*a, *b))
    }

    pub fn and(&self, other: &Set) -> Set {
        Set(self.combine(other, |a, b| a & b).collect())
    }

    pub fn without(&self, other: &Set) -> Set {
        Set(self.combine(other, |a, b| a & !b).collect())
    }

    pub fn meets(&self, other: &Set) -> bool {
        self.combine(other, |a, b| a & b).any(|word| word != 0)
    }

    pub fn contains(&self, other: &Set) -> bool {
        self.combine(other, |a, b| b & !a).all(|word| word == 0)
    }

    pub fn size(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }
}

#[derive(Clone)]
pub struct Atom {
    pub words: String,
    /// As `WHERE` takes it.
    pub formula: String,
    /// Of two guards that fit, the one with the lower sum is more likely to be the reason.
    pub cost: u32,
    pub is_about_order: bool,
    pub points: Set,
}

/// With more variables, those after these get no atoms in pairs.
const PAIRED: usize = 4;
const GREATEST_MODULUS: i128 = 64;
/// About how many comparisons with constants are made for one quantity.
const COMPARISONS: usize = 1 << 20;

/// A variable or a product of two, with its value at each point.
struct Quantity {
    name: String,
    values: Vec<i128>,
    cost: u32,
}

#[derive(Default)]
struct Atoms(Vec<Atom>);

/// The atoms that tell some points from others, the cheapest first, and no two with the same points.
pub fn all(points: &[Point]) -> Vec<Atom> {
    let mut atoms = Atoms::default();
    for (endian, name) in [(Endian::Little, "little"), (Endian::Big, "big")] {
        let points = Set::of(points.iter().map(|point| point.endian == endian));
        let (words, formula) = (format!("{name}-endian"), name.to_uppercase());
        atoms.0.push(Atom { words, formula, cost: 1, is_about_order: true, points });
    }
    let variable = |(at, entry): (usize, &(irlaw_ir::Name, i64))| {
        let values = points.iter().map(|point| point.shape.0[at].1.into()).collect();
        Quantity { name: entry.0.to_string(), values, cost: 0 }
    };
    let variables = Vec::from_iter(points[0].shape.0.iter().enumerate().map(variable));
    variables.iter().for_each(|variable| atoms.of_one(variable));
    for (at, b) in variables.iter().enumerate().take(PAIRED) {
        for a in &variables[..at] {
            let values = a.values.iter().zip(&b.values).map(|(a, b)| a * b).collect();
            atoms.of_one(&Quantity { name: format!("{} * {}", a.name, b.name), values, cost: 1 });
            atoms.of_two(a, b);
            atoms.of_two(b, a);
        }
    }
    let mut seen = FxHashSet::default();
    atoms.0.sort_by_key(|atom| atom.cost);
    atoms.0.retain(|atom| {
        (1..points.len()).contains(&(atom.points.size() as usize))
            && seen.insert(atom.points.clone())
    });
    atoms.0
}

impl Atoms {
    /// Adds "`subject` is `what`" and its opposite, which costs one more.
    fn add(
        &mut self,
        (subject, what): (&str, &str),
        formulas: [String; 2],
        cost: u32,
        truths: impl Iterator<Item = bool> + Clone,
    ) {
        for (formula, is_negated) in formulas.into_iter().zip([false, true]) {
            let words = match (what, is_negated) {
                (_, false) => format!("{subject} is {what}"),
                ("even", true) => format!("{subject} is odd"),
                _ => match what.strip_prefix("at most ") {
                    Some(bound) => format!("{subject} is more than {bound}"),
                    None => format!("{subject} is not {what}"),
                },
            };
            let points = Set::of(truths.clone().map(|truth| truth != is_negated));
            let cost = cost + u32::from(is_negated);
            self.0.push(Atom { words, formula, cost, is_about_order: false, points });
        }
    }

    fn of_one(&mut self, Quantity { name, values, cost }: &Quantity) {
        let (distinct, each) = (BTreeSet::from_iter(values.iter().copied()), || values.iter());
        let is_power = |value: &i128| *value > 0 && value.count_ones() == 1;
        for modulus in 2..=GREATEST_MODULUS {
            // One multiple alone is better named, and the greatest values are better bounded.
            let is_multiple = |value: &&i128| *value % modulus == 0;
            let (all, greatest) = (
                distinct.iter().filter(is_multiple),
                distinct.iter().rev().take_while(is_multiple),
            );
            if all.count() > greatest.count().max(1) {
                let what = if modulus == 2 { "even" } else { &format!("a multiple of {modulus}") };
                let formulas = equation(&format!("{name} % {modulus}"), "0");
                self.add((name, what), formulas, cost + 3, each().map(|it| it % modulus == 0));
            }
        }
        let formulas = ["", "!"].map(|not| format!("{not}is_power_of_2({name})"));
        self.add((name, "a power of 2"), formulas, cost + 5, each().map(is_power));
        for (rank, value) in distinct.iter().enumerate() {
            if rank * values.len() < COMPARISONS || is_power(value) || is_power(&(value + 1)) {
                let (text, own) = (value.to_string(), if rank == 0 { 2 } else { 6 });
                let (same, below) = (each().map(|it| it == value), each().map(|it| it <= value));
                // A product that is some other number is an accident of its factors.
                if *cost == 0 || is_power(value) {
                    self.add((name, &text), equation(name, &text), cost + own, same);
                }
                self.add((name, &format!("at most {text}")), bound(name, &text), cost + 4, below);
            }
        }
    }

    fn of_two(&mut self, a: &Quantity, b: &Quantity) {
        let (name, each) = (&*a.name, || a.values.iter().zip(&b.values).map(|(a, b)| (*a, *b)));
        let power = |exponent: i128| if exponent < 0 { 0 } else { 1 << exponent.min(100) };
        let mut compare = |other: String, cost, value: &dyn Fn(i128) -> i128| {
            let (same, below) =
                (each().map(|(a, b)| a == value(b)), each().map(|it| it.0 <= value(it.1)));
            self.add((name, &other), equation(name, &other), cost, same);
            self.add((name, &format!("at most {other}")), bound(name, &other), cost + 1, below);
        };
        compare(b.name.clone(), 4, &|b| b);
        compare(format!("{} - 1", b.name), 6, &|b| b - 1);
        compare(format!("2 * {}", b.name), 6, &|b| 2 * b);
        compare(format!("2 * {} + 1", b.name), 7, &|b| 2 * b + 1);
        // A formula must have a value at every point.
        if b.values.iter().all(|value| (1..=1 << 16).contains(value)) {
            compare(format!("1 << {}", b.name), 6, &power);
            compare(format!("1 << ({} - 1)", b.name), 6, &|b| power(b - 1));
            let limit = format!("1 << {}", b.name);
            let formulas = ["<", ">="].map(|operator| format!("{name} {operator} {limit}"));
            self.add(
                (name, &format!("less than {limit}")),
                formulas,
                7,
                each().map(|(a, b)| a < power(b)),
            );
            let (what, rest) =
                (format!("a multiple of {}", b.name), format!("{name} % {}", b.name));
            self.add((name, &what), equation(&rest, "0"), 6, each().map(|(a, b)| a % b == 0));
        }
    }
}

fn equation(a: &str, b: &str) -> [String; 2] {
    ["==", "!="].map(|operator| format!("{a} {operator} {b}"))
}

fn bound(a: &str, b: &str) -> [String; 2] {
    ["<=", ">"].map(|operator| format!("{a} {operator} {b}"))
}
