//! What to tell of a goal that stays open: which it is, what makes it hard, and what may help.

use crate::refine::Fault;
use crate::refine::encode::Spot;
use crate::refine::kernel::{Obligation, Question};
use irlaw_smt::lemmas::is_costly;
use irlaw_smt::{Bits, Op, Term, post_order};

/// A goal of more terms is hard for its size.
const LARGE: usize = 2000;
/// The width of the exact product of two `i8`.
const NARROW: u32 = 16;

pub struct OpenGoal {
    /// What is undecided, as a clause that follows "whether".
    question: String,
    /// The hardest operation in it.
    cause: Option<Cause>,
    has_undef: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    Product,
    Division,
    Floats,
    Size,
}

impl OpenGoal {
    pub fn of(question: &Question, obligation: &Obligation) -> OpenGoal {
        let goal = obligation.goal.map(|at| &question.encoding.goals[at]);
        let lanes = question.encoding.tgt.ending.result.len();
        let subject = match goal.map(|it| &it.spot) {
            Some(Spot::Result(lane)) if lanes > 1 => format!("lane {lane} of the result"),
            Some(Spot::Result(_)) => "the result".into(),
            Some(Spot::Call(..)) => "what a call is given".into(),
            _ => "memory".into(),
        };
        let text = match goal.map(|it| it.fault) {
            None => "the source's locals fit where the target's lie".into(),
            Some(Fault::Undefined) => {
                "the target has undefined behaviour that the source lacks".into()
            }
            Some(Fault::Effects) => "both sides make the same calls, and end alike".into(),
            Some(Fault::Poison) => format!("{subject} is poison only where it is in the source"),
            Some(Fault::MoreUndef) => format!("{subject} is undef only where it is in the source"),
            Some(Fault::Value) => format!("{subject} is the same"),
        };
        let cause = |term: Term| match term.op()? {
            op if op.is_float_arithmetic() => Some(Cause::Floats),
            op if term.width() <= NARROW || !is_costly(op, &term.args()) => None,
            op => Some(if op == Op::Mul { Cause::Product } else { Cause::Division }),
        };
        let cause = match obligation.guessed.is_within(LARGE) {
            true => post_order(&[obligation.guessed]).into_iter().filter_map(cause).max(),
            false => Some(Cause::Size),
        };
        let has_undef = question.setup.env.target.undef_input && obligation.open.is_volatile();
        OpenGoal { question: text, cause, has_undef }
    }
}

impl std::fmt::Display for OpenGoal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (rests_on, remedy) = match self.cause {
            Some(Cause::Product) => {
                (", which rests on a product", "narrower integers such as `i8`, ")
            }
            Some(Cause::Division) => {
                (", which rests on a division", "narrower integers such as `i8`, ")
            }
            Some(Cause::Floats) => (", which rests on float arithmetic", "`half` for the floats, "),
            Some(Cause::Size) => {
                (", which is a large formula", "a smaller function or `--each-pass`, ")
            }
            None => ("", ""),
        };
        let undef = if self.has_undef { "`--disable-undef-input`, " } else { "" };
        write!(f, "the open goal is whether {}{rests_on}; ", self.question)?;
        write!(f, "try {undef}{remedy}a longer `--timeout`, or Z3 or Bitwuzla on PATH")
    }
}
