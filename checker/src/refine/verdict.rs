//! What a check answers. It is plain data, which a report turns into words.

use super::{Bounded, Proved, Reason, Side};
use irlaw_ir::{Span, Type};
use irlaw_smt::BitVec;
use irlaw_spec::environment::Detail;
use irlaw_spec::event::Reading;
use irlaw_spec::value::{Cell, Lane};
use std::time::Duration;

#[derive(Clone, Debug)]
pub struct Outcome {
    pub verdict: Verdict,
    /// Whether the other byte order, or another padding policy, could give another verdict.
    pub depends_on_endian: bool,
    pub depends_on_padding: bool,
    /// If the verdict is `unknown`: which goal is open and what may help, where that is known.
    pub advice: Option<String>,
    pub stats: Stats,
}

#[derive(Clone, Debug)]
pub enum Verdict {
    Proved(Proved),
    Bounded(Bounded),
    Refuted(Box<Counterexample>),
    Unknown(Reason),
    Unsupported { what: String, place: Place },
}

/// Which formula of a pair a proof is of.
#[derive(Clone, Copy, Default)]
pub struct Basis {
    pub(super) detail: Detail,
    pub(super) enters_callees: bool,
    pub(super) adds_integers: bool,
}

impl Verdict {
    /// Whether this is a proof that holds because the source is always undefined or poison.
    pub fn is_vacuous(&self) -> bool {
        matches!(self, Verdict::Proved(proved) if proved.is_vacuous())
    }

    fn proof(&self) -> Option<&Proved> {
        match self {
            Verdict::Proved(proved) => Some(proved),
            Verdict::Bounded(bounded) => Some(bounded.proof()),
            _ => None,
        }
    }

    /// The readings of the Language Reference that a proof rests on.
    pub fn readings(&self) -> Vec<Reading> {
        self.proof().into_iter().flat_map(Proved::readings).collect()
    }

    pub fn basis(&self) -> Basis {
        let detail = self.proof().map(Proved::detail).unwrap_or_default();
        let [enters_callees, adds_integers] =
            [Reading::CalleeBody, Reading::FloatReduction].map(|it| self.readings().contains(&it));
        Basis { detail, enters_callees, adds_integers }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Verdict::Proved { .. } => "proved",
            Verdict::Bounded(_) => "bounded",
            Verdict::Refuted(_) => "refuted",
            Verdict::Unknown(_) => "unknown",
            Verdict::Unsupported { .. } => "unsupported",
        }
    }
}

/// A place in the module of one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub side: Side,
    pub span: Span,
}

/// An input on which the rewrite fails. It has been shrunk and replayed.
#[derive(Clone, Debug)]
pub struct Counterexample {
    pub fault: Fault,
    pub site: Site,
    /// What each side has at the site, as text: a lane or a byte. Empty where there is none.
    pub expected: String,
    pub found: String,
    /// Whether those are of a later use of a value that depends on undef, and not of the use that
    /// the runs show.
    pub at_later_use: bool,
    /// Where the target's poison or undefined behaviour began, and how.
    pub origin: Option<(Place, String)>,
    pub scenario: Scenario,
    /// For each argument, whether any value of it would do.
    pub irrelevant: Vec<bool>,
    /// Whether anything that the scenario gives is undef, and whether anything is poison.
    pub has_undef_input: bool,
    pub has_poison_input: bool,
    pub src: Execution,
    pub tgt: Execution,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The target has undefined behaviour, and the source has none.
    Undefined,
    Poison,
    Value,
    /// The target's value is undef where the source's is settled.
    MoreUndef,
    /// The target makes other calls, or ends in another way.
    Effects,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Site {
    /// The run as a whole.
    Run,
    /// A lane of the result.
    Result { lane: usize },
    /// A byte of the memory that is left behind, such as `obj1+4` or `@g+0`.
    Memory { location: String },
    /// A call in the target, with the part that differs: `argument 2`, `memory at obj1+4`.
    Call { span: Span, part: String },
}

/// The inputs of one run, in the words of `irlaw run`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scenario {
    /// One value for each parameter, for `--arg`: `<1, poison>`, `obj1+4`, `null`.
    pub arguments: Vec<String>,
    /// `KEY=VALUE` for `--set`: `obj1.size=16`, `obj1+0=21 43 poison`, `vscale=2`, `padding.i9=3`.
    pub settings: Vec<String>,
}

/// One concrete run.
#[derive(Clone, Debug)]
pub struct Execution {
    /// The parameters, and then the instructions that ran, in order. Of a long run, the last ones.
    pub steps: Vec<Step>,
    pub end: End,
    /// The instruction by which the run left the function, such as a `ret`.
    pub exit: Option<Span>,
    /// What the run wrote to memory that the caller can see.
    pub writes: Vec<Write>,
    /// The setting that makes `irlaw run` resolve undef, `freeze` and NaNs as here, if any arose.
    pub choices: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Write {
    pub location: String,
    /// The bytes from there on, and their texts, which name the object of a pointer's byte.
    pub cells: Vec<Cell<BitVec>>,
    pub texts: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub span: Span,
    /// The index of the instruction in its body; `None` for a parameter.
    pub instruction: Option<usize>,
    /// Without `%`. Empty if the instruction has no result.
    pub name: String,
    /// The result, or the value that a `store` wrote.
    pub value: Option<Shown>,
    /// A call to an unknown function: the callee, and what it was given.
    pub call: Option<(String, Vec<Shown>)>,
    /// The operands that depend on undef, with what they took at this use, where that is news. A
    /// constant has no name.
    pub uses: Vec<(Option<String>, Shown)>,
}

#[derive(Clone, Debug)]
pub struct Shown {
    pub ty: Type,
    pub lanes: Vec<Lane<BitVec>>,
    /// Each lane as text: `5`, `-1`, `1.5`, `poison`, `undef`, `obj1+4`.
    pub lane_texts: Vec<String>,
    /// The whole value without its type, as `--arg` takes it: `<1, poison>`.
    pub text: String,
    /// If a lane is undef: the whole value with what this use of it took.
    pub taken: Option<String>,
}

#[derive(Clone, Debug)]
pub enum End {
    Returned(Option<Shown>),
    Undefined {
        span: Span,
        reason: String,
    },
    /// A call unwound or never returned.
    Left {
        span: Span,
    },
    /// A loop ran past its bound.
    Cut,
}

/// Where the time went, and how many obligations each stage closed.
#[derive(Clone, Debug, Default)]
pub struct Stats {
    pub terms: u64,
    pub obligations: u64,
    pub closed_by_simplifier: u64,
    pub closed_by_facts: u64,
    /// Equal, up to the names of variables, to one that was solved before.
    pub closed_by_sharing: u64,
    pub closed_by_solver: u64,
    pub refuted_by_testing: u64,
    pub solver_calls: u64,
    pub encoding: Duration,
    pub simplifying: Duration,
    pub testing: Duration,
    pub solving: Duration,
    pub replaying: Duration,
    /// For each function with a loop: the relations of its induction, or why there is none.
    pub inductions: Vec<String>,
    /// For each walk in lockstep that has failed, why.
    pub walks: Vec<String>,
}

impl std::ops::AddAssign<&Stats> for Stats {
    fn add_assign(&mut self, other: &Stats) {
        macro_rules! add {
            ($($field:ident),*) => { $(self.$field += other.$field;)* };
        }
        add!(terms, obligations, closed_by_simplifier, closed_by_facts, closed_by_sharing);
        add!(closed_by_solver, refuted_by_testing, solver_calls);
        add!(encoding, simplifying, testing, solving, replaying);
        self.inductions.extend_from_slice(&other.inductions);
        self.walks.extend_from_slice(&other.walks);
    }
}
