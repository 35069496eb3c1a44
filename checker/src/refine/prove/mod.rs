//! Decides an encoding. The source's choices are guessed from the target's, the goals are simplified
//! by what the source's being defined says, and those that remain are tested and then solved.

mod choices;
mod context;
mod discharge;
mod generalize;
mod guess;
mod lazy;
mod payloads;
mod placement;
mod sample;
mod share;
mod shrink;
mod simplify;
mod uses;
mod whole;

use super::encode::Encoding;
use super::world::{Meaning, Symbolic, is_out_of_memory};
use super::{Side, Stats};
use guess::Traits;
use irlaw_smt::solver::{Answer, Solver, Stop};
use irlaw_smt::{Bits, Bool, Facts, Model, Rewriter, Term, conjuncts};
use irlaw_spec::fault::Unsupported;
use irlaw_spec::setup::Setup;
use irlaw_spec::world::Input;
use std::time::Instant;

pub use share::Cache;

/// What a search is done with.
pub struct Tools<'t> {
    pub solver: &'t mut dyn Solver,
    pub cache: &'t Cache,
    pub deadline: Instant,
    pub stats: Stats,
}

pub enum Finding {
    Holds,
    Fails(Witness),
    Unmodelled(Side, Unsupported),
    Stuck(Stop),
}

/// Values of the inputs and the target's choices on which the rewrite fails.
pub struct Witness {
    pub model: Model,
    /// What must stay true as the model shrinks; empty if it must stay as it is.
    conditions: Vec<Term>,
    /// The terms that the failure depends on.
    relevant: Vec<Term>,
}

/// A condition that must be impossible: before and after the source's choices are guessed.
#[derive(Clone, Copy)]
struct Obligation {
    open: Term,
    guessed: Term,
    goal: Option<usize>,
}

impl Obligation {
    /// That one of `members` holds.
    fn any(members: &[Obligation]) -> Obligation {
        let any = |part: fn(&Obligation) -> Term| {
            Bool::any(members.iter().map(|it| part(it).bit(0))).bits()
        };
        Obligation { open: any(|it| it.open), guessed: any(|it| it.guessed), goal: None }
    }
}

pub struct Prover<'p, 't> {
    world: &'p Symbolic<'p>,
    setup: &'p Setup<'p>,
    encoding: &'p Encoding<'p, Term>,
    tools: &'p mut Tools<'t>,
    traits: Traits,
    /// What holds for every choice of the source, where that has choices in it.
    universal: Vec<Term>,
    /// What is assumed. None has a choice of the source in it.
    hypotheses: Vec<Term>,
    facts: Facts,
    /// What is assumed of the inputs, because the others have been checked apart.
    assumed: Vec<Term>,
    first_guess: guess::Guess,
    obligations: Vec<Obligation>,
    /// The hypotheses by a variable that each mentions, and what is true of any memory.
    index: Option<share::Index>,
    axioms: Option<Vec<Term>>,
}

fn is_false(term: Term) -> bool {
    term.known().is_some_and(|value| value.all_clear())
}

impl<'p, 't> Prover<'p, 't> {
    pub fn new(
        world: &'p Symbolic<'p>,
        setup: &'p Setup<'p>,
        encoding: &'p Encoding<'p, Term>,
        tools: &'p mut Tools<'t>,
    ) -> Self {
        let (traits, universal, hypotheses, facts, first_guess, obligations) = Default::default();
        Prover {
            world,
            setup,
            encoding,
            tools,
            traits,
            universal,
            hypotheses,
            facts,
            first_guess,
            obligations,
            assumed: Vec::new(),
            index: None,
            axioms: None,
        }
    }

    /// Guesses, and gathers the obligations and the hypotheses.
    fn gather(&mut self, within_bound: bool) {
        let encoding = self.encoding;
        let mut defined: Vec<Term> = encoding
            .defined()
            .chain(within_bound.then(|| encoding.src.ending.cut.not()))
            .map(|holds| holds.bits())
            .collect();
        let mut given: Vec<Term> = encoding.given.iter().map(Bool::bits).collect();
        let goals = encoding.goals.iter().enumerate().filter(|_| within_bound);
        self.obligations = goals
            .map(|(index, goal)| Obligation {
                open: goal.fails.bits(),
                guessed: goal.fails.bits(),
                goal: Some(index),
            })
            .collect();
        let mut guess = self.place(&mut defined, &mut given);
        self.guess(&mut guess);
        (self.universal, self.hypotheses) = conjuncts(&defined)
            .into_iter()
            .partition(|term| self.traits.has_choice(self.world, *term, Side::Src));
        let (mut guessed, mut opposite) = (Rewriter::default(), Rewriter::default());
        for (choice, value) in &guess {
            guessed.replace(*choice, *value);
            // An undef that can take another value than its resting one takes the complement.
            let resting = match self.world.meaning_of(*choice) {
                Some(Meaning::Draw(_, resting))
                    if !self.traits.has_choice(self.world, resting, Side::Src) =>
                {
                    Some(resting)
                }
                _ => None,
            };
            opposite.replace(
                *choice,
                resting
                    .filter(|_| !self.universal.is_empty())
                    .map_or(*value, |resting| resting.not()),
            );
        }
        self.hypotheses.extend(
            self.universal
                .iter()
                .flat_map(|term| [opposite.rewrite(*term), guessed.rewrite(*term)]),
        );
        self.hypotheses.extend(given.iter().map(|term| guessed.rewrite(*term)));
        self.hypotheses.extend(&self.assumed);
        self.learn_facts();
        self.first_guess = guess;
    }

    /// When one of so many parts of the time that is left will have passed.
    fn share_of_time(&self, parts: u32) -> Instant {
        Instant::now() + self.tools.deadline.saturating_duration_since(Instant::now()) / parts
    }

    fn within_share<R>(&mut self, parts: u32, work: impl FnOnce(&mut Self) -> R) -> R {
        let deadline = self.tools.deadline;
        self.tools.deadline = self.share_of_time(parts);
        let result = work(self);
        self.tools.deadline = deadline;
        result
    }

    /// [`Prover::refines`] on the inputs where `condition` holds. Branches towards a loop that none
    /// of them takes are found first, so that what lies behind them falls away.
    pub fn refines_where(&mut self, condition: &Bool<Term>) -> Finding {
        const NEAREST: usize = 4;
        let cut = self.encoding.src.ending.cut;
        self.assumed = vec![condition.bits()];
        for step in conjuncts(&[cut.bits()]).into_iter().take(NEAREST) {
            let is_certain = !self.traits.has_choice(self.world, cut.bits(), Side::Src);
            if is_certain
                && self.ask(&[condition.bits(), cut.not().bits(), step], &[]) == Answer::Unsat
            {
                self.assumed.push(step.not());
                break;
            }
        }
        let finding = self.refines();
        self.assumed.clear();
        if matches!(finding, Finding::Holds) {
            self.gather(true);
        }
        finding
    }

    /// Whether the target refines the source on all runs that stay within the loop bounds.
    pub fn refines(&mut self) -> Finding {
        for (condition, what) in &self.encoding.src.unmodelled {
            if !matches!(self.find(condition.bits()), Ok(None)) {
                return Finding::Unmodelled(Side::Src, what.clone());
            }
        }
        let started = Instant::now();
        self.gather(true);
        self.simplify_obligations();
        self.simplify_in_context();
        self.tools.stats.simplifying += started.elapsed();
        let finding = match is_out_of_memory() {
            true => Finding::Stuck(Stop::TooLarge),
            false if self.hypotheses.iter().any(|term| is_false(*term)) => return Finding::Holds,
            false => self.discharge(),
        };
        let encoding = self.encoding;
        let is_possible = |entry: &&(Bool<Term>, Unsupported)| {
            !matches!(self.find(self.reduce(entry.0.bits())), Ok(None))
        };
        match (
            &finding,
            encoding
                .tgt
                .unmodelled
                .iter()
                .filter(|_| matches!(finding, Finding::Holds))
                .find(is_possible),
        ) {
            (_, Some((_, what))) => Finding::Unmodelled(Side::Tgt, what.clone()),
            _ => finding,
        }
    }

    /// Whether `condition` holds on some input on which the source is defined. Call it after
    /// [`Prover::refines`] to stay within the source's loop bound.
    pub fn is_possible(&mut self, condition: &Bool<Term>) -> Result<bool, Stop> {
        Ok(self.is_plainly_possible(condition.bits())
            || self.find(self.reduce(condition.bits()))?.is_some())
    }

    /// Whether a run on which the source is defined can go past a loop's bound.
    pub fn can_be_cut(&mut self) -> bool {
        let cut = self.encoding.src.ending.cut.or(&self.encoding.tgt.ending.cut);
        !cut.is_surely(false) && {
            self.gather(false);
            self.is_possible(&cut) != Ok(false)
        }
    }

    fn find(&mut self, condition: Term) -> Result<Option<Model>, Stop> {
        match is_false(condition) || self.hypotheses.iter().any(|term| is_false(*term)) {
            true => Ok(None),
            false => self.test(condition).map(|model| Ok(Some(model))).unwrap_or_else(|| {
                let mut shapes = share::Shapes::default();
                let shape = self.shape(&mut shapes, condition);
                self.solve_shared(&mut shapes, shape, condition)
            }),
        }
    }

    /// `model`, with the source choosing as close to the target as it was guessed to.
    pub fn with_guessed_choices(&self, mut model: Model) -> Model {
        let mut evaluator = model.evaluator();
        let values: Vec<_> = self
            .first_guess
            .iter()
            .filter_map(|(choice, term)| {
                Some(((choice.symbol()?, Vec::new()), evaluator.value(*term)))
            })
            .collect();
        drop(evaluator);
        model.0.extend(values);
        model
    }

    /// The arguments that the failure does not depend on.
    pub fn irrelevant_arguments(&self, witness: &Witness, count: usize) -> Vec<bool> {
        let mut irrelevant = vec![true; count];
        let roots: Vec<Term> = witness
            .relevant
            .iter()
            .chain(&self.hypotheses)
            .chain(&self.universal)
            .copied()
            .collect();
        for term in irlaw_smt::post_order(&roots) {
            if let Some(Meaning::Input(Input::Argument { index, .. })) = self.world.meaning_of(term)
            {
                irrelevant[index as usize] = false;
            }
        }
        irrelevant
    }
}
