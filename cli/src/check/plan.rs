//! The work of a batch, in the order of the report.

use super::artifacts::Labels;
use super::load::{Batch, File, Unit};
use super::{Args, pairing};
use crate::output::count;
use crate::policy::endian_of;
use irlaw_checker::modules::{answers_to, global};
use irlaw_checker::refine::Pair;
use irlaw_ir::{Error, Function};

/// How many functions with no partner are named.
const STRAYS_NAMED: usize = 5;

pub enum Task<'a> {
    Check(Job<'a>),
    Note(String),
    Warning(String),
    Fail(Error),
}

pub struct Job<'a> {
    pub unit: &'a Unit,
    pub pair: Pair<'a>,
    /// What the names of this pair's files begin with.
    pub label: String,
}

impl Job<'_> {
    /// Whether the pair is one function, before and after.
    pub fn is_by_name(&self) -> bool {
        self.unit.after.is_some() && self.pair.src.function.name == self.pair.tgt.function.name
    }
}

pub struct Planner<'a> {
    args: &'a Args,
    labels: Labels,
    /// The names of `--func` that no pair has had so far.
    unmatched: Vec<&'a String>,
}

impl<'a> Planner<'a> {
    pub fn new(args: &'a Args) -> Self {
        Planner { args, labels: Labels::default(), unmatched: args.func.iter().collect() }
    }

    pub fn tasks<'b>(&mut self, batch: &'b Batch) -> Vec<Task<'b>> {
        let mut tasks = Vec::new();
        for unit in batch {
            let added = unit.as_ref().map_err(Error::clone).and_then(|it| self.add(it, &mut tasks));
            tasks.extend(added.err().map(Task::Fail));
        }
        tasks
    }

    /// An error for each `--func` that matched nothing.
    pub fn finish(self) -> impl Iterator<Item = Error> {
        let error = |name| Error::in_file("--func", format!("no pair has a function `{name}`"));
        self.unmatched.into_iter().map(error)
    }

    fn add<'b>(&mut self, unit: &'b Unit, tasks: &mut Vec<Task<'b>>) -> Result<(), Error> {
        let pairing = pairing::pair_up(self.args, unit)?;
        tasks.extend(remarks(unit));
        for pair in pairing.pairs {
            let sides = [pair.src.function, pair.tgt.function];
            self.unmatched.retain(|name| !sides.iter().any(|side| answers_to(side, name)));
            if self.is_chosen(unit, &sides) {
                let only = self.args.passes.is_some().then(|| endian_of(pair.src.module));
                let label = self.labels.claim(&unit.path, &sides[0].name, only);
                tasks.push(Task::Check(Job { unit, pair, label }));
            }
        }
        for (module, mut strays) in pairing.strays {
            strays.retain(|function| self.is_chosen(unit, &[function]));
            tasks.extend((!strays.is_empty()).then(|| Task::Note(stray_note(module, &strays))));
        }
        Ok(())
    }

    fn is_chosen(&self, unit: &Unit, sides: &[&Function]) -> bool {
        let is_named = |name: &String| sides.iter().any(|side| answers_to(side, name));
        (self.args.func.is_empty() || self.args.func.iter().any(is_named))
            && self.args.shard.is_none_or(|shard| shard.holds(&unit.path, &sides[0].name))
    }
}

/// What there is to say about the targets of two modules.
fn remarks(unit: &Unit) -> Vec<Task<'_>> {
    let Some(File { module: after, .. }) = &unit.after else { return Vec::new() };
    let before = &unit.before.module;
    let (here, there) = (after.source.name(), before.source.name());
    let note = || format!("{here} names no data layout, so it takes that of {there}");
    let warning = || {
        let (first, second) = (&before.triple, &after.triple);
        format!("the target triples differ: `{first}` in {there}, and `{second}` in {here}")
    };
    let note = unit.shares_layout.then(note).map(Task::Note);
    note.into_iter()
        .chain(before.is_for_another_target(after).then(warning).map(Task::Warning))
        .collect()
}

fn stray_note(module: &str, strays: &[&Function]) -> String {
    let mut names = Vec::from_iter(strays.iter().take(STRAYS_NAMED).map(|it| global(&it.name)));
    names.extend((strays.len() > STRAYS_NAMED).then(|| "...".to_owned()));
    let functions = count(strays.len(), "function");
    format!("not checked, for want of a partner: {functions} of {module}: {}", names.join(", "))
}
