//! When one lane or one word of memory refines another.

use super::{Encoder, Goal, Spot};
use crate::refine::Fault;
use irlaw_smt::{Bits, Bool};
use irlaw_spec::memory::{OBJECT_BITS, WILDCARD};
use irlaw_spec::undef::{instance_of_cells, instance_of_lanes};
use irlaw_spec::value::{Cell, Lane};
use irlaw_spec::world::Instance;

const REBASED: &str = "a pointer replaced by an equal one with `noalias` or `captures`";

#[derive(Clone, PartialEq)]
pub enum Item<B> {
    Lane(Lane<B>),
    Cell(Cell<B>),
}

/// Where the condition holds, the second item must refine the first.
pub type Observation<B> = (Bool<B>, Spot<B>, [Item<B>; 2]);

impl<B: Bits> Item<B> {
    pub fn bits(&self) -> &B {
        match self {
            Item::Lane(lane) => &lane.bits,
            Item::Cell(cell) => &cell.bits,
        }
    }

    /// Everything that the item is made of.
    pub fn parts(&self) -> Vec<B> {
        match self {
            Item::Lane(lane) => [lane.bits.clone(), lane.poison.bits()]
                .into_iter()
                .chain(lane.provenance.clone())
                .collect(),
            Item::Cell(cell) => [&cell.bits, &cell.poison]
                .into_iter()
                .chain(&cell.undef)
                .chain(&cell.provenance)
                .cloned()
                .collect(),
        }
    }
}

/// A pointer is refined by one to the same object, or to any at its address. What has no
/// provenance is refined by anything with the same bits.
pub fn loses_provenance<B: Bits>(src: &Option<B>, tgt: &Option<B>) -> Bool<B> {
    let object = |provenance: &Option<B>| {
        provenance.as_ref().map_or(B::zero(OBJECT_BITS), |bits| bits.extract(0, OBJECT_BITS))
    };
    match src {
        None => Bool::no(),
        _ => Bool::any([
            object(src).equals(&object(tgt)),
            object(src).is_zero(),
            object(tgt).is(WILDCARD.into()),
        ])
        .not(),
    }
}

/// Whether the target is poison, and whether it is another value, where the source is not poison.
/// The provenance of a null pointer does not count.
fn lane_faults<B: Bits>(src: &Lane<B>, tgt: &Lane<B>) -> [Bool<B>; 2] {
    let lost = loses_provenance(&src.provenance, &tgt.provenance);
    let lost = if lost.is_surely(false) || src.bits.width() == 1 {
        lost
    } else {
        lost.and(&src.bits.is_nonzero())
    };
    [tgt.poison.clone(), src.bits.differs(&tgt.bits).or(&lost)]
        .map(|fault| fault.and(&src.poison.not()))
}

impl<B: Bits> Encoder<'_, '_, B> {
    /// The same for memory, bit by bit. An undef bit is refined by any but poison.
    fn cell_faults(&self, src: &Cell<B>, tgt: &Cell<B>) -> [Bool<B>; 2] {
        let as_lane = |cell: &Cell<B>| {
            let poison = cell.poison.bit(0);
            (cell.undef.is_none() && poison.bits().sext(cell.width()) == cell.poison)
                .then(|| Lane { poison, ..Lane::new(cell.bits.clone()) })
        };
        let (matters, lost) = (
            src.poison.or(&src.undef_mask()).not(),
            loses_provenance(&src.provenance, &tgt.provenance),
        );
        let [poison, value] = match as_lane(src).zip(as_lane(tgt)) {
            Some((src, tgt)) => lane_faults(&src, &tgt),
            None => {
                let loose = tgt.undef_mask().and(&matters);
                let drawn = if loose.is_zero().is_surely(true) {
                    loose
                } else {
                    loose.and(&self.world.undef(&loose.like(0)))
                };
                [
                    tgt.poison.and(&src.poison.not()).is_nonzero(),
                    src.bits.xor(&tgt.bits).xor(&drawn).and(&matters).is_nonzero(),
                ]
            }
        };
        [
            poison,
            value.or(&if lost.is_surely(false) { lost } else { lost.and(&matters.is_nonzero()) }),
        ]
    }

    fn faults(&self, items: &[Item<B>; 2]) -> [Bool<B>; 2] {
        match items {
            [Item::Lane(src), Item::Lane(tgt)] => lane_faults(src, tgt),
            [Item::Cell(src), Item::Cell(tgt)] => self.cell_faults(src, tgt),
            _ => [Bool::no(), Bool::yes()],
        }
    }

    /// Whether the target's pointer is bound by a parameter's promise, and the source's is not.
    fn is_rebased(&self, items: &[Item<B>; 2]) -> Bool<B> {
        let (src, tgt, is_poison) = match items {
            [Item::Lane(a), Item::Lane(b)] => (&a.provenance, &b.provenance, a.poison.clone()),
            [Item::Cell(a), Item::Cell(b)] => {
                (&a.provenance, &b.provenance, a.poison.or(&a.undef_mask()).not().is_zero())
            }
            _ => return Bool::no(),
        };
        let Some((src, tgt)) = src.as_ref().zip(tgt.as_ref()).filter(|(a, b)| a != b) else {
            return Bool::no();
        };
        let [old, new] =
            [src, tgt].map(|provenance| self.tgt.memory.objects.parameters.binding_tag(provenance));
        let has_object = src.extract(0, OBJECT_BITS).is_nonzero();
        Bool::all([new.is_nonzero(), new.differs(&old), has_object, is_poison.not()])
    }

    /// Whether two uses of an item can differ.
    fn varies(&self, item: &Item<B>) -> bool {
        matches!(item, Item::Cell(cell) if !cell.undef_mask().is_zero().is_surely(true))
            || item.parts().iter().any(|part| self.world.varies(part))
    }

    /// Whether the item is a byte of memory that whoever reads it draws anew.
    fn is_renewed(&self, item: &Item<B>, spot: &Spot<B>) -> bool {
        !matches!(spot, Spot::Result(_))
            && matches!(item, Item::Cell(_))
            && self.world.varies(item.bits())
    }

    /// A result is used any number of times. Where the target's can differ between uses, a second
    /// use must be matched too, with the same fixed choices of the source.
    pub fn compare(&self, mut observations: Vec<Observation<B>>) -> Vec<Goal<B>> {
        let rebased = observations.iter().map(|(when, _, items)| self.is_rebased(items).and(when));
        let rebased = rebased.filter(|fails| !fails.is_surely(false));
        let mut goals =
            Vec::from_iter(rebased.map(|it| Goal::new(it, Fault::Value, Spot::Doubt(REBASED))));
        let mut add = |observations: &[Observation<B>], faults: [Fault; 2]| {
            let is_second_use = faults[1] == Fault::MoreUndef;
            for (when, spot, items) in
                observations.iter().take_while(|_| !self.world.is_interrupted())
            {
                let conditions = self
                    .faults(items)
                    .into_iter()
                    .zip(faults)
                    .filter(|(fails, _)| self.is_open(!fails.is_surely(false)));
                goals.extend(conditions.map(|(fails, fault)| Goal {
                    fails: fails.and(when),
                    fault,
                    spot: spot.clone(),
                    items: Some(items.clone()),
                    is_second_use,
                    is_renewed: items.iter().any(|it| self.is_renewed(it, spot)),
                }));
            }
        };
        add(&observations, [Fault::Poison, Fault::Value]);
        let again = self.chooses_once && observations.iter().any(|it| self.varies(&it.2[1]));
        observations.retain(|(_, _, items)| again && items.iter().any(|item| self.varies(item)));
        let (mut lanes, mut cells) = (Vec::new(), Vec::new());
        for item in observations.iter().flat_map(|observation| observation.2.clone()) {
            match item {
                Item::Lane(lane) => lanes.push(lane),
                Item::Cell(cell) => cells.push(cell),
            }
        }
        instance_of_lanes(self.world, Instance::Fresh, &mut lanes);
        instance_of_cells(self.world, Instance::Fresh, &mut cells);
        for item in observations.iter_mut().flat_map(|observation| &mut observation.2).rev() {
            let again = if matches!(item, Item::Lane(_)) {
                lanes.pop().map(Item::Lane)
            } else {
                cells.pop().map(Item::Cell)
            };
            *item = again.unwrap_or_else(|| item.clone());
        }
        add(&observations, [Fault::Poison, Fault::MoreUndef]);
        goals
    }
}
