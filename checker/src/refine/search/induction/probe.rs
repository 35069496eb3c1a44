//! A *probe* is one turn of one side's loop from free variables. It shows how the phis change, and
//! which values there are to build a relation from.

use super::free::{Lanes, free_lanes};
use super::lengths::Length;
use crate::refine::Side;
use crate::refine::kernel::induction::{
    Contents, Induction, Leg, Obstacle, Relation, Route, parts,
};
use crate::refine::world::Known;
use irlaw_ir::{BlockId, Instruction, LocalId, Operation};
use irlaw_smt::{Bits, Bool, Rewriter, Symbol, Term, conjuncts, post_order};
use irlaw_spec::machine::Value;
use irlaw_spec::value::Lane;
use irlaw_symbolic::{Segment, Start, Until};
use rustc_hash::FxHashSet;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub struct Probe<'i> {
    pub side: Side,
    /// The variables that stand for each phi, and for each other value that needs some.
    pub variables: BTreeMap<LocalId, Lanes>,
    /// What those have after the turn, where the probe tells.
    pub next: BTreeMap<LocalId, Lanes>,
    /// The *inductions*, whose lanes each grow by the same step in each turn.
    pub steps: BTreeMap<LocalId, Vec<Term>>,
    /// The conditions under which the loop goes on.
    pub continues: Vec<Term>,
    pub segment: Segment<'i, Term>,
    start: Start<Term>,
    known: Known,
    /// The terms and the names from these on are the probe's own.
    first_term: usize,
    first_symbol: Symbol,
}

/// What a probe for a cut starts from, in the place of the state in which one leg arrives.
pub struct Setting<'s> {
    pub contents: Option<Rc<Contents>>,
    /// The values of each side that are not the same on all legs.
    pub varying: &'s [Vec<LocalId>; 2],
    pub facts: &'s [Term],
    /// Whether a value may be undef.
    pub is_loose: &'s dyn Fn(Side, LocalId) -> bool,
    /// A name from just before the cut's own memory was made.
    pub first_symbol: Symbol,
}

impl<'i> Probe<'i> {
    /// Of the source and of the target.
    pub fn both(
        kernel: &Induction<'i>,
        leg: &Leg<'i>,
        setting: Option<&Setting>,
    ) -> Result<[Probe<'i>; 2], Obstacle> {
        let (stops, first_term) = (leg.stops()?, irlaw_smt::term_count());
        let first_symbol = setting.map_or_else(|| kernel.world.helper(), |it| it.first_symbol);
        let sides = [Side::Src, Side::Tgt].map(|side| {
            let (mut point, outline) = (stops[side.index()].point.clone(), kernel.outline(side));
            point.values.values_mut().for_each(|it| *it = leg.reduced(it));
            let chosen = point
                .values
                .iter()
                .filter(|it| kernel.has_source_choice(&parts(&it.1.lanes)))
                .map(|it| *it.0);
            let varying =
                setting.into_iter().flat_map(|it| it.varying[side.index()].iter().copied());
            let locals = outline
                .phis(point.block)
                .chain(chosen)
                .chain(varying)
                .chain(changing(kernel, side, &point));
            let variables = BTreeMap::from_iter(locals.map(|it| {
                (
                    it,
                    free_lanes(
                        kernel,
                        side,
                        it,
                        setting.is_some_and(|own| (own.is_loose)(side, it)),
                    ),
                )
            }));
            point.values.extend(
                variables
                    .iter()
                    .map(|(local, lanes)| (*local, Value::of(kernel.world, lanes.clone()))),
            );
            point.flags.iter_mut().for_each(|it| *it = Bool::constant(!it.is_surely(false)));
            (side, point, variables)
        });
        let contents = setting
            .map_or_else(|| Some(kernel.contents(Default::default())), |it| it.contents.clone());
        let (points, (groups, pins, stale, facts)) =
            (sides.each_ref().map(|it| it.1.clone()), Default::default());
        let relation = Relation { points, groups, contents, pins, stale, has_freed: false, facts };
        // Only what settles an argument is of use here, and other facts would hide how values change.
        let hypotheses =
            setting.map_or_else(|| leg.known().hypotheses().to_vec(), |it| it.facts.to_vec());
        let flags = Vec::from_iter(hypotheses.into_iter().filter(|it| it.not().symbol().is_some()));
        let known = Rc::new(RefCell::new(irlaw_smt::Arithmetic::default().with(&flags)));
        let [src, tgt] = sides.map(|(side, _, variables)| {
            Probe::new(
                kernel,
                side,
                kernel.trial_start(&relation, side),
                (variables, known.clone(), (first_term, first_symbol)),
            )
        });
        Ok([src?, tgt?])
    }

    fn new(
        kernel: &Induction<'i>,
        side: Side,
        start: Start<Term>,
        (variables, known, (first_term, first_symbol)): (
            BTreeMap<LocalId, Lanes>,
            Known,
            (usize, Symbol),
        ),
    ) -> Result<Probe<'i>, Obstacle> {
        let (outline, block) = (kernel.outline(side), start.point.block);
        let mut route = Route::until(Until::Turn(block, 1), 0);
        // With free phis, an inner loop may end in its first turn.
        let cfg = outline.cfg();
        let inner = cfg
            .loops()
            .iter()
            .filter(|it| outline.nest(it.header).skip(1).any(|it| Some(it) == cfg.loop_of(block)));
        let phis = inner.flat_map(|it| outline.phis(it.header));
        route.course.replaced = phis
            .map(|it| (it, Value::of(kernel.world, free_lanes(kernel, side, it, false))))
            .collect();
        route.course.replaced.extend(full_turn(kernel, side, block));
        route.turns = [1, 0];
        let segment = kernel.run(side, (Some(&start), &route), [&known; 2])?;
        let stop = segment.stops.first();
        let next = variables
            .keys()
            .filter_map(|it| Some((*it, stop?.point.values.get(it)?.lanes.to_vec())));
        let (next, continues) =
            (next.collect(), conjuncts(&Vec::from_iter(stop.map(|it| it.path.bits()))));
        let mut probe = Probe {
            side,
            variables,
            next,
            steps: BTreeMap::new(),
            continues,
            segment,
            start,
            known,
            first_term,
            first_symbol,
        };
        probe.steps =
            probe.next.keys().filter_map(|it| Some((*it, probe.step(kernel, *it)?))).collect();
        // Rotating `i + 4 <= n` leaves a phi that follows an induction, one turn behind.
        let follows = |(local, next): (&LocalId, &Lanes)| {
            let is_next = |it: &(&LocalId, &Vec<Term>)| {
                side == Side::Tgt && next.len() == 1 && parts(&probe.variables[it.0]) == parts(next)
            };
            Some((*local, probe.steps.iter().find(is_next)?.1.clone()))
        };
        let followers = Vec::from_iter(probe.next.iter().filter_map(follows));
        probe.steps.extend(followers);
        Ok(probe)
    }

    fn step(&self, kernel: &Induction, local: LocalId) -> Option<Vec<Term>> {
        let step = |(now, next): (&Lane<Term>, &Lane<Term>)| {
            let change = (now.bits.width() <= 64 && now.provenance == next.provenance)
                .then(|| next.bits.sub(&now.bits))?;
            let is_fixed =
                |it: &Term| self.leaves(kernel, &[*it]).is_empty() && kernel.are_firm(&[*it]);
            let low = |bits: u32| {
                Some(self.known.borrow_mut().as_sum(change.zext(bits)).sext(change.width()))
                    .filter(is_fixed)
            };
            // A counter that is cut and extended in each turn is an induction until it wraps.
            let is_alone = self.leaves(kernel, &[change]).iter().all(|it| *it == now.bits);
            let mut narrower =
                [32, 16, 8].into_iter().filter(|it| is_alone && *it < change.width());
            low(change.width())
                .or_else(|| narrower.find_map(low).filter(|it| !it.is_zero().is_surely(true)))
        };
        self.variables[&local].iter().zip(&self.next[&local]).map(step).collect()
    }

    /// The leaves of `roots` that may differ from turn to turn.
    pub fn leaves(&self, kernel: &Induction, roots: &[Term]) -> FxHashSet<Term> {
        use crate::refine::world::Meaning;
        use irlaw_spec::world::Input;
        let is_own = |it: &Term| match kernel.world.meaning_of(*it) {
            None | Some(Meaning::Draw(..) | Meaning::Private(_, Input::Placement(_))) => false,
            Some(Meaning::Input(
                Input::Argument { .. } | Input::Base | Input::Size | Input::Initial(_),
            )) => false,
            Some(Meaning::Helper) => it.symbol() >= Some(self.first_symbol),
            Some(_) => it.index() >= self.first_term,
        };
        post_order(roots).into_iter().filter(is_own).collect()
    }

    /// A term over what the phis get for the next turn, as one over what they had in this.
    pub fn a_turn_earlier(
        &self,
        kernel: &Induction,
        term: Term,
        except: Option<LocalId>,
    ) -> Option<Term> {
        let [mut renamed, mut erased] = [Rewriter::default(), Rewriter::default()];
        let others = self.next.iter().filter(|it| Some(*it.0) != except);
        for (now, next) in others
            .flat_map(|(local, next)| self.variables[local].iter().zip(next))
            .filter(|it| !it.1.bits.is_constant())
        {
            renamed.replace(next.bits, now.bits);
            erased.replace(next.bits, now.bits.like(0));
        }
        self.leaves(kernel, &[erased.rewrite(term)]).is_empty().then(|| renamed.rewrite(term))
    }

    /// The values that the side computes once its loop has ended, in terms of what its phis would be
    /// in one more turn. A vector loop gives its reductions to the scalar loop so.
    pub fn after_loop(
        &self,
        kernel: &Induction<'i>,
    ) -> Result<BTreeMap<LocalId, Value<Term>>, Obstacle> {
        let (outline, block) = (kernel.outline(self.side), self.start.point.block);
        let mut route = Route::until(Until::AnyHeader, 0);
        let is_inside = |it| {
            outline.cfg().loop_of(block).is_some_and(|index| outline.cfg().loop_contains(index, it))
        };
        let inside = (0..outline.body.blocks.len() as u32).map(BlockId).filter(|it| is_inside(*it));
        let inside = FxHashSet::from_iter(inside.flat_map(|it| outline.locals(it)));
        for (local, instruction) in outline.phis(block).zip(outline.body.block(block)) {
            let Operation::Phi { incoming, .. } = &instruction.operation else { continue };
            for (operand, _) in incoming.iter().filter(|it| is_inside(it.1)) {
                if let irlaw_ir::Value::Local(next) = operand.value
                    && inside.contains(&next)
                    && !self.variables.contains_key(&next)
                {
                    route
                        .course
                        .replaced
                        .insert(next, Value::of(kernel.world, self.variables[&local].clone()));
                }
            }
        }
        let mut values =
            kernel.run(self.side, (Some(&self.start), &route), [&self.known; 2])?.values;
        values.retain(|local, _| {
            !inside.contains(local) && local.0 as usize >= outline.function.parameters.len()
        });
        Ok(values)
    }

    /// How far an address moves in one turn.
    pub fn stride(&self, address: Term) -> Option<i128> {
        let mut turn = Rewriter::default();
        for (local, steps) in &self.steps {
            self.variables[local]
                .iter()
                .zip(steps)
                .for_each(|(lane, step)| turn.replace(lane.bits, lane.bits.add(step)));
        }
        // In its low bits, an extension makes no difference.
        let moved = turn.rewrite(address).sub(&address).extract(0, address.width().min(24));
        self.known.borrow_mut().as_sum(moved).known()?.to_i128()
    }

    /// The address and the length of each load and store of the turn.
    pub fn accesses(&self, kernel: &Induction) -> BTreeSet<(Term, u64)> {
        let function = kernel.outline(self.side).function;
        let access = |local: &LocalId| {
            let (pointer, ty) = match function.definition(*local)? {
                Instruction { operation: Operation::Load { pointer, .. }, ty, .. } => (pointer, ty),
                Instruction { operation: Operation::Store { pointer, value, .. }, .. } => {
                    (pointer, &value.ty)
                }
                _ => return None,
            };
            let irlaw_ir::Value::Local(pointer) = &pointer.value else { return None };
            let value =
                self.segment.values.get(pointer).or(self.start.point.values.get(pointer))?;
            Some((value.lanes[0].bits, kernel.setup.env.shapes.store_size(ty).ok()?))
        };
        self.segment.values.keys().filter_map(access).collect()
    }

    /// Whether a turn may make an induction poison, as a flag does where it wraps.
    pub fn may_be_poisoned(&self, local: LocalId) -> bool {
        self.next[&local]
            .iter()
            .zip(&self.variables[&local])
            .any(|(next, now)| next.poison != now.poison)
    }

    /// Whether metadata keeps two of the turn's accesses apart.
    pub fn has_exclusive_labels(&self) -> bool {
        let accesses = &self.segment.run.events.accesses;
        accesses
            .iter()
            .filter(|it| it.write)
            .any(|a| accesses.iter().any(|b| a.label.excludes(&b.label).is_some()))
    }

    /// Whether an induction is narrower than a counter, so that it matters when it wraps.
    pub fn has_narrow_counter(&self) -> bool {
        self.steps.values().flatten().any(|it| it.width() < 64)
    }
}

/// The explicit length of a turn that takes all lanes, if the loop has one.
fn full_turn(kernel: &Induction, side: Side, header: BlockId) -> Option<(LocalId, Value<Term>)> {
    let length = (side == Side::Tgt).then(|| Length::at(kernel, header))??;
    let lanes = vec![Lane::new(Term::int(32, length.most.into()))];
    Some((length.result, Value::of(kernel.world, lanes)))
}

/// The live values that the loop computes anew, if the side stops at a block that is not its header.
fn changing(kernel: &Induction, side: Side, point: &irlaw_symbolic::Point<Term>) -> Vec<LocalId> {
    let (outline, index) = (kernel.outline(side), kernel.outline(side).cfg().loop_of(point.block));
    let blocks = (0..outline.body.blocks.len() as u32).map(BlockId);
    let inside =
        blocks.filter(|it| index.is_some_and(|index| outline.cfg().loop_contains(index, *it)));
    inside.flat_map(|it| outline.locals(it)).filter(|it| point.values.contains_key(it)).collect()
}
