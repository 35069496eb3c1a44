//! Calls without effects. They may be dropped, merged and moved, so each of the source's is free to
//! be whichever of the target's refines it.

use super::calls::{Made, are_unlike};
use super::{Encoder, Spot, loan};
use irlaw_smt::{Bits, Bool};
use irlaw_spec::event::CallEvent;
use irlaw_spec::fault::Unsupported;
use irlaw_symbolic::Behaviour;

fn without_effects<'r, 'a, B>(run: &'r Behaviour<'a, B>) -> Vec<Made<'r, 'a, B>> {
    run.events.calls.iter().filter(|call| call.functional).map(|call| (run, call)).collect()
}

/// A callee may be nondeterministic, as one that freezes is. Where the target makes two calls that
/// may be equal, that matters.
pub fn repeats<B: Bits>(tgt: &Behaviour<B>) -> Option<(Bool<B>, Unsupported)> {
    let calls = without_effects(tgt);
    let may_be_equal = |a: &CallEvent<B>, b: &CallEvent<B>| {
        let both = Bool::all([a.path.clone(), b.path.clone(), are_unlike(a, b).not()]);
        !both.is_surely(false) && !super::calls::surely_differ(a, b)
    };
    let is_repeat = |at: &usize| calls[..*at].iter().any(|it| may_be_equal(it.1, calls[*at].1));
    let repeats = Vec::from_iter((0..calls.len()).filter(is_repeat).map(|at| calls[at].1));
    let what = "a rewrite that may rest on two equal calls giving the same result".into();
    let what = Unsupported { what, span: repeats.first()?.span };
    Some((Bool::any(repeats.iter().map(|call| call.path.clone())), what))
}

impl<'a, B: Bits> Encoder<'_, 'a, B> {
    /// Whether the inputs of the second call refine those of the first. Where only a doubt stands in
    /// the way, it is added to `doubts`.
    fn refines_call(
        &self,
        [first, second]: [Made<'_, 'a, B>; 2],
        doubts: &mut Vec<(Bool<B>, &'static str)>,
    ) -> Bool<B> {
        let (a, b) = (first.1, second.1);
        let alike = Bool::all([a.path.clone(), b.path.clone(), are_unlike(a, b).not()]);
        if alike.is_surely(false) {
            return alike;
        }
        let stale = a.reads_inaccessible.and(&a.effects.differs(&b.effects));
        let goals = self.input_goals(first, second, 0);
        if !std::ptr::eq(first.0, second.0) {
            self.compared.borrow_mut().extend(goals.iter().filter_map(|goal| goal.items.clone()));
            for goal in &goals {
                if let Spot::Doubt(what) = goal.spot {
                    doubts.push((alike.and(&goal.fails), what));
                }
            }
        }
        alike.and(&Bool::any(goals.into_iter().map(|goal| goal.fails)).or(&stale).not())
    }

    fn are_equal(&self, a: Made<'_, 'a, B>, b: Made<'_, 'a, B>) -> Bool<B> {
        Bool::all([[a, b], [b, a]].map(|calls| self.refines_call(calls, &mut Vec::new())))
    }

    fn doubt(&self, condition: Bool<B>, what: &str, call: &CallEvent<B>) {
        let what = Unsupported { what: what.into(), span: call.span };
        self.doubts.borrow_mut().extend((!condition.is_surely(false)).then_some((condition, what)));
    }

    /// Where callees are deterministic, calls that one run makes with equal inputs are the same call.
    pub fn repeated_calls(&self) -> Vec<Bool<B>> {
        let mut facts = Vec::new();
        for calls in [self.src, self.tgt].map(without_effects) {
            for (index, a) in calls.iter().enumerate().take_while(|_| !self.world.is_interrupted())
            {
                let others = calls[..index].iter().filter(|b| b.1.identity() != a.1.identity());
                for b in others.filter(|_| !a.1.conduct.reads.is_empty()) {
                    facts.push(
                        self.are_equal(*a, *b).implies(&a.1.identity().equals(b.1.identity())),
                    );
                }
            }
        }
        facts
    }

    /// A call of the source may do whatever a call of the target that refines it does, and the
    /// nearest in order is taken. If there is none, it may do what an equal call before it did.
    pub fn followed_calls(&self) -> Vec<Bool<B>> {
        let (mut facts, [own, offered]) = (Vec::new(), [self.src, self.tgt].map(without_effects));
        for (rank, src) in own.iter().enumerate().take_while(|_| !self.world.is_interrupted()) {
            let identity = src.1.identity();
            let (same, mut others): (Vec<_>, Vec<_>) =
                offered.iter().enumerate().partition(|it| it.1.1.identity() == identity);
            let mut taken = Bool::any(same.iter().map(|it| it.1.1.path.clone()));
            // A replay goes on, to learn whether the source had a better call to follow.
            if taken.not().and(&src.1.path).is_surely(false) && !self.world.has_given_inputs() {
                continue;
            }
            others.sort_by_key(|it| (loan::replaces_any(src.1, it.1.1), it.0.abs_diff(rank)));
            let mut doubts = Vec::new();
            for (_, tgt) in others {
                let (refines, follows) = (
                    self.refines_call([*src, *tgt], &mut doubts),
                    identity.equals(tgt.1.identity()),
                );
                facts.push(refines.and(&taken.not()).implies(&follows));
                let what = "a call without effects that several calls of the target refine";
                self.doubt(Bool::all([refines.clone(), taken.clone(), follows.not()]), what, src.1);
                taken = taken.or(&refines);
            }
            for (condition, what) in doubts {
                self.doubt(condition.and(&taken.not()), what, src.1);
            }
            for earlier in own[..rank].iter().filter(|_| self.setup.variant.tells_calls_apart) {
                let are_equal = self.are_equal(*src, *earlier);
                facts.push(
                    are_equal.and(&taken.not()).implies(&identity.equals(earlier.1.identity())),
                );
                taken = taken.or(&are_equal);
            }
        }
        facts
    }
}
