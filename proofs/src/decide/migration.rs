//! Laws about migrations of loop hints, which `irlaw hints prove` also decides.

use super::{Case, Decision};
use crate::law::{self, Verdict};
use irlaw_checker::hints::{self, Migration, brief, symbolic_list};
use irlaw_smt::solver::{Query, smtlib};
use irlaw_smt::{Mode, scope};
use irlaw_spec::hints::Dialect;

/// How many hints a list has in the formula for other solvers, unless a counterexample needs more.
const SMALL_LENGTH: usize = 2;

/// The migration that a law means where the dialect afterwards is `to`.
pub(crate) fn find(written: &law::Migration, to: Dialect) -> Result<Migration, String> {
    let from = match written.from.as_str() {
        "previous" => Dialect::ALL.into_iter().rfind(|it| *it < to).ok_or("no dialect is older")?,
        name => name.parse()?,
    };
    let migration = Migration::built_in(from, to).into_iter().find(|it| it.name == written.name);
    migration.ok_or_else(|| format!("no `{}` goes from {from} to {to}", written.name))
}

pub(super) fn decide(case: &mut Case, written: &law::Migration) -> Result<Decision, String> {
    let (migration, deadline) = (find(written, case.config.dialect()?)?, case.oracle.deadline);
    let mode = if case.is_raw() { Mode::Raw } else { Mode::Simplify };
    let (decision, length, is_sat) = match scope(mode, || {
        migration.prove(written.lists, &mut case.oracle, deadline)
    }) {
        hints::Preservation::Proved => (Decision::new(Verdict::Proved, ""), SMALL_LENGTH, false),
        hints::Preservation::Unknown(stop) => return Ok(Decision::new(Verdict::Unknown, stop)),
        hints::Preservation::Refuted(found) => {
            let changes = found.changes.iter().map(ToString::to_string);
            let lines = Vec::from_iter(found.before.iter().map(brief).chain(changes));
            let length = found.before.len().max(SMALL_LENGTH);
            (Decision::new(Verdict::Refuted, lines.join("\n")), length, !found.in_followup)
        }
    };
    if case.exports() {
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
