//! A *case* is one form of an intrinsic on one machine, with its inputs.

use super::inputs;
use super::machines::Machine;
use fastrand::Rng;
use irlaw_ir::Type;
use irlaw_smt::{BitVec, Bits};
use irlaw_spec::targets::{Form, Intrinsic, Slot, width};
use sha2::{Digest, Sha256};

/// So many choices of a form's constants are compiled, at most.
const VARIANTS: usize = 64;
/// The bytes around those that a contiguous access may touch, and on each side of a gather's base.
const MARGIN: usize = 16;
const REACH: usize = 64;

/// The lanes of some values.
pub type Values = Vec<Vec<BitVec>>;

#[derive(Clone)]
pub struct Case {
    pub intrinsic: &'static Intrinsic,
    pub form: &'static Form,
    pub machine: &'static Machine,
    /// The constants of each call that is compiled. Input `i` goes to variant `i`, modulo their number.
    pub variants: Vec<Vec<i64>>,
    seed: u64,
}

impl Case {
    pub fn new(
        intrinsic: &'static Intrinsic,
        form: &'static Form,
        machine: &'static Machine,
    ) -> Self {
        let hash = Sha256::digest(format!("{} {form}", intrinsic.name));
        let seed = hash.iter().fold(0, |seed, byte| seed << 8 | u64::from(*byte));
        let mut rng = Rng::with_seed(seed);
        let choices = Vec::from_iter(form.operands.iter().map(|slot| {
            let mut values = slot.constants.clone().unwrap_or(vec![0]);
            let last = values.len() - 1;
            rng.shuffle(&mut values[1.min(last)..last]);
            values.swap(1.min(last), last);
            values
        }));
        let count = choices.iter().map(Vec::len).product::<usize>().min(VARIANTS);
        let longest = choices.iter().map(Vec::len).max().unwrap_or(1);
        let mut pick = |at: usize, all: &Vec<i64>| {
            all[if at < longest { at % all.len() } else { rng.usize(..all.len()) }]
        };
        let variants =
            (0..count).map(|at| choices.iter().map(|all| pick(at, all)).collect()).collect();
        Case { intrinsic, form, machine, variants, seed }
    }

    pub fn lanes(&self, ty: &Type) -> usize {
        match *ty {
            Type::Vector { lanes, scalable, .. } => {
                (lanes * if scalable { self.machine.vscale } else { 1 }) as usize
            }
            _ => 1,
        }
    }

    fn is_scattered(&self) -> bool {
        ["gather", "scatter"].iter().any(|it| self.intrinsic.name.contains(it))
    }

    /// The bytes into which its pointer points, if it has one.
    pub fn memory(&self) -> Option<Type> {
        let bytes = |slots: &[Slot]| -> usize {
            slots.iter().map(|it| self.lanes(&it.ty) * width(&it.ty) as usize / 8).sum()
        };
        let size = match self.is_scattered() {
            true => 2 * REACH + MARGIN,
            false => bytes(&self.form.operands).max(bytes(&self.form.results)) + MARGIN,
        };
        let has_pointer = self.form.operands.iter().any(|it| it.ty == Type::Ptr(0));
        has_pointer.then(|| Type::vector(size as u32, Type::Int(8)))
    }

    /// The names and the types of what is given: memory, and each operand but the constants. For a
    /// pointer, that is its offset.
    pub fn given(&self) -> Vec<(String, Type)> {
        let operands = self.form.operands.iter().enumerate().filter(|it| it.1.constants.is_none());
        let operands = operands.map(|(at, slot)| match slot.ty {
            Type::Ptr(_) => ("%offset".into(), Type::Int(32)),
            _ => (format!("%a{at}"), slot.ty.clone()),
        });
        self.memory().map(|ty| ("%before".into(), ty)).into_iter().chain(operands).collect()
    }

    /// The types of what is found: memory afterwards, and each field of the result.
    pub fn found(&self) -> Vec<Type> {
        self.memory().into_iter().chain(self.form.results.iter().map(|it| it.ty.clone())).collect()
    }

    /// Each input, in the order of [`Case::given`].
    pub fn inputs(&self) -> impl Iterator<Item = Values> {
        let (mut rng, given) = (Rng::with_seed(self.seed), self.given());
        // x86 has the indices third, and SVE last.
        let last = self.form.operands.len().saturating_sub(1);
        let indices =
            format!("%a{}", if self.intrinsic.name.starts_with("x86") { 2 } else { last });
        let least = if self.intrinsic.name.contains("uxtw") { 0 } else { -8 };
        std::iter::repeat_with(move || {
            let mut values = Values::new();
            for (name, ty) in &given {
                let lanes = 0..self.lanes(ty);
                values.push(match name.as_str() {
                    "%before" => lanes.map(|_| BitVec::int(8, rng.u64(..))).collect(),
                    "%offset" => vec![BitVec::int(32, self.offset(&mut rng) as u64)],
                    _ if self.is_scattered() && *name == indices => {
                        lanes.map(|_| BitVec::from_signed(width(ty), rng.i128(least..8))).collect()
                    }
                    _ => inputs::operand(&mut rng, ty, lanes.len(), &values),
                });
            }
            values
        })
    }

    /// 32-bit Arm is promised an alignment.
    fn offset(&self, rng: &mut Rng) -> usize {
        match self.intrinsic.name.starts_with("arm.") {
            true => 0,
            false => rng.usize(..MARGIN) + if self.is_scattered() { REACH } else { 0 },
        }
    }

    /// The instructions that make `%result`. `%memory` points to memory, which is aligned to 64.
    pub fn call(&self, constants: &[i64]) -> String {
        let operand = |(at, slot): (usize, &Slot)| match (&slot.ty, &slot.constants) {
            (Type::Ptr(_), _) => "ptr %pointer".into(),
            (ty @ Type::Vector { .. }, Some(_)) => {
                format!("{ty} splat ({} {})", ty.scalar(), constants[at])
            }
            (ty, Some(_)) => format!("{ty} {}", constants[at]),
            (ty, None) => format!("{ty} %a{at}"),
        };
        let operands =
            Vec::from_iter(self.form.operands.iter().enumerate().map(operand)).join(", ");
        let pointer =
            self.memory().map(|_| "  %pointer = getelementptr i8, ptr %memory, i32 %offset\n");
        let result = if self.form.results.is_empty() { "" } else { "%result = " };
        let (ty, name) = (self.form.result(), &self.intrinsic.name);
        format!("{}  {result}call {ty} @llvm.{name}({operands})\n", pointer.unwrap_or_default())
    }
}

impl std::fmt::Display for Case {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "llvm.{} as {} on {}", self.intrinsic.name, self.form, self.machine.name)
    }
}
