//! What is to be shown of a question, and which values the source's choices may take.

use super::placement::{Placed, place};
use super::{Holds, Ledger, Mark, Placement, Question, Refusal};
use super::{all, any, objects, require, substitution};
use crate::refine::Side;
use crate::refine::encode::Spot;
use crate::refine::world::Meaning;
use irlaw_smt::{Bits, Bool, Term, conjuncts, post_order_where};
use irlaw_spec::world::{Choice, World};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;

/// A proposal of how much freedom the source gets. With less, proofs are quicker and fewer.
#[derive(Clone, Default)]
pub struct Plan {
    pub placement: Placement,
    /// Both sides share the answers of the nth call, which is right only while they make the same
    /// calls. So this source is not undefined just because `@f(0)` returns in the target:
    ///
    /// ```llvm
    /// %x = freeze i1 poison
    /// call void @f(i1 %x)     ; may never return if %x is 1
    /// br i1 %x, label %unreachable, label %rest
    /// ```
    ///
    /// Either a choice like `%x` is *pinned* to its first value, or, with this flag, undefined
    /// behaviour after a call counts only where the source's calls are the target's.
    pub guards_calls: bool,
}

/// A condition that must be impossible, before and after the source's choices are guessed.
#[derive(Clone, Copy)]
pub struct Obligation {
    pub open: Term,
    pub guessed: Term,
    /// The index of its goal. One about a placement has none.
    pub goal: Option<usize>,
}

pub struct Problem<'q> {
    pub(super) question: &'q Question<'q>,
    /// It has no hypotheses, and is for lemmas and for what is not modelled in the source.
    bare: Ledger<'q>,
    pub(super) placed: Placed,
    /// What holds under every choice: the source is defined, and stays within its loop bound.
    pub(super) defined: Vec<Term>,
    pub(super) within_bound: Term,
    /// What is true of callees.
    pub(super) given: Vec<Term>,
    /// What is assumed of the inputs, because the others are done.
    pub(super) assumed: Vec<Term>,
    pub(super) obligations: Vec<Obligation>,
    /// When the target is not modelled, and when a loop of either side is cut off.
    pub(super) unmodelled: Vec<Term>,
    pub(super) cut: Term,
    choices: Vec<Term>,
    pub(super) pinned: FxHashSet<Term>,
    /// Whether [`Plan::guards_calls`] would unpin any, and whether it has.
    pub(super) can_unpin: bool,
    pub(super) is_guarded: bool,
    /// For terms with draws: whether one is of the target's second use of a value.
    in_second_use: RefCell<FxHashMap<Term, bool>>,
}

impl<'q> Problem<'q> {
    pub fn new(question: &'q Question<'q>, plan: &Plan) -> Result<Self, Refusal> {
        let (encoding, src, tgt) =
            (question.encoding, &question.encoding.src, &question.encoding.tgt);
        let mut goals = Vec::from_iter(encoding.goals.iter().map(|goal| goal.fails.bits()));
        let defined = encoding.defined().chain([src.ending.cut.not()]);
        let mut defined = Vec::from_iter(defined.map(|holds| holds.bits()));
        let mut given = Vec::from_iter(encoding.given.iter().map(Bool::bits));
        let mut unmodelled =
            Vec::from_iter(tgt.events.unmodelled.iter().map(|entry| entry.0.bits()));
        let mut cut = src.ending.cut.or(&tgt.ending.cut).bits();
        let roots = [&goals[..], &defined, &given, &unmodelled].concat();

        let placed = place(question, &roots, &plan.placement)?;
        let mut chosen = substitution(&placed.variables, &placed.chosen);
        let allowed = all(placed.required.iter().copied()).bit(0);
        // Only a placement that is allowed can make the source undefined.
        for holds in defined.iter_mut().filter(|holds| question.has(**holds, Mark::Address)) {
            *holds = allowed.implies(&chosen.rewrite(*holds).bit(0)).bits();
        }
        let others = goals.iter_mut().chain(&mut given).chain(&mut unmodelled).chain([&mut cut]);
        others
            .filter(|it| question.has(**it, Mark::Address))
            .for_each(|it| *it = chosen.rewrite(*it));

        let mut exposed = defined.clone();
        exposed.retain(|holds| question.has(*holds, Mark::Answer));
        let mut pinned = question.fixed_choices(&exposed);
        let is_guarded = plan.guards_calls && !std::mem::take(&mut pinned).is_empty();
        if is_guarded {
            // These goals can fail where the source has made just the target's calls.
            let is_apart = |spot: &Spot<Term>| {
                matches!(spot, Spot::Hazard | Spot::Result(_) | Spot::Memory(_))
            };
            let earlier = goals.iter().zip(&encoding.goals).filter(|it| !is_apart(&it.1.spot));
            let departs = any(earlier.map(|it| *it.0).chain([tgt.ending.cut.bits()]));
            for holds in defined.iter_mut().filter(|holds| question.has(**holds, Mark::Answer)) {
                if !question.fixed_choices(&[*holds]).is_empty() {
                    *holds = holds.or(&departs);
                }
            }
        }
        let can_unpin = !pinned.is_empty();
        // One input stands for the memory that a call finds, whatever was chosen before the call.
        let choices = question.world.choices_of(Side::Src);
        let states = question.parts_with(&roots, Mark::SourceState).into_iter();
        let last_state = states.filter(|term| term.arity() == 0).max();
        pinned.extend(choices.iter().filter(|it| !it.is_volatile() && Some(**it) < last_state));

        let goals = goals.into_iter().enumerate().map(|(goal, open)| (open, Some(goal)));
        let obligations = goals.chain(placed.required.iter().map(|holds| (holds.not(), None)));
        let obligations = obligations.map(|(open, goal)| Obligation { open, guessed: open, goal });
        Ok(Problem {
            question,
            bare: Ledger::new(question, &[]),
            within_bound: defined.pop().unwrap_or(Term::ones(1)),
            defined,
            given,
            assumed: Vec::new(),
            obligations: obligations.collect(),
            placed,
            unmodelled,
            cut,
            choices,
            pinned: pinned.into_iter().collect(),
            can_unpin,
            is_guarded,
            in_second_use: RefCell::default(),
        })
    }

    pub fn question(&self) -> &'q Question<'q> {
        self.question
    }

    pub fn bare_ledger(&self) -> &Ledger<'q> {
        &self.bare
    }

    /// The source's choices, in the order in which a proposal gives their values.
    pub fn choices(&self) -> &[Term] {
        &self.choices
    }

    /// Leaves out the inputs on which an argument has the value for which `done` is the proof.
    pub fn exclude(&mut self, done: &Holds) -> Result<(), Refusal> {
        let (input, value) = done.argument_within(self.question).ok_or(Refusal::ForeignProof)?;
        let variable = self.question.world.input(*input, &[], value.width());
        self.assumed.push(variable.differs(&Term::constant(value.clone())).bits());
        Ok(())
    }

    /// What the bare ledger must close before [`Problem::rule_out`] takes `condition`.
    pub fn lemma(&self, condition: Term) -> Option<Term> {
        let is_certain = |term: &Term| !self.question.has(*term, Mark::SourceChoice);
        let parts = self.assumed.iter().copied().chain([self.within_bound, condition]);
        [self.within_bound, condition].iter().all(is_certain).then(|| all(parts))
    }

    pub fn rule_out(&mut self, condition: Term) -> Result<(), Refusal> {
        let is_proved = self.lemma(condition).is_some_and(|lemma| self.bare.is_closed(lemma));
        require(is_proved, Refusal::UnprovedLemma)?;
        self.assumed.push(condition.not());
        Ok(())
    }

    /// Whether `choice` may take `value` in any instance.
    pub fn admits(&self, choice: Term, value: Term) -> Result<(), Refusal> {
        let has = |mark: Mark| self.question.has(value, mark);
        let is_frozen = matches!(
            self.question.world.meaning_of(choice),
            Some(Meaning::Frozen(..) | Meaning::Choice(_, Choice::Frozen) | Meaning::Layout)
        );
        require(choice.width() == value.width(), Refusal::MisfitValues)?;
        require(!has(Mark::SourceChoice), Refusal::ValueHasSourceChoice)?;
        require(choice.is_volatile() || !has(Mark::Probe), Refusal::FixedChoiceFollowsProbe)?;
        require(!(is_frozen && value.is_volatile()), Refusal::FixedChoiceFollowsUndef)
    }

    /// Whether it may in the first guess, which must serve any number of uses by itself. A choice
    /// such as a NaN may follow the first use of an undef, since the second then stands for all.
    pub fn admits_first(&self, choice: Term, value: Term) -> Result<(), Refusal> {
        self.admits(choice, value)?;
        let is_pinned = self.pinned.contains(&choice);
        if value.is_volatile() && !choice.is_volatile() {
            require(!is_pinned && !self.has_second_use(value), Refusal::FixedChoiceFollowsUndef)?;
        }
        // A resting value was there before the choice.
        let meaning = self.question.world.meaning_of(choice);
        let rests = matches!(meaning, Some(Meaning::Frozen(_, resting)) if resting == value);
        let foresees = is_pinned && !rests && self.question.has(value, Mark::Answer);
        require(!foresees, Refusal::ChoiceForeseesCallee)
    }

    /// Requires that each of `instances` gives each choice a value that it may take. A pinned choice
    /// then has its value in the first, everywhere.
    pub(super) fn take_instances(&mut self, instances: &[Vec<Term>]) -> Result<(), Refusal> {
        for (at, values) in instances.iter().enumerate() {
            let admits = if at == 0 { Problem::admits_first } else { Problem::admits };
            require(values.len() == self.choices.len(), Refusal::MisfitValues)?;
            self.choices.iter().zip(values).try_for_each(|it| admits(self, *it.0, *it.1))?;
        }
        let first = instances.first().ok_or(Refusal::MisfitValues)?;
        if !self.pinned.is_empty() {
            let guess = self.choices.iter().copied().zip(first.iter().copied());
            let pins: (Vec<_>, Vec<_>) = guess.filter(|it| self.pinned.contains(&it.0)).unzip();
            let mut pin = substitution(&pins.0, &pins.1);
            let goals = self.obligations.iter_mut().map(|it| &mut it.open);
            let terms = goals.chain(&mut self.defined).chain([&mut self.within_bound]);
            for term in terms.filter(|term| self.question.has(**term, Mark::SourceChoice)) {
                *term = pin.rewrite(*term);
            }
        }
        Ok(())
    }

    pub(super) fn is_second_use(&self, obligation: &Obligation) -> bool {
        let goals = &self.question.encoding.goals;
        obligation.goal.is_some_and(|goal| goals[goal].is_second_use)
    }

    fn has_second_use(&self, value: Term) -> bool {
        let mut known = self.in_second_use.borrow_mut();
        if known.is_empty() {
            let second = self.obligations.iter().filter(|it| self.is_second_use(it));
            let roots = Vec::from_iter(second.map(|it| it.open));
            known.extend(
                post_order_where(&roots, Term::is_volatile).into_iter().map(|it| (it, true)),
            );
        }
        for term in post_order_where(&[value], |it| it.is_volatile() && !known.contains_key(&it)) {
            let has_one = term.args().iter().any(|arg| known.get(arg) == Some(&true));
            known.insert(term, has_one);
        }
        known[&value]
    }

    /// The problem as one formula that must be unsatisfiable: the assertions, and the source's
    /// choices, for all of which they must hold.
    pub fn formula(&self) -> (Vec<Term>, Vec<Term>) {
        let fails = self.obligations.iter().map(|it| it.open).chain(self.unmodelled.clone());
        let last = [self.within_bound, any(fails)];
        let mut assertions = [&self.defined[..], &self.given, &self.placed.given, &last].concat();
        let for_all = self.question.source_choices(&assertions);
        assertions.extend(objects::axioms(self.question, &assertions));
        (assertions, for_all)
    }

    /// A ledger that assumes `always` and what is given. What has choices in it is assumed for each
    /// of `instances`, and also returned.
    pub(super) fn ledger(
        &self,
        always: &[Term],
        assumed: &[Term],
        instances: &[Vec<Term>],
    ) -> (Ledger<'q>, Vec<Term>) {
        let has_choice = |term: &Term| self.question.has(*term, Mark::SourceChoice);
        let (universal, mut hypotheses): (Vec<_>, Vec<_>) =
            conjuncts(always).into_iter().partition(has_choice);
        let mut instances =
            Vec::from_iter(instances.iter().map(|values| substitution(&self.choices, values)));
        for term in &universal {
            hypotheses.extend(instances.iter_mut().rev().map(|it| it.rewrite(*term)));
        }
        let given = self.given.iter().chain(&self.placed.given).chain(&self.placed.given_at_guess);
        hypotheses.extend(given.map(|term| instances[0].rewrite(*term)).chain(assumed.to_vec()));
        (Ledger::new(self.question, &hypotheses), universal)
    }
}
