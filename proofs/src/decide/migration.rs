//! Laws about migrations of loop hints, which `irlaw hints prove` also decides.

use super::{Case, Decision};
use crate::law::{self, Verdict};
use irlaw_checker::hints::{self, Migration, brief, symbolic_list};
use irlaw_smt::solver::{Query, smtlib};
use irlaw_smt::{Mode, scope};
use irlaw_spec::hints::Dialect;

/// How many hints a list has in the formula for other solvers, unless a counterexample needs more.
const SMALL_LENGTH: usize = 2;

pub(super) fn decide(case: &mut Case, written: &law::Migration) -> Decision {
    let (to, deadline) = (case.config.dialect()?, case.oracle.deadline);
    let from = match written.from.as_str() {
        "previous" => Dialect::ALL.into_iter().rfind(|it| *it < to).ok_or("no dialect is older")?,
        name => name.parse()?,
    };
    let migration = Migration::built_in(from, to).into_iter().find(|it| it.name == written.name);
    let migration =
        migration.ok_or_else(|| format!("no `{}` goes from {from} to {to}", written.name))?;
    let (decision, length, is_sat) = match scope(Mode::Simplify, || {
        migration.prove(written.lists, &mut case.oracle, deadline)
    }) {
        hints::Preservation::Proved => ((Verdict::Proved, String::new()), SMALL_LENGTH, false),
        hints::Preservation::Unknown(stop) => return Ok((Verdict::Unknown, stop.to_string())),
        hints::Preservation::Refuted(found) => {
            let changes = found.changes.iter().map(ToString::to_string);
            let lines = Vec::from_iter(found.before.iter().map(brief).chain(changes));
            let length = found.before.len().max(SMALL_LENGTH);
            ((Verdict::Refuted, lines.join("\n")), length, !found.in_followup)
        }
    };
    if case.oracle.keeps_files() {
        let script = scope(Mode::Fold, || {
            let (list, well_formed) = symbolic_list(length);
            let assertions = [well_formed.bits(), migration.breaks(written.lists, &list).bits()];
            let field = |id: u32| ["name", "form", "top_bit", "value"][id as usize % 4];
            smtlib(Query::new(&assertions), "", &|it| format!("hint[{}].{}", it.0 / 4, field(it.0)))
        });
        case.export(
            "small",
            is_sat,
            &format!("Can it fail on a loop with up to {length} hints?"),
            &script,
        );
    }
    Ok(decision)
}
