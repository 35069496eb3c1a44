//! Which of the target's draws of an undef input each of the source's should follow. Where the two
//! sides use the input in other ways, structure does not tell, so the pairings are tried on test inputs.

use super::sample::{ROUNDS, Sampler, mix};
use super::{aim, splitting};
use crate::refine::Side;
use crate::refine::kernel::{Claim, Problem, Proof, all, any, substitution};
use crate::refine::world::Meaning;
use irlaw_smt::{BitVec, Bits, Model, Program, Rewriter, Symbol, Term, post_order};
use irlaw_spec::world::{Input, Part};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

const SAMPLES: u64 = 48;
const MOST_PAIRINGS: usize = 1024;
const MOST_UNIFORM: usize = 32;
const AIM_SAMPLES: u64 = 8;
const MOST_DRAWS: usize = 64;
/// More draws of one input in one goal have too many pairings.
const LARGEST_GROUP: usize = 8;
const PLAIN_SAMPLES: u64 = 4;
/// About how many terms are evaluated in all.
const EFFORT: usize = 1_500_000;

/// The draws of each side that have one resting value.
type Origins = BTreeMap<Term, [Vec<Term>; 2]>;

fn origins(problem: &Problem, terms: &[Term]) -> Origins {
    let mut origins = Origins::new();
    for &term in terms {
        if let Some(Meaning::Draw(side, resting) | Meaning::Frozen(side @ Side::Tgt, resting)) =
            problem.question().world.meaning_of(term)
            && !resting.is_constant()
        {
            origins.entry(resting).or_default()[side.index()].push(term);
        }
    }
    origins
}

/// No pairing helps then.
fn fails_without_undef(problem: &Problem, fails: Term) -> bool {
    let (mut program, mut sampler) = (Program::new(&[fails]), Sampler::new(problem.question(), 0));
    (0..PLAIN_SAMPLES).any(|round| {
        sampler.round = round;
        program.holds(|symbol, operands, width| sampler.value(symbol, operands, width))
    })
}

/// Changes the `wishes` for draws of inputs where others pass more tests. Gives whether it has.
pub fn pair_anew(problem: &Problem, goals: &[Term], wishes: &mut FxHashMap<Term, Term>) -> bool {
    let question = problem.question();
    let known = origins(problem, &post_order(goals));
    let draws = FxHashSet::from_iter(known.values().flat_map(|it| &it[0]).copied());
    if draws.is_empty()
        || known.values().flatten().flatten().count() > 2 * MOST_DRAWS
        || draws.len() > MOST_DRAWS
    {
        return false;
    }
    let mut others = Rewriter::default();
    for choice in problem.choices().iter().filter(|it| !draws.contains(it)) {
        let value = others.rewrite(super::guess::wish(question, wishes, *choice));
        others.replace(*choice, value);
    }
    let defined = question.encoding.defined().map(|it| others.rewrite(it.bits()));
    let defined = all(Vec::from_iter(defined));
    let goals = Vec::from_iter(goals.iter().map(|it| others.rewrite(*it)));
    if fails_without_undef(problem, all([defined, any(goals.iter().copied())])) {
        return false;
    }
    let parts = Vec::from_iter(goals.iter().map(|it| FxHashSet::from_iter(post_order(&[*it]))));
    let (mut effort, mut has_changed) = (EFFORT, false);
    for (resting, [own, offered]) in &known {
        // Draws that meet in no goal, as those of two uses of the result, are paired apart.
        let mut open = own.clone();
        while let Some(&seed) = open.first() {
            let members = Vec::from_iter((0..goals.len()).filter(|at| parts[*at].contains(&seed)));
            let meets = |draw: &Term| members.iter().any(|at| parts[*at].contains(draw));
            let group = Vec::from_iter(open.extract_if(.., |it| *it == seed || meets(it)));
            let candidates = Vec::from_iter(offered.iter().copied().filter(meets));
            let current = group.iter().map(|it| super::guess::wish(question, wishes, *it));
            let current = Vec::from_iter(current);
            if !(1..=LARGEST_GROUP).contains(&candidates.len())
                || group.len() > LARGEST_GROUP
                || candidates.len() == 1 && current.iter().all(|it| *it == candidates[0])
            {
                continue;
            }
            let fails = all([defined, any(members.iter().map(|at| goals[*at]))]);
            let mut test = Test::new(problem, fails, *resting, &group, &mut effort);
            if test.passes(&current) {
                continue;
            }
            let count = candidates.len().checked_pow(group.len() as u32).unwrap_or(usize::MAX);
            let pairing = |mut number: usize| {
                let next = |_| {
                    let digit = number % candidates.len();
                    number /= candidates.len();
                    candidates[digit]
                };
                Vec::from_iter((0..group.len()).map(next))
            };
            // First those in which all follow the same.
            let uniform = candidates.iter().map(|it| vec![*it; group.len()]);
            let mut pairings = uniform.chain((0..count.min(MOST_PAIRINGS)).map(pairing));
            if let Some(found) = pairings.find(|it| test.passes(it)) {
                wishes.extend(group.iter().copied().zip(found));
                has_changed = true;
            }
        }
    }
    has_changed
}

/// Values for a claim's choices that serve the inputs of `model`. They are those of the first guess,
/// but for the draws of inputs. Either those of one input aim at the target's value, or all those of
/// each input follow one of the target's.
pub fn instance_for(proof: &Proof, claim: &Claim, model: &Model) -> Option<Vec<Term>> {
    let (problem, question) = (proof.problem(), proof.problem().question());
    let inputs = origins(problem, &post_order(&claim.terms));
    let flags = splitting::undef_flags(question, &post_order(&claim.terms));
    let (flags, _) = Sampler::new(question, 0)
        .evaluate(model.clone(), |value| Vec::from_iter(flags.iter().map(|it| (*it, value(*it)))));
    if claim.choices.len() > MOST_DRAWS || flags.iter().all(|it| it.1.all_clear()) {
        return None;
    }
    let with = |values: FxHashMap<Term, Term>| {
        let first = claim.choices.iter().zip(&claim.instances[0]);
        Vec::from_iter(first.map(|(choice, value)| *values.get(choice).unwrap_or(value)))
    };
    let goals = claim.members.iter().filter_map(|at| proof.obligations()[*at].goal);
    let items = goals.filter_map(|at| question.encoding.goals[at].items.as_ref()).next();
    let aimed = |(own, way): (&Vec<Term>, usize)| {
        let (mut others, [src, tgt]) =
            (Rewriter::default(), items?.each_ref().map(|it| *it.bits()));
        let first = claim.choices.iter().zip(&claim.instances[0]);
        first
            .filter(|it| !own.contains(it.0))
            .for_each(|(choice, value)| others.replace(*choice, *value));
        let mut aims = aim::aims(question, others.rewrite(src), tgt, way);
        aims.retain(|term, _| own.contains(term));
        own.iter().for_each(|it| _ = aims.entry(*it).or_insert(it.like(0)));
        Some(with(aims))
    };
    let aimed = inputs
        .values()
        .take(MOST_UNIFORM / 2)
        .flat_map(|it| [(&it[0], 0), (&it[0], 1)])
        .filter_map(aimed);
    let known = Vec::from_iter(inputs.values().filter(|it| !it[0].is_empty() && it[1].len() > 1));
    let count = known.iter().fold(1usize, |count, it| count.saturating_mul(it[1].len()));
    let instance = |mut number: usize| {
        let mut values = FxHashMap::default();
        for [own, offered] in &known {
            values.extend(own.iter().map(|it| (*it, offered[number % offered.len()])));
            number /= offered.len();
        }
        with(values)
    };
    let serves = |values: &Vec<Term>| {
        let fails = substitution(&claim.choices, values).rewrite(all(claim.terms.iter().copied()));
        let is_legal =
            claim.choices.iter().zip(values).all(|it| problem.admits(*it.0, *it.1).is_ok());
        is_legal
            && Sampler::new(problem.question(), 0)
                .evaluate(model.clone(), |value| value(fails).all_clear())
                .0
    };
    let instances = (0..count.min(MOST_UNIFORM)).filter(|_| !known.is_empty()).map(instance);
    // An aim is taken only if it hits whatever the target draws.
    let hits = |values: &Vec<Term>| {
        let mut here = substitution(&claim.choices, values);
        let fails = here.rewrite(all(claim.terms.iter().copied()));
        (1..=AIM_SAMPLES).all(|round| {
            let mut model = Model::default();
            flags
                .iter()
                .filter_map(|it| Some((it.0.symbol()?, it.1.clone())))
                .for_each(|(flag, value)| model.set(flag, &[], value));
            Sampler::new(question, round).evaluate(model, |value| value(fails).all_clear()).0
        })
    };
    aimed.filter(hits).chain(instances).filter(|it| !claim.instances.contains(it)).find(serves)
}

/// Test inputs on which only the draws of one origin leave their resting value.
struct Test<'t> {
    problem: &'t Problem<'t>,
    fails: Program,
    group: &'t [Term],
    /// The rounds of the sampler. The one that failed last comes first.
    rounds: Vec<u64>,
    effort: &'t mut usize,
}

impl<'t> Test<'t> {
    fn new(
        problem: &'t Problem<'t>,
        fails: Term,
        origin: Term,
        group: &'t [Term],
        effort: &'t mut usize,
    ) -> Self {
        let mut at_rest = Rewriter::default();
        for (resting, draws) in origins(problem, &post_order(&[fails])) {
            let [own, offered] = draws;
            let others = own.into_iter().filter(|it| !group.contains(it));
            others
                .chain(offered.into_iter().filter(|_| resting != origin))
                .for_each(|it| at_rest.replace(it, resting));
        }
        let is_plain = |it: &u64| it.is_multiple_of(3);
        let rounds = (0..SAMPLES).map(|it| if is_plain(&it) { it / 3 % 12 } else { ROUNDS + it });
        Test {
            problem,
            fails: Program::new(&[at_rest.rewrite(fails)]),
            group,
            rounds: rounds.collect(),
            effort,
        }
    }

    fn passes(&mut self, pairing: &[Term]) -> bool {
        let question = self.problem.question();
        if pairing.iter().any(|it| it.arity() > 0) {
            return false;
        }
        let mut sampler = Sampler::new(question, 0);
        let failed = self.rounds.iter().position(|round| {
            sampler.round = *round;
            *self.effort = self.effort.saturating_sub(self.fails.size());
            let lookup = |own: Symbol, operands: &[BitVec], width| {
                let followed =
                    self.group.iter().position(|it| it.symbol() == Some(own)).map(|at| pairing[at]);
                let symbol = followed.and_then(Term::symbol).unwrap_or(own);
                match question.world.meaning(symbol) {
                    _ if followed.is_some_and(Term::is_constant) => BitVec::zero(width),
                    Meaning::Input(Input::Argument { part: Part::Undef, .. }) => {
                        BitVec::ones(width)
                    }
                    // A narrow range makes comparisons go either way.
                    Meaning::Draw(..) | Meaning::Frozen(..) if round % 2 == 0 => {
                        BitVec::from_signed(width, i128::from(mix((round, symbol)) % 5) - 1)
                    }
                    _ => sampler.value(symbol, operands, width),
                }
            };
            *self.effort == 0 || self.fails.holds(lookup)
        });
        failed.into_iter().for_each(|at| self.rounds[..=at].rotate_right(1));
        failed.is_none()
    }
}
