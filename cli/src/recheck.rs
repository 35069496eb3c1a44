//! `irlaw recheck`.

use crate::output::{self, BAD, GOOD, UNSURE, paint};
use crate::status::Status;
use irlaw_ir::{Error, printable};
use irlaw_proofs::{Recheck, Standing, Support, Verdict, recheck};
use irlaw_report::count;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "\
The exit status is 0 if the folder is accepted, and 1 if it is rejected. It is 3 if the folder is
only partly checked: it holds an `unknown`, a pair has no proof but a solver's word, or another release
wrote it and this one cannot confirm its verdicts.
It is 2 if the folder has no manifest that this release can read.

Example:
  irlaw check fold.ll --certificate evidence && irlaw recheck evidence")]
pub struct Args {
    /// A folder from `irlaw prove --out` or `irlaw check --certificate`
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Status, Error> {
    let found = recheck(&args.folder)?;
    let (status, style, word) = match found.standing {
        Standing::Rejected => (Status::Finding, BAD, "rejected"),
        _ if found.is_accepted() => (Status::Success, GOOD, "accepted"),
        _ => (Status::Undecided, UNSURE, "partly checked"),
    };
    if args.json {
        output::json(&to_json(&found, word));
        return Ok(status);
    }
    output::line(format!("{}{}", paint(style, word), summary(&found)));
    let lines = found.faults.iter().map(|fault| printable(fault)).chain(grounds(&found));
    lines.for_each(|line| output::line(format!("  {line}")));
    for (index, (name, support)) in found.laws.iter().chain(&found.pairs).enumerate() {
        let gap = if index == 0 { "\n" } else { "" };
        output::line(format!("{gap}{} is {support}", printable(name)));
    }
    Ok(status)
}

fn summary(found: &Recheck) -> String {
    let mut proofs = count(found.proofs, "LRAT proof") + " checked";
    if found.trivial > 0 {
        proofs += &format!(" ({} not counted)", count(found.trivial, "trivial CNF"));
    }
    let is_cut = found.laws.iter().any(|law| law.1.sizes.is_some());
    let sizes = if is_cut { ", at the sizes named below" } else { "" };
    let (tally, release) = (tally(found) + sizes, printable(&found.release));
    match found.standing {
        Standing::Rejected => String::new(),
        Standing::Tied => format!(": {tally}; {proofs}, and all evidence tied to the inputs"),
        Standing::Renewed => format!(
            ": {tally}; {proofs}.\nirlaw {release} wrote this folder with other formulas, so each \
             verdict was proved anew from the inputs."
        ),
        Standing::Untied => format!(
            ": {proofs} against the stored CNF, but this release could not tie that CNF to the \
             inputs.\nThe folder says that irlaw {release} wrote it. Its verdicts are not confirmed: \
             recheck it with that release."
        ),
    }
}

/// How many laws and pairs rest on each ground.
fn grounds(found: &Recheck) -> impl Iterator<Item = String> {
    let mut counts = BTreeMap::<_, [usize; 2]>::new();
    for (kind, results) in [&found.laws, &found.pairs].into_iter().enumerate() {
        for same in results.chunk_by(|a, b| (&a.0, a.1.ground) == (&b.0, b.1.ground)) {
            counts.entry(same[0].1.ground).or_default()[kind] += 1;
        }
    }
    counts.into_iter().map(|(ground, [laws, pairs])| {
        let (number, noun) = if laws > 0 { (laws, "law") } else { (pairs, "pair") };
        let verb = if number == 1 { "rests" } else { "rest" };
        format!("{} {verb} on {}", count(number, noun), ground.words())
    })
}

fn to_json(found: &Recheck, standing: &str) -> Value {
    let result = |(name, Support { configurations, verdict, ground, sizes }): &(
        String,
        Support,
    )| {
        json!({"name": name, "verdict": verdict, "rests_on": ground, "configurations": configurations, "sizes": sizes})
    };
    json!({
        "standing": standing,
        "release": found.release,
        "proved_anew": found.standing == Standing::Renewed,
        "proofs": found.proofs,
        "trivial_cnfs": found.trivial,
        "faults": found.faults,
        "laws": Vec::from_iter(found.laws.iter().map(result)),
        "pairs": Vec::from_iter(found.pairs.iter().map(result)),
    })
}

/// "3 proved, 1 refuted".
fn tally(found: &Recheck) -> String {
    let verdicts = [Verdict::Proved, Verdict::Bounded, Verdict::Refuted, Verdict::Unknown];
    let counts =
        verdicts.map(|it| (found.verdicts.iter().filter(|one| **one == it).count(), it.name()));
    Vec::from_iter(counts.iter().filter(|it| it.0 > 0).map(|(n, name)| format!("{n} {name}")))
        .join(", ")
}
