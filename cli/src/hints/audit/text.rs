//! An audit for people to read. Loops with no hints are only counted.

use super::{Report, has_hints};
use crate::output::{self, BAD, GOOD, STRONG, UNSURE, paint};
use anstyle::Style;
use irlaw_checker::hints::{Birth, Fate, Heir, HintAudit, LoopAudit, Scene, value_name};
use irlaw_ir::printable;
use irlaw_report::count;
use irlaw_spec::hints::{Mode, Transformation, Value};
use std::collections::BTreeMap;

/// How many of the loops that an unmatched one may come from are named.
const CANDIDATES_NAMED: usize = 4;

#[derive(Default)]
pub struct Tally {
    files: usize,
    loops: usize,
    unmatched: usize,
    fates: BTreeMap<Fate, usize>,
    missed: usize,
    overridden: usize,
}

impl Tally {
    pub fn print(&mut self, report: &Report, is_quiet: bool) {
        self.files += 1;
        for found in &report.loops {
            let is_original = found.birth == Birth::Original;
            self.loops += usize::from(is_original);
            self.unmatched += usize::from(is_original && !found.is_matched);
            found.hints.iter().for_each(|it| *self.fates.entry(it.fate).or_default() += 1);
            self.missed += found.heirs.iter().map(|it| it.missed.len()).sum::<usize>();
            self.overridden += found.overridden.len();
            if has_hints(found) && !is_quiet || !found.is_matched || found.faults().next().is_some()
            {
                output::line(of_loop(report, found) + "\n");
            }
        }
    }

    pub fn finish(&self) {
        let fates = Fate::ALL
            .iter()
            .filter_map(|it| Some(format!("{} {}", self.fates.get(it)?, it.name())));
        let mut parts = vec![count(self.loops, "loop")];
        parts.extend((self.unmatched > 0).then(|| format!("{} of them unmatched", self.unmatched)));
        let hints = match self.fates.values().sum() {
            0 => "no hints".to_owned(),
            total => format!("{}: {}", count(total, "hint"), Vec::from_iter(fates).join(", ")),
        };
        let mut parts = vec![parts.join(", "), hints];
        parts.extend(
            (self.missed > 0)
                .then(|| format!("{} not done", count(self.missed, "forced transformation"))),
        );
        parts.extend(
            (self.overridden > 0)
                .then(|| format!("{} done", count(self.overridden, "suppressed transformation"))),
        );
        if self.files > 0 {
            output::line(parts.join("; "));
        }
    }
}

fn row(style: Style, label: &str, text: &str) -> String {
    format!("  {} {}", paint(style, format!("{label:<10}")), printable(text))
}

fn of_loop(report: &Report, found: &LoopAudit) -> String {
    let line = found.place.source_line.map(|it| format!(" (source line {it})")).unwrap_or_default();
    let mut rows =
        vec![paint(STRONG, printable(&format!("{}: {}{line}", report.file, found.place)))];
    rows.extend(match &found.birth {
        Birth::Original if found.is_matched || !found.hints.is_empty() => None,
        Birth::Original => {
            Some(row(UNSURE, "unmatched", "it cannot be told which later loops come from this one"))
        }
        Birth::New => Some(row(STRONG, "new", "this loop comes from no earlier one")),
        Birth::Unmatched(candidates) => {
            let named =
                Vec::from_iter(candidates.iter().take(CANDIDATES_NAMED).map(ToString::to_string));
            let more = if candidates.len() > named.len() { " or others" } else { "" };
            Some(row(
                UNSURE,
                "unmatched",
                &format!("this later loop may come from {}{more}", named.join(" or ")),
            ))
        }
    });
    rows.extend(found.hints.iter().map(|hint| of_hint(found, hint)));
    for (what, scene) in &found.overridden {
        rows.push(row(
            BAD,
            "overridden",
            &format!("{} was ruled out, and is done{}", what.name(), by(scene)),
        ));
    }
    for heir in found.heirs.iter().filter(|_| found.birth == Birth::Original) {
        rows.push(row(Style::new(), "becomes", &of_heir(found, heir)));
        let missed = |what: &Transformation| {
            format!("{} is forced, and was not done to {}", what.name(), heir.place)
        };
        rows.extend(heir.missed.iter().map(|it| row(UNSURE, "missed", &missed(it))));
    }
    rows.extend(report.reproducer_of(found).map(|it| row(Style::new(), "reproducer", &it)));
    rows.join("\n")
}

fn by(scene: &Scene) -> String {
    scene.pass.as_ref().map(|pass| format!(" by {pass}")).unwrap_or_default()
}

fn of_hint(found: &LoopAudit, hint: &HintAudit) -> String {
    let (by, place) =
        hint.scene.as_ref().map_or((String::new(), &found.place), |it| (by(it), &it.place));
    let (style, more) = match (hint.fate, &hint.from) {
        (Fate::Kept, _) => (GOOD, String::new()),
        (Fate::Consumed, _) => (GOOD, by),
        (Fate::Gone, _) => (GOOD, format!(" with its loop{by}")),
        (Fate::Unmatched, _) => {
            (UNSURE, ": it cannot be told which later loops are owed it".to_owned())
        }
        (Fate::Leaked, from) => {
            (BAD, format!("{by}, from {} to {place}", from.as_ref().unwrap_or(&found.place)))
        }
        (Fate::Dropped, _) if hint.is_original => (BAD, format!("{by}: {place} lacks it")),
        (Fate::Dropped, _) => (BAD, format!("{by}: {place} is owed it")),
    };
    row(style, hint.fate.name(), &format!("`{}`{more}", hint.hint))
}

/// The loop, what it was made as, and each mode that is set before or after.
fn of_heir(found: &LoopAudit, heir: &Heir) -> String {
    let roles = Vec::from_iter(heir.products.iter().map(ToString::to_string)).join(", then ");
    let unset = Value::Mode(Mode::Unspecified);
    let modes = Transformation::ALL.iter().zip(found.modes.iter().zip(&heir.modes));
    let modes = modes.filter(|it| it.1 != (&unset, &unset)).map(|(what, (old, new))| {
        format!("{} {} -> {}", what.name(), value_name(*old), value_name(*new))
    });
    let modes = Vec::from_iter(modes).join(", ");
    let roles = if roles.is_empty() { roles } else { format!(" as {roles}") };
    format!("{}{roles}{}{modes}", heir.place, if modes.is_empty() { "" } else { ": " })
}
