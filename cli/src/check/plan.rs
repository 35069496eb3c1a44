//! The work on each unit, in the order of the report.

use super::artifacts::Labels;
use super::load::{File, Loaded, Unit};
use super::passes::EndOfSteps;
use super::sweep::Family;
use super::{Args, pairing};
use crate::opt::PassRun;
use irlaw_checker::modules::{NamedPair, Pairing, answers_to, global, is_emptied};
use irlaw_checker::refine::{Pair, Side, is_rewritten};
use irlaw_ir::{Error, Function, Name};
use irlaw_report::count;
use irlaw_spec::layout::Endian;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

/// How many functions with no partner are named.
const STRAYS_NAMED: usize = 5;

pub enum Task {
    Check(Job),
    /// With its pairs, as they are in its smallest shape.
    Sweep(Box<Family>, Vec<Job>),
    /// A note or a warning.
    Remark(&'static str, String),
    PassedOver(String),
    /// The functions of a file that have no partner, and a note that names some.
    Strays {
        file: String,
        functions: Vec<Name>,
        note: String,
    },
    EndOfSteps(EndOfSteps),
    Fail(Error),
}

pub struct Job {
    pub unit: Arc<Unit>,
    /// Of the source and the target. Either may be an alias.
    pub names: [Name; 2],
    /// The side that has the function, if a step removes or adds it. It is then its own pair.
    pub only_in: Option<Side>,
    /// What the names of this pair's files begin with.
    pub label: String,
}

impl Job {
    pub fn pair(&self) -> Pair<'_> {
        let [src, tgt] =
            [Side::Src, Side::Tgt].map(|it| self.unit.module(self.only_in.unwrap_or(it)));
        NamedPair::new(src, &self.names[0], tgt, &self.names[1]).expect("it was planned").pair
    }

    /// Whether the pair is one function, before and after.
    pub fn is_by_name(&self) -> bool {
        self.unit.after.is_some() && self.names[0] == self.names[1]
    }

    /// Each name that is an alias, and the function that it stands for.
    pub fn aliases(&self) -> impl Iterator<Item = (&Name, &Name)> {
        let Pair { src, tgt } = self.pair();
        self.names.iter().zip([&src.function.name, &tgt.function.name]).filter(|it| it.0 != it.1)
    }
}

pub struct Planner<'a> {
    args: &'a Args,
    labels: Labels,
    /// The names of `--func` that no pair has had so far.
    unmatched: Vec<&'a String>,
    /// The functions that count as removed, though a step has only emptied them so far.
    emptied: HashSet<Name>,
}

impl<'a> Planner<'a> {
    pub fn new(args: &'a Args) -> Self {
        let (labels, emptied) = Default::default();
        Planner { args, labels, unmatched: args.func.iter().collect(), emptied }
    }

    pub fn tasks(&mut self, loaded: Loaded) -> Vec<Task> {
        match loaded {
            Loaded::Unit(unit) => {
                self.of_unit(&unit).unwrap_or_else(|error| vec![Task::Fail(error)])
            }
            Loaded::Family(family) => {
                self.of_family(family).unwrap_or_else(|error| vec![Task::Fail(error)])
            }
            Loaded::Remark(kind, text) => vec![Task::Remark(kind, text)],
            Loaded::PassedOver(note) => vec![Task::PassedOver(note)],
            Loaded::Fail(error) => vec![Task::Fail(error)],
            Loaded::EndOfSteps(path, mut end) => {
                self.emptied.clear();
                end.functions.retain(|name| self.is_chosen(&path, &[name]));
                vec![Task::EndOfSteps(end)]
            }
        }
    }

    /// An error for each `--func` that matched nothing.
    pub fn finish(self) -> impl Iterator<Item = Error> {
        let error = |name| Error::in_file("--func", format!("no pair has a function `{name}`"));
        self.unmatched.into_iter().map(error)
    }

    fn of_unit(&mut self, unit: &Arc<Unit>) -> Result<Vec<Task>, Error> {
        let mut pairing = pairing::pair_up(self.args, unit)?;
        pairing.pairs.retain(|pair| self.is_chosen(&unit.path, &pair.names));
        for (_, strays) in &mut pairing.strays {
            strays.retain(|function| self.is_chosen(&unit.path, &[&function.name]));
        }
        if let Some(step) = unit.step() {
            return Ok(self.of_step(unit, step, pairing));
        }
        let mut tasks = remarks(unit);
        tasks.extend(pairing.pairs.iter().map(|pair| self.job(unit, pair.names, None)));
        let strays = pairing.strays.iter().filter(|(_, strays)| !strays.is_empty());
        tasks.extend(strays.map(|(module, strays)| Task::Strays {
            file: unit.name.clone(),
            functions: strays.iter().map(|function| function.name.clone()).collect(),
            note: stray_note(module, strays),
        }));
        Ok(tasks)
    }

    fn of_family(&mut self, family: Box<Family>) -> Result<Vec<Task>, Error> {
        let (mut jobs, mut others) = (Vec::new(), Vec::new());
        for task in self.of_unit(&family.first()?)? {
            match task {
                Task::Check(job) => jobs.push(job),
                other => others.push(other),
            }
        }
        Ok((!jobs.is_empty())
            .then(|| Task::Sweep(family, jobs))
            .into_iter()
            .chain(others)
            .collect())
    }

    /// A job for each function that the step rewrites, removes or adds.
    fn of_step(&mut self, unit: &Arc<Unit>, step: &PassRun, pairing: Pairing) -> Vec<Task> {
        let mut tasks = Vec::new();
        for NamedPair { names, pair } in pairing.pairs {
            if step.is_interprocedural && is_emptied(pair) {
                self.emptied.insert(names[0].clone());
                tasks.push(self.job(unit, names, Some(Side::Src)));
            } else if pair.src.function.name != pair.tgt.function.name || is_rewritten(pair) {
                tasks.push(self.job(unit, names, None));
            }
        }
        for ((_, mut strays), side) in pairing.strays.into_iter().zip([Side::Src, Side::Tgt]) {
            strays.retain(|function| !self.emptied.remove(&function.name));
            tasks.extend(strays.iter().map(|it| self.job(unit, [&it.name; 2], Some(side))));
        }
        tasks
    }

    fn job(&mut self, unit: &Arc<Unit>, names: [&Name; 2], only_in: Option<Side>) -> Task {
        let only = self.args.runs_opt().then(|| Endian::of(&unit.before.module));
        let step = unit.step().map(|step| format!("{}-{}", step.number, step.name));
        let label = self.labels.claim(&unit.path, names[0], step.as_deref(), only);
        Task::Check(Job { unit: unit.clone(), names: names.map(Name::clone), only_in, label })
    }

    /// It also strikes the names off those of `--func` that are yet to be met.
    fn is_chosen(&mut self, file: &Path, names: &[&Name]) -> bool {
        let is_named = |given: &String| names.iter().any(|name| answers_to(name, given));
        self.unmatched.retain(|given| !is_named(given));
        (self.args.func.is_empty() || self.args.func.iter().any(is_named))
            && self.args.shard.is_none_or(|shard| shard.holds(file, names[0]))
    }
}

/// What there is to say about the targets of two modules.
fn remarks(unit: &Unit) -> Vec<Task> {
    let Some(File { module: after, .. }) = &unit.after else { return Vec::new() };
    let before = &unit.before.module;
    let (here, there) = (after.source.name(), before.source.name());
    let note = || format!("{here} names no data layout, so it takes that of {there}");
    let warning = || {
        let (first, second) = (&before.triple, &after.triple);
        format!("the target triples differ: `{first}` in {there}, and `{second}` in {here}")
    };
    let note = unit.shares_layout.then(|| Task::Remark("note", note()));
    let warning = before.is_for_another_target(after).then(|| Task::Remark("warning", warning()));
    note.into_iter().chain(warning).collect()
}

fn stray_note(module: &str, strays: &[&Function]) -> String {
    let mut names = Vec::from_iter(strays.iter().take(STRAYS_NAMED).map(|it| global(&it.name)));
    names.extend((strays.len() > STRAYS_NAMED).then(|| "...".to_owned()));
    let functions = count(strays.len(), "function");
    format!("not checked, for want of a partner: {functions} of {module}: {}", names.join(", "))
}
