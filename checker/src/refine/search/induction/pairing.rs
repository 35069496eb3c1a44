//! How far the source runs in a leg, and which of its blocks goes with a header of the target.

use super::foresight::foresee;
use super::pace;
use super::probe::Probe;
use super::{Arrival, Template};
use crate::refine::Side;
use crate::refine::kernel::induction::{Departure, Induction, Leg, Obstacle, Route};
use irlaw_ir::{BinaryOp, BlockId, Operation, Value};
use irlaw_smt::{Bits, Bool, Term};
use irlaw_symbolic::Until;
use std::rc::Rc;

/// The most turns that are taken to be peeled off a loop, or to be unrolled in full.
const MOST_PEELED: u32 = 64;

type From<'f> = Option<&'f Rc<Template>>;

fn ratio(from: From) -> u32 {
    from.map_or(1, |it| it.counter.ratio)
}

fn multiplies_variables(kernel: &Induction) -> bool {
    kernel.pair.src.function.instructions().iter().any(|it| match &it.operation {
        Operation::Binary { op: BinaryOp::Mul, left, right, .. } => {
            matches!((&left.value, &right.value), (Value::Local(_), Value::Local(_)))
        }
        _ => false,
    })
}

fn route(kernel: &Induction, from: From, until: Until, turns: u32) -> Route {
    let mut route = Route::until(until, turns);
    // A first turn multiplies a stride by zero, so only a second shows that it is no undef.
    route.course.look_ahead = if from.is_none() && multiplies_variables(kernel) { 2 } else { 1 };
    route.turns[1] = turns.max(MOST_PEELED);
    let [src, tgt] = [Side::Src, Side::Tgt].map(|side| kernel.outline(side));
    let in_use = from.map(|it| it.block).into_iter().chain(if let Until::Turn(block, _) = until {
        Some(block)
    } else {
        None
    });
    let in_use = Vec::from_iter(in_use.flat_map(|it| src.nest(it)));
    let is_kept = |header: BlockId| {
        tgt.cfg().loops().iter().any(|it| {
            tgt.body.blocks[it.header.index()].name == src.body.blocks[header.index()].name
        })
    };
    let others = src
        .cfg()
        .loops()
        .iter()
        .enumerate()
        .filter(|it| !in_use.contains(&it.0))
        .map(|it| it.1.header);
    // A loop that the target has neither kept nor unrolled is deleted.
    let is_smaller = tgt.body.instructions.len() < src.body.instructions.len()
        && tgt.cfg().loops().len() < src.cfg().loops().len();
    route.course.skipped =
        others.filter(|it| is_smaller && !is_kept(*it) && kernel.is_idle(*it)).collect();
    route
}

pub fn back_edge<'i>(
    kernel: &Induction<'i>,
    departure: &Rc<Departure<'i>>,
    (case, length): (&[Term], Option<u32>),
    (from, to): (From, &Template),
) -> Result<Leg<'i>, Obstacle> {
    let turns = length.unwrap_or(to.counter.ratio);
    let route = route(kernel, from, Until::Turn(to.block, turns), turns.max(ratio(from)));
    kernel.leg(departure, (case, Some(to.header)), &route)
}

/// The source's blocks that may go with a header, the likeliest first.
fn partners(kernel: &Induction, header: BlockId, from: From) -> Vec<BlockId> {
    let [src, tgt] = [Side::Src, Side::Tgt].map(|side| kernel.outline(side));
    let headers = |side: Side| {
        let outline = kernel.outline(side);
        let mut all = Vec::from_iter(outline.cfg().loops().iter().map(|it| it.header));
        all.sort_by_key(|it| outline.rank(*it));
        all
    };
    let (old, new, name) =
        (headers(Side::Src), headers(Side::Tgt), &tgt.body.blocks[header.index()].name);
    let is_named = !name.bytes().all(|it| it.is_ascii_digit());
    let namesake = src
        .body
        .blocks
        .iter()
        .position(|it| is_named && it.name == *name)
        .map(|it| BlockId(it as u32));
    let in_place = new
        .iter()
        .position(|it| *it == header)
        .filter(|_| old.len() == new.len())
        .map(|it| old[it]);
    let later = old
        .iter()
        .copied()
        .filter(|it| from.is_none_or(|from| src.rank(*it) > src.rank(from.block)));
    let mut all = Vec::new();
    for block in namesake.into_iter().chain(in_place).chain(from.map(|it| it.block)).chain(later) {
        let depth = src.nest(block).count();
        if depth > 0
            && !all.contains(&block)
            && (all.is_empty() || depth == tgt.nest(header).count())
        {
            all.push(block);
        }
    }
    all.sort_by_key(|it| src.nest(*it).count() != tgt.nest(header).count());
    all
}

/// The leg to a header that has no cut yet.
pub fn arrival<'i>(
    kernel: &Induction<'i>,
    departure: &Rc<Departure<'i>>,
    (case, header): (&[Term], BlockId),
    from: From,
) -> Result<Arrival<'i>, Obstacle> {
    const MOST_PARTNERS: usize = 6;
    let cfg = kernel.outline(Side::Src).cfg();
    let same_loop = |block| from.filter(|it| cfg.loop_of(it.block) == cfg.loop_of(block));
    // `turns` are those of the source's loop since the last cut.
    let attempt =
        |block: BlockId, turns: u32| {
            let stays = turns == 0 && from.is_some_and(|it| it.block == block);
            let until = if stays { Until::Now } else { Until::Turn(block, turns) };
            let leg = kernel.leg(
                departure,
                (case, Some(header)),
                &route(kernel, from, until, turns.max(ratio(from))),
            )?;
            let turn = same_loop(block)
                .map_or(Term::zero(64), |it| it.counter.turn)
                .add(&Term::int(64, turns.into()));
            let arrives = leg.stops().ok().map(|it| it[0].path);
            let is_sure = arrives
                .filter(|it| !leg.known().refutes(*it) || leg.known().refutes(it.not()))
                .map(|it| leg.known().refutes(it.not()));
            Ok::<_, Obstacle>(is_sure.map(|is_sure| {
                (is_sure, (block, turns), Arrival { leg, from: from.cloned(), turn })
            }))
        };
    let mut best = None;
    // A loop that tests in its header is left before it has made a turn.
    let tgt = kernel.outline(Side::Tgt).cfg();
    let tests_first = |it: &&Rc<Template>| {
        let own =
            tgt.loop_of(it.header).filter(|own| !tgt.loops()[*own].latches.contains(&it.header));
        own.is_some_and(|own| {
            tgt.successors(it.header).iter().any(|it| !tgt.loop_contains(own, *it))
        })
    };
    let ways = partners(kernel, header, from).into_iter().take(MOST_PARTNERS).flat_map(|block| {
        let turns = same_loop(block).map_or(0, |it| it.counter.ratio);
        [(block, turns)]
            .into_iter()
            .chain(same_loop(block).filter(tests_first).map(|it| (it.block, 0)))
    });
    for (block, turns) in ways {
        match attempt(block, turns)? {
            Some(found) if found.0 => {
                best = Some(found);
                break;
            }
            found => best = best.or(found),
        }
    }
    let Some((_, (block, turns), mut arrival)) = best else {
        return Err(Obstacle::Beyond("a loop of the target has no counterpart".into()));
    };
    let probes = Probe::both(kernel, &arrival.leg, None)?;
    if let Some(peeled) = pace::lag(&probes, &arrival.leg).filter(|it| *it <= MOST_PEELED)
        && let Some(later) = attempt(block, turns + peeled)?
    {
        arrival = later.2;
    }
    if same_loop(block).is_none() && pace::ratios(&probes)[0] > 1 {
        foresee(kernel, &mut arrival.leg, &probes[0]);
    }
    Ok(arrival)
}

/// The leg in which both sides end. The source may need more turns than the target's loop stands
/// for, if the target has unrolled some in full.
pub fn ending<'i>(
    kernel: &Induction<'i>,
    departure: &Rc<Departure<'i>>,
    case: &[Term],
    from: From,
) -> Result<Leg<'i>, Obstacle> {
    let attempt =
        |turns: u32| kernel.leg(departure, (case, None), &route(kernel, from, Until::End, turns));
    let is_cut = |leg: &Leg| !leg.known().refutes(leg.source().run.ending.cut);
    let first = attempt(ratio(from))?;
    if is_cut(&first) && first.known().is_familiar(first.source().run.ending.cut.bits()) {
        let outline = kernel.outline(Side::Tgt);
        let lanes =
            outline.body.instructions.iter().map(|it| kernel.setup.env.shapes.lane_count(&it.ty));
        let longer =
            attempt(ratio(from) + (4 * lanes.max().unwrap_or(1) as u32).clamp(8, MOST_PEELED))?;
        if !is_cut(&longer) {
            return Ok(longer);
        }
    }
    Ok(first)
}

/// The conditions that the source makes one more turn, and yet one more, in a leg that ends. With a
/// folded tail, each number of turns has its own mask, and is best looked at apart.
pub fn open_turns(kernel: &Induction, leg: &Leg, from: From) -> Vec<Bool<Term>> {
    let cfg = kernel.outline(Side::Src).cfg();
    let is_header = |it: &BlockId| {
        from.map_or_else(
            || cfg.loops().iter().any(|own| own.header == *it),
            |from| from.block == *it,
        )
    };
    let mut turns =
        Vec::from_iter(leg.source().run.visits.iter().filter(|it| is_header(&it.0)).map(|it| it.1));
    turns.retain(|it| {
        it.known().is_none() && kernel.are_firm(&[it.bits()]) && leg.known().is_familiar(it.bits())
    });
    turns.dedup();
    if ratio(from) > 1 || turns.len() > 2 { turns } else { Vec::new() }
}
