//! Where the source's locals lie.
//!
//! The caller may have live objects at any address, whether or not a function mentions them. So the
//! source may only choose a place that is known to be free: that of a *twin*, which is a local of
//! the target, or a *spare* place. A spare place is an input, of which it is only assumed that the
//! local has room there. A *layout* gives each local one place, and the source chooses a layout.
//!
//! ```llvm
//! %a = alloca i32
//! %c = icmp eq ptr %a, %p   ; can be false, since %p is at most one of two places
//! ```
//!
//! But `%c` need not be true in any layout, so assuming it false does not make the source undefined.

use super::{Mark, Question, Refusal, objects, require, substitution};
use crate::refine::Side;
use crate::refine::world::Meaning;
use irlaw_smt::{Bits, Bool, Term, post_order};
use irlaw_spec::memory::{Local, OBJECT_BITS};
use irlaw_spec::world::Input;
use std::collections::{BTreeMap, BTreeSet};

const LAYOUT_BITS: u32 = 3;

/// A proposal.
#[derive(Clone, Default)]
pub struct Placement {
    /// The addresses in the first layout, by the number of the local. Others get a spare place.
    pub addresses: BTreeMap<u32, Term>,
    /// How many more layouts there are. They have only spare places, but for the locals that a
    /// callee sees: what it does depends on their addresses, so those stay where they are.
    pub spare_layouts: u32,
}

/// What follows from a placement.
#[derive(Default)]
pub struct Placed {
    /// The variables of the source's addresses, where each is in the first layout, and in the chosen.
    pub variables: Vec<Term>,
    pub first: Vec<Term>,
    pub chosen: Vec<Term>,
    /// Assumed: the target's locals are placed legally, and there is room in the spare places.
    pub given: Vec<Term>,
    /// More of that, for locals whose size the source chooses. It need not hold for every size.
    pub given_at_guess: Vec<Term>,
    /// To be shown: the twins have room for the source's locals.
    pub required: Vec<Term>,
    /// Whether another layout would move a local.
    pub can_move: bool,
}

/// In a small address space, so many aligned places may not exist, and to assume them proves anything.
pub fn most_spare_layouts(question: &Question) -> u32 {
    let room = |local: &Local<Term>| {
        let spare_bits = local.base.width().saturating_sub(local.align.max(1).ilog2());
        if spare_bits >= 10 { (1 << LAYOUT_BITS) - 1 } else { 0 }
    };
    question.encoding.src.memory.objects.locals.iter().map(room).min().unwrap_or(0)
}

/// The locals of one side whose addresses occur in `roots`, with the variables of those.
fn addressed(question: &Question, roots: &[Term], side: Side) -> BTreeMap<u32, Term> {
    let address = |term: Term| match question.world.meaning_of(term)? {
        Meaning::Private(own, Input::Placement(number)) if own == side => Some((number, term)),
        _ => None,
    };
    question.parts_with(roots, Mark::Address).into_iter().filter_map(address).collect()
}

/// What a little more room allows the next layout, whose addresses are `bases`. Each local that moves
/// has another address than in the `earlier` layouts, and another distance to the locals before it.
/// In the first spare layout, it is aligned no better than it asks.
fn variety(
    locals: &[&Local<Term>],
    bases: &[Term],
    earlier: &[Vec<Term>],
    moves: impl Fn(u32) -> bool,
) -> Vec<Bool<Term>> {
    const NEAREST: usize = 8;
    let mut facts = Vec::new();
    for (at, local) in locals.iter().enumerate() {
        let others = (at.saturating_sub(NEAREST)..at)
            .filter(|it| moves(local.number) || moves(locals[*it].number));
        for (other, old) in others.flat_map(|other| earlier.iter().map(move |old| (other, old))) {
            facts.push(bases[at].sub(&bases[other]).differs(&old[at].sub(&old[other])));
        }
        if moves(local.number) {
            facts.extend(earlier.iter().map(|old| bases[at].differs(&old[at])));
            facts.extend((earlier.len() == 1).then(|| bases[at].bit(local.align.max(1).ilog2())));
        }
    }
    facts
}

/// Places the locals whose addresses matter to `roots`.
pub fn place(question: &Question, roots: &[Term], proposal: &Placement) -> Result<Placed, Refusal> {
    let (encoding, world) = (question.encoding, question.world);
    let (src, tgt) = (&encoding.src.memory.objects, &encoding.tgt.memory.objects);
    require(proposal.spare_layouts <= most_spare_layouts(question), Refusal::TooManySpareLayouts)?;
    let [own, targets] = [Side::Src, Side::Tgt].map(|side| addressed(question, roots, side));
    let mut placed = Placed::default();
    if own.is_empty() && targets.is_empty() {
        return Ok(placed);
    }
    let mut objects = objects::mentioned(question, &post_order(roots));
    objects
        .retain(|it| !question.has(*it, Mark::SourceChoice) && !question.has(*it, Mark::Address));

    let locals = Vec::from_iter(src.locals.iter().filter(|it| own.contains_key(&it.number)));
    let mut twins = BTreeMap::new();
    for local in &locals {
        if let Some(address) = proposal.addresses.get(&local.number) {
            let twin = tgt.locals.iter().find(|it| it.base == *address && it.align >= local.align);
            twins.insert(local.number, twin.ok_or(Refusal::PlaceNotKnownFree)?);
        }
    }
    let used = BTreeSet::from_iter(targets.into_keys().chain(twins.values().map(|it| it.number)));
    for local in tgt.locals.iter().filter(|local| used.contains(&local.number)) {
        let rules = tgt.placement(local, &objects).into_iter();
        let rules = rules.filter(|rule| rule.0.is_none_or(|other| used.contains(&other)));
        placed.given.extend(rules.map(|rule| rule.1.bits()));
    }

    let spare = |local: &Local<Term>, layout| {
        world.fresh(Meaning::Spare { local: local.number, layout }, local.base.width())
    };
    let is_seen = |local: &&Local<Term>| {
        let object = Term::int(OBJECT_BITS, local.number.into());
        encoding.src.events.calls.iter().any(|call| !call.conduct.knows(&object).is_surely(false))
    };
    let stays = BTreeSet::from_iter(locals.iter().copied().filter(is_seen).map(|it| it.number));
    let first = |local: &&Local<Term>| {
        twins.get(&local.number).map_or_else(|| spare(local, 0), |twin| twin.base)
    };
    placed.variables = locals.iter().map(|local| own[&local.number]).collect();
    placed.first = locals.iter().map(first).collect();
    placed.chosen = placed.first.clone();
    placed.can_move = stays.len() < locals.len();

    let last = if placed.can_move { proposal.spare_layouts } else { 0 };
    let choice = if last > 0 { world.fresh(Meaning::Layout, LAYOUT_BITS) } else { Term::zero(1) };
    let is_first = Bool::any((1..=last).map(|layout| choice.is(layout.into()))).not();
    let has_chosen_size = locals.iter().any(|local| question.has(local.size, Mark::SourceChoice));
    let mut earlier = Vec::new();
    for layout in 0..=last {
        let moves = |number: u32| layout > 0 && !stays.contains(&number);
        let twin = |number: u32| twins.get(&number).filter(|_| !moves(number));
        let is_chosen = if layout == 0 { is_first } else { choice.is(layout.into()) };
        let mut places = placed.first.clone();
        for (at, local) in locals.iter().enumerate().filter(|it| moves(it.1.number)) {
            places[at] = spare(local, layout);
            placed.chosen[at] = is_chosen.select(&places[at], &placed.chosen[at]);
        }
        let (mut room, mut required) = (Vec::new(), Vec::new());
        for local in &locals {
            let own_twin = twin(local.number);
            let fits = own_twin.map(|twin| twin.exists.and(&local.size.ule(&twin.size)));
            required.extend(fits.map(|fits| local.exists.implies(&fits)));
            // The caller's objects are apart from a twin, and so from what fits in it.
            let objects = if own_twin.is_some() { &[] } else { &objects[..] };
            for (other, holds) in src.placement(local, objects) {
                match (own_twin, other) {
                    (_, Some(other)) if !own.contains_key(&other) => {}
                    (Some(_), Some(other)) if twin(other).is_some() => required.push(holds),
                    (Some(_), None) => {}
                    _ => room.push(holds),
                }
            }
        }
        let mut here = substitution(&placed.variables, &places);
        let bases = Vec::from_iter(locals.iter().map(|local| here.rewrite(local.base)));
        room.extend(variety(&locals, &bases, &earlier, moves));
        earlier.push(bases);
        let given = if has_chosen_size { &mut placed.given_at_guess } else { &mut placed.given };
        given.extend(room.iter().map(|holds| here.rewrite(holds.bits())));
        let required = required.iter().map(|holds| here.rewrite(is_chosen.implies(holds).bits()));
        placed.required.extend(required.filter(|holds| *holds != Term::ones(1)));
    }
    Ok(placed)
}
