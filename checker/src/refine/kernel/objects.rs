//! What is true of the caller's objects, whatever they are.

use super::Question;
use crate::refine::world::Meaning;
use irlaw_smt::{Bits, Bool, Term, conjuncts, post_order};
use irlaw_spec::memory::{OBJECT_BITS, constant_axioms};
use irlaw_spec::world::Input;

/// With more objects than this, that they lie apart is left unsaid. That can only lose a proof.
const MOST_OBJECTS: usize = 64;

/// The first operand of each of `parts` that is a wanted input.
fn operands_of(question: &Question, parts: &[Term], wanted: fn(Input) -> bool) -> Vec<Term> {
    let is_wanted = |term: &&Term| matches!(question.world.meaning_of(**term), Some(Meaning::Input(input)) if wanted(input));
    let mut operands = Vec::from_iter(parts.iter().filter(is_wanted).map(|term| term.arg(0)));
    operands.sort_unstable();
    operands.dedup();
    operands
}

/// The objects from outside that `parts` speak of, and the globals.
pub fn mentioned(question: &Question, parts: &[Term]) -> Vec<Term> {
    let mut objects = operands_of(question, parts, |it| matches!(it, Input::Base | Input::Size));
    objects.retain(|object| !object.is_constant());
    let globals = 1..=question.setup.env.globals.len() as u64;
    objects.extend(globals.map(|number| Term::int(OBJECT_BITS, number)));
    objects
}

/// What is true of any memory, for the objects and addresses in `roots`.
pub fn axioms(question: &Question, roots: &[Term]) -> Vec<Term> {
    let (memory, parts) = (&question.encoding.tgt.memory.objects, post_order(roots));
    let objects = mentioned(question, &parts);
    let mut axioms = memory.outside.axioms(&objects, objects.len() <= MOST_OBJECTS);
    for address in operands_of(question, &parts, |input| input == Input::ObjectAt) {
        axioms.extend(objects.iter().map(|object| memory.outside.lookup_axiom(&address, object)));
    }
    let read = operands_of(question, &parts, |input| matches!(input, Input::Initial(_)));
    axioms.extend(constant_axioms(memory, &read));
    conjuncts(&Vec::from_iter(axioms.iter().map(Bool::bits)))
}
