//! Compares each row of the targets' intrinsics with its instruction, which llc compiles, and this
//! processor or qemu-user runs.

mod case;
mod inputs;
mod instruction;
mod machines;
mod model;
mod record;
#[cfg(test)]
mod tests;

use case::{Case, Values};
use irlaw_spec::targets::{Intrinsic, Target};
use model::{Model, hex};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::io;

/// So many cases go into one binary.
const BATCH: usize = 24;

#[derive(clap::Args)]
pub struct Args {
    /// Take only the intrinsics whose names contain one of these
    names: Vec<String>,
    /// How many inputs each form gets on each machine
    #[arg(long, default_value = "1024", value_parser = clap::value_parser!(u16).range(1..=4096))]
    inputs: u16,
    /// Write the answers that the tests without LLVM use
    #[arg(long, conflicts_with_all = ["names", "inputs"])]
    record: bool,
}

pub fn run(args: &Args) -> io::Result<()> {
    let is_wanted = |it: &Intrinsic| {
        args.names.is_empty() || args.names.iter().any(|part| it.name.contains(part))
    };
    let (cases, absent): (Vec<_>, _) =
        cases(is_wanted).into_iter().partition(|it| it.machine.is_available());
    if cases.is_empty() || args.record && !absent.is_empty() {
        return Err(io::Error::other(format!(
            "{} cases can run here, and {} cannot",
            cases.len(),
            absent.len()
        )));
    }
    let digests = compare(&cases, args.inputs.into())?;
    println!("| Machine | Intrinsics | Forms | Result |\n|---|---|---|---|");
    print_counts(&cases, &format!("agree on {} inputs each", args.inputs));
    print_counts(&absent, "not run: this processor lacks them");
    if args.record {
        std::fs::write(
            record::path(),
            record::HEADER.to_owned() + &record::lines(cases.iter().zip(digests)).concat(),
        )?;
    }
    Ok(())
}

/// In the order of their machines.
fn cases(is_wanted: impl Fn(&Intrinsic) -> bool) -> Vec<Case> {
    let mut cases = Vec::new();
    for intrinsic in Target::ALL.into_iter().flat_map(Target::intrinsics).filter(|it| is_wanted(it))
    {
        for machine in machines::of(intrinsic) {
            cases.extend(intrinsic.forms().iter().map(|form| Case::new(intrinsic, form, machine)));
        }
    }
    cases.sort_by_key(|it| it.machine.name);
    cases
}

fn print_counts(cases: &[Case], result: &str) {
    let mut counts = BTreeMap::<_, (BTreeSet<_>, usize)>::new();
    for case in cases {
        let (names, forms) = counts.entry(case.machine.name).or_default();
        names.insert(&case.intrinsic.name);
        *forms += 1;
    }
    counts.iter().for_each(|(machine, (names, forms))| {
        println!("| {machine} | {} | {forms} | {result} |", names.len())
    });
}

/// The digest of each case's answers. It is an error if the interpreter differs on any.
fn compare(cases: &[Case], inputs: usize) -> io::Result<Vec<Vec<u8>>> {
    // LLVM upgrades an old form by its declaration, of which a module has one for each name.
    let go_together = |a: &Case, b: &Case| {
        a.machine.name == b.machine.name
            && (a.intrinsic.is_overloaded() || a.intrinsic.name != b.intrinsic.name)
    };
    let batches = cases.chunk_by(go_together).flat_map(|it| it.chunks(BATCH));
    let results =
        Vec::from_iter(batches).into_par_iter().with_max_len(1).map(|it| compare_batch(it, inputs));
    let results = results.collect::<io::Result<Vec<_>>>()?.concat();
    let faults = cases
        .iter()
        .zip(&results)
        .filter_map(|(case, it)| Some(format!("{case}: {}", it.as_ref().err()?)));
    match Vec::from_iter(faults) {
        faults if faults.is_empty() => Ok(results.into_iter().flatten().collect()),
        faults => {
            Err(io::Error::other(format!("{} cases differ:\n{}", faults.len(), faults.join("\n"))))
        }
    }
}

/// If the binary fails, it halves the cases until it has the culprits.
fn compare_batch(cases: &[Case], inputs: usize) -> io::Result<Vec<Result<Vec<u8>, String>>> {
    Ok(match (instruction::answers(cases, inputs)?, cases.split_at(cases.len() / 2)) {
        (Ok(answers), _) => {
            cases.iter().zip(answers).map(|(case, answers)| judge(case, case, &answers)).collect()
        }
        (Err(complaint), ([], _)) => vec![Err(complaint.lines().next().unwrap_or_default().into())],
        (Err(_), (first, second)) => {
            [compare_batch(first, inputs)?, compare_batch(second, inputs)?].concat()
        }
    })
}

fn models(case: &Case) -> Result<Vec<Model<'_>>, String> {
    case.variants.iter().map(|constants| Model::new(case, constants)).collect()
}

/// Holds the row of `modelled` against what the instruction of `case` gave.
fn judge(modelled: &Case, case: &Case, answers: &[Values]) -> Result<Vec<u8>, String> {
    let models = models(modelled)?;
    let variants = models.iter().zip(&case.variants).cycle();
    let judged =
        case.inputs().zip(answers).zip(variants).map(|((input, found), (model, constants))| {
            model.judge(&input, &found.concat()).map_err(|cause| {
                let shown =
                    input.iter().map(|lanes| Vec::from_iter(lanes.iter().map(hex)).join(" "));
                format!("{cause}, for {:?} and the constants {constants:?}", Vec::from_iter(shown))
            })
        });
    Ok(record::digest(&judged.collect::<Result<Vec<_>, _>>()?))
}
