//! How much freedom the source gets. A first attempt gives it little, which mostly is enough.

use crate::refine::kernel::{Mark, Placement, Plan, Question, most_spare_layouts};
use irlaw_smt::{Bits, Op};

/// Each local of the source lies where the target's of the same number does, if that may be as large.
pub fn narrowest(question: &Question) -> Plan {
    let (src, tgt) = (&question.encoding.src.memory.objects, &question.encoding.tgt.memory.objects);
    let addresses = src.locals.iter().filter_map(|own| {
        let twin = tgt.local(own.number)?;
        let may_fit = !twin.size.ult(&own.size).is_surely(true) && twin.align >= own.align;
        may_fit.then_some((own.number, twin.base))
    });
    let placement = Placement { addresses: addresses.collect(), spare_layouts: 0 };
    Plan { placement, guards_calls: false }
}

/// Each equation between addresses can spoil one layout, so there is a spare one for each.
pub fn widest(question: &Question) -> Plan {
    let encoding = question.encoding;
    let goals = encoding.goals.iter().map(|goal| goal.fails);
    let roots = Vec::from_iter(goals.chain(encoding.defined()).map(|it| it.bits()));
    let parts = question.parts_with(&roots, Mark::Address).into_iter();
    let equations =
        parts.filter(|it| it.op() == Some(Op::Eq) && question.has(*it, Mark::SourceChoice));
    let spare_layouts = (equations.count() as u32).max(2).min(most_spare_layouts(question));
    let placement = Placement { spare_layouts, ..narrowest(question).placement };
    Plan { placement, guards_calls: true }
}
