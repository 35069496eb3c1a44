//! A loop's trip count is often an argument. Each small value of it is checked apart, since the
//! unrolled loops then have constant addresses and no branches.

use crate::refine::kernel::{Holds, Problem, Question, Refusal, substitution};
use crate::refine::world::Meaning;
use irlaw_smt::{BitVec, Bits, Term, conjuncts, post_order};
use irlaw_spec::world::{Input, Part};

/// The greatest value that is checked apart.
const GREATEST: u64 = 160;

/// If one argument decides whether the source's loops end within their bound: its small values at
/// which they can.
pub fn split(question: &Question) -> Vec<(Input, BitVec)> {
    let (world, encoding) = (question.world, question.encoding);
    let cut = encoding.src.ending.cut.bits();
    let mut arguments =
        post_order(&[cut]).into_iter().filter_map(|term| match world.meaning_of(term)? {
            Meaning::Input(input @ Input::Argument { index, lane, part: Part::Bits })
                if term.width() > 1 =>
            {
                (!question.setup.pointer_arguments.contains(&(index, lane)))
                    .then_some((input, term))
            }
            _ => None,
        });
    let (Some((input, variable)), None) = (arguments.next(), arguments.next()) else {
        return Vec::new();
    };
    let may_end = |value: &BitVec| {
        substitution(&[variable], &[Term::constant(value.clone())]).rewrite(cut) != Term::ones(1)
    };
    let count = GREATEST.min(1 << variable.width().min(32));
    let values = (0..count).map(|value| BitVec::int(variable.width(), value)).filter(may_end);
    let cases = Vec::from_iter(values.map(|value| (input, value)));
    if cases.len() < count as usize { cases } else { Vec::new() }
}

/// Leaves out the inputs that are `done`. A branch towards a loop that none of the others takes is
/// then ruled out, so that what lies behind it falls away.
pub(super) fn exclude(problem: &mut Problem, done: &[Holds]) -> Result<(), Refusal> {
    const NEAREST: usize = 4;
    if done.is_empty() {
        return Ok(());
    }
    done.iter().try_for_each(|holds| problem.exclude(holds))?;
    let cut = problem.question().encoding.src.ending.cut.bits();
    for branch in conjuncts(&[cut]).into_iter().take(NEAREST) {
        let (Some(lemma), ledger) = (problem.lemma(branch), problem.bare_ledger()) else { break };
        ledger.solve(lemma, &[])?;
        if ledger.is_closed(lemma) {
            return problem.rule_out(branch);
        }
    }
    Ok(())
}
