//! Undef. Each use of a value that depends on undef may see another result. A value is *settled* if
//! it is not poison and all its uses see the same.

use crate::fault::{Result, Undefined};
use crate::run::Run;
use crate::value::{Cell, Lane};
use crate::world::{Choice, Instance, Part, World};
use irlaw_smt::{Bits, Bool};

/// Another instance of lanes that are used together.
pub fn instance_of_lanes<B: Bits>(world: &dyn World<B>, instance: Instance, lanes: &mut [Lane<B>]) {
    let mut flags: Vec<B> = lanes.iter().map(|lane| lane.poison.bits()).collect();
    let parts = lanes
        .iter_mut()
        .flat_map(|lane| std::iter::once(&mut lane.bits).chain(&mut lane.provenance));
    world.instance(instance, &mut parts.chain(&mut flags).collect::<Vec<_>>());
    lanes.iter_mut().zip(flags).for_each(|(lane, flag)| lane.poison = flag.bit(0));
}

pub(crate) fn another_use<B: Bits>(world: &dyn World<B>, lane: &Lane<B>) -> Lane<B> {
    let mut lanes = [lane.clone()];
    instance_of_lanes(world, Instance::Fresh, &mut lanes);
    let [lane] = lanes;
    lane
}

/// Another instance of cells that are used together.
pub fn instance_of_cells<B: Bits>(world: &dyn World<B>, instance: Instance, cells: &mut [Cell<B>]) {
    let parts = cells.iter_mut().flat_map(|cell| {
        [&mut cell.bits, &mut cell.poison]
            .into_iter()
            .chain(&mut cell.undef)
            .chain(&mut cell.provenance)
    });
    world.instance(instance, &mut parts.collect::<Vec<_>>());
}

pub(crate) fn varies<B: Bits>(world: &dyn World<B>, lane: &Lane<B>) -> bool {
    let varies = |bits: &B| world.varies(bits);
    varies(&lane.bits)
        || varies(&lane.poison.bits())
        || lane.provenance.as_ref().is_some_and(varies)
}

/// `lanes` again and again, until there are `count`. Each repeat is a use of its own.
pub(crate) fn repeated<B: Bits>(
    world: &dyn World<B>,
    mut lanes: Vec<Lane<B>>,
    count: usize,
) -> Vec<Lane<B>> {
    let (period, varies) = (lanes.len(), lanes.iter().any(|lane| varies(world, lane)));
    for start in (period..count).step_by(period) {
        lanes.extend_from_within(..period);
        if varies {
            instance_of_lanes(world, Instance::Fresh, &mut lanes[start..]);
        }
    }
    lanes
}

/// Makes each lane a use of its own, whichever draws it shares with the others.
pub(crate) fn use_apart<B: Bits>(run: &Run<B>, lanes: &mut [Lane<B>]) -> Result<()> {
    for lane in lanes.iter_mut().skip(1).filter(|lane| varies(run.world, lane)) {
        run.go_on()?;
        *lane = another_use(run.world, lane);
    }
    Ok(())
}

/// The lane with each undef at rest, and whether the lane is not settled.
pub fn settle<B: Bits>(world: &dyn World<B>, lane: &Lane<B>) -> (Lane<B>, Bool<B>) {
    let mut resting = [Lane { poison: Bool::no(), ..lane.clone() }];
    if varies(world, lane) {
        instance_of_lanes(world, Instance::Resting, &mut resting);
    }
    let [resting] = resting;
    let unsettled =
        if resting.bits == lane.bits { Bool::no() } else { lane.bits.differs(&resting.bits) };
    (resting, lane.poison.or(&unsettled))
}

/// Behaviour is undefined unless the lane is settled. Gives its one value.
pub(crate) fn require_defined<B: Bits>(
    run: &mut Run<B>,
    lane: &Lane<B>,
    what: &'static str,
) -> Lane<B> {
    let (resting, unsettled) = settle(run.world, lane);
    run.undefined_if(unsettled, Undefined::NotDefined(what));
    resting
}

/// Whether undef makes the bits vary, at this use or at the one furthest from rest.
pub(crate) fn moves<B: Bits>(world: &dyn World<B>, bits: &B) -> Bool<B> {
    if !world.varies(bits) {
        return Bool::no();
    }
    let ((resting, is_unsettled), mut opposite) =
        (settle(world, &Lane::new(bits.clone())), bits.clone());
    world.instance(Instance::Opposite, &mut [&mut opposite]);
    is_unsettled.or(&opposite.differs(&resting.bits))
}

/// A choice that an operation makes for its operands. If undef makes those vary, so does the choice.
pub(crate) fn choose_for<B: Bits>(
    world: &dyn World<B>,
    choice: Choice,
    width: u32,
    operands: &[B],
) -> B {
    let chosen = world.choose(choice, width);
    world.note_operands(&chosen, operands);
    let moved = Bool::any(operands.iter().map(|bits| moves(world, bits)));
    if moved.is_surely(false) {
        chosen
    } else {
        moved.select(&world.undef(&chosen.like(0)), &chosen)
    }
}

/// A lane from the caller or a callee. `may_be` says whether it may be poison, and wholly undef.
pub(crate) fn outside_lane<B: Bits>(
    world: &dyn World<B>,
    width: u32,
    provenance: Option<B>,
    may_be: [bool; 2],
    input: impl Fn(Part, u32) -> B,
) -> Lane<B> {
    let flag = |possible: bool, part| if possible { input(part, 1).bit(0) } else { Bool::no() };
    let (poison, undef) = (flag(may_be[0], Part::Poison), flag(may_be[1], Part::Undef));
    let or_undef = |bits: B| {
        if undef.is_surely(false) { bits } else { undef.select(&world.undef(&bits), &bits) }
    };
    Lane { bits: or_undef(input(Part::Bits, width)), poison, provenance: provenance.map(or_undef) }
}
