//! The summary of `--each-pass`: passes against verdicts.

use crate::check::finding::{Finding, Unjudged};
use crate::check::passes::EndOfSteps;
use irlaw_checker::refine::Verdict;
use irlaw_ir::{Name, printable};
use irlaw_report::count;
use std::collections::{BTreeMap, HashMap};

const COLUMNS: [&str; 7] =
    ["proved", "bounded", "refuted", "unknown", "unsupported", "interprocedural", "unpaired"];
const UNKNOWN: usize = 3;

/// A function counts in the first of these columns that any of its steps is in.
const WORST_FIRST: [usize; 7] = [2, 4, UNKNOWN, 5, 1, 6, 0];

type Row = [usize; COLUMNS.len()];

pub enum Entry {
    Step { pass: String, function: Name, column: usize },
    End(EndOfSteps),
}

impl Entry {
    pub fn of(finding: &Finding) -> Option<Entry> {
        let column = match (finding.unjudged, &finding.verdict) {
            (Some(Unjudged::Interprocedural), _) => 5,
            (Some(Unjudged::Unpaired), _) => 6,
            (_, Verdict::Proved(_)) => 0,
            (_, Verdict::Bounded(_)) => 1,
            (_, Verdict::Refuted(_)) => 2,
            (_, Verdict::Unknown(_)) => UNKNOWN,
            (_, Verdict::Unsupported { .. }) => 4,
        };
        let (pass, function) =
            (finding.job.unit.step()?.name.clone(), finding.job.names[0].clone());
        Some(Entry::Step { pass, function, column })
    }
}

#[derive(Default)]
pub struct Table {
    passes: BTreeMap<String, Row>,
    /// The steps of each function, in the run of opt that has not ended yet.
    open: HashMap<Name, Row>,
    functions: Row,
    unchanged: usize,
}

impl Table {
    pub fn add(&mut self, entry: Entry) {
        match entry {
            Entry::Step { pass, function, column } => {
                self.passes.entry(pass).or_default()[column] += 1;
                self.open.entry(function).or_default()[column] += 1;
            }
            Entry::End(EndOfSteps { functions, is_whole }) => {
                functions.into_iter().for_each(|name| _ = self.open.entry(name).or_default());
                for (_, mut steps) in self.open.drain() {
                    // The steps that never came could have changed any function.
                    steps[UNKNOWN] += usize::from(!is_whole);
                    match WORST_FIRST.into_iter().find(|column| steps[*column] > 0) {
                        Some(column) => self.functions[column] += 1,
                        None => self.unchanged += 1,
                    }
                }
            }
        }
    }

    pub fn text(&self) -> String {
        let sum = |row: &Row| row.iter().sum::<usize>();
        let mut rows =
            Vec::from_iter(self.passes.iter().map(|(pass, row)| (printable(pass), *row)));
        rows.sort_by_key(|(_, row)| std::cmp::Reverse(sum(row)));
        let all = std::array::from_fn(|column| rows.iter().map(|(_, row)| row[column]).sum());
        rows.extend([("all steps".to_owned(), all), ("functions".to_owned(), self.functions)]);
        let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        let line = |name: &str, cells: Vec<String>| {
            let titles = ["changed"].into_iter().chain(COLUMNS);
            let cells =
                cells.iter().zip(titles).map(|(cell, it)| format!("  {cell:>0$}", it.len()));
            format!("{name:width$}{}\n", String::from_iter(cells))
        };
        let mut text =
            line("pass", ["changed"].into_iter().chain(COLUMNS).map(Into::into).collect());
        for (name, row) in &rows {
            text += &line(name, [sum(row)].iter().chain(row).map(usize::to_string).collect());
        }
        text + &format!("{} unchanged", count(self.unchanged, "function"))
    }
}
