//! irlaw against Alive2 on Alive2's own tests.

use super::page::{figure, table};
use super::ratios::{Duel, Ratios, TALLY_HEAD, tally};
use super::timing::{Ending, time};
use super::tools::{Tools, alive_answer};
use super::{Args, Measured};
use crate::{alive2, corpus};
use std::io;
use std::path::Path;

const LEAST_MEAN: f64 = 20.0;

pub fn compare(args: &Args, tools: &Tools, folder: &Path) -> io::Result<Measured> {
    let index = alive2::read_index(folder)?;
    let cases = alive2::cases(&index)?;
    let duels = args.each(&cases, |case| {
        let (expected, limit) = (case.expected == "proved", args.limit);
        let (mut irlaw, mut alive) = (tools.check(limit), tools.alive(limit)?);
        irlaw.arg("--json").args(case.arguments(folder)?);
        alive.args(case.files(folder)).args(case.flags.split_whitespace());
        Ok(Duel {
            case: case.file.to_owned(),
            irlaw: time(irlaw, json_verdict, expected, limit)?,
            peer: time(alive, alive_answer, expected, limit)?,
        })
    })?;
    let tallies = [
        tally("irlaw", &Vec::from_iter(duels.iter().map(|duel| duel.irlaw))),
        tally("Alive2", &Vec::from_iter(duels.iter().map(|duel| duel.peer))),
    ];
    let differ = duels.iter().filter(|duel| duel.irlaw.ending == Ending::Wrong);
    let wrong = differ.map(|it| it.case.clone()).filter(|it| !alive2::is_disputed(it)).collect();
    let both =
        Vec::from_iter(duels.into_iter().filter(|it| it.irlaw.is_right() && it.peer.is_right()));
    let count = both.len();
    let ratios = Ratios::of(both).ok_or_else(|| io::Error::other("both decide no case"))?;
    let (ours, theirs) = ratios.totals();
    let [mean, ours_text, theirs_text] = [ratios.mean(), ours, theirs].map(figure);
    let found =
        format!("Mean {mean} times on {count} cases; {ours_text} s against {theirs_text} s");
    let text = format!(
        "{} cases. The limit is {} s for both, and cases run {} at a time.\n\n{}\n{}",
        cases.len(),
        args.limit,
        args.jobs,
        table(TALLY_HEAD, tallies),
        ratios.worst("Alive2"),
    );
    let met = ratios.mean() >= LEAST_MEAN && ours < theirs;
    Ok(Measured { target: Some((found, met)), text, plot: None, wrong })
}

/// `bounded` counts as holding, since Alive2 too unrolls loops to a bound.
pub fn json_verdict(status: Option<i32>, output: &Path) -> Option<bool> {
    let lines = corpus::lines(&std::fs::read_to_string(output).ok()?).ok()?;
    match (status?, alive2::weightiest(lines)?.verdict.as_str()) {
        (0 | 3, "proved" | "bounded") => Some(true),
        (1, "refuted") => Some(false),
        _ => None,
    }
}
