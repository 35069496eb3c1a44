//! Shrinks the input of a wrong rewrite. Each candidate goes through opt again, so the pair that is
//! left is still opt's own work. It must fail as the first did, lest it drift to another fault.

use super::{Optimizer, Request};
use crate::files::Input;
use crate::llvm;
use crate::opt::Invocation;
use crate::status::Status;
use irlaw_checker::modules::{Judge, pair_of, reduce};
use irlaw_checker::refine::{Cache, Pair, Verdict};
use irlaw_ir::{Error, Module};
use irlaw_report::verdict::reason;
use irlaw_spec::layout::Endian;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

/// What llvm-reduce may do. It is not to bring in poison or undef, or to change the target.
const DELTA_PASSES: &str = "simplify-conditionals-true,simplify-conditionals-false,\
    unreachable-basic-blocks,basic-blocks,simplify-cfg,instructions,operands-skip,\
    operands-to-args,arguments,attributes,metadata,instruction-flags,global-variables";

/// The flag with which llvm-reduce asks irlaw about a candidate.
const TRIAL: &str = "--fails-as=";

pub fn is_reduction_trial(words: &[OsString]) -> bool {
    words.get(2).is_some_and(|word| word.as_encoded_bytes().starts_with(TRIAL.as_bytes()))
}

/// A function that opt gets wrong.
pub struct Reduced {
    pub invocation: Invocation,
    name: String,
    modules: [Arc<Module>; 2],
    /// The reason and the triage, in one line.
    failure: String,
}

impl Reduced {
    pub fn pair(&self) -> Option<Pair<'_>> {
        pair_of(&self.modules[0], &self.name, &self.modules[1], &self.name)
    }
}

impl Optimizer<'_> {
    /// `None` if `invocation` does not get the function `name` of `text` wrong.
    pub(super) fn reduce(
        &self,
        judge: &mut Judge,
        invocation: &Invocation,
        text: &str,
        name: &str,
    ) -> Option<Reduced> {
        let mut best = self.failure(judge, invocation, text, name, self.deadline())?;
        let (start, time, failure) =
            (Instant::now(), self.args.reduce_timeout, best.failure.clone());
        let mut keeps = |text: &str, deadline| {
            let found = self.failure(judge, invocation, text, name, deadline);
            found.filter(|it| it.failure == failure).map(|found| best = found).is_some()
        };
        // Whole instructions go first, in this process. That leaves llvm-reduce far less to try.
        let half = start + time / 2;
        let text = reduce(text, name, |text| (Instant::now() < half).then(|| keeps(text, half)));
        if let Some(text) = self.llvm_reduce(invocation, &text, (name, &failure), start + time) {
            keeps(&text, self.deadline());
        }
        Some(best)
    }

    fn failure(
        &self,
        judge: &mut Judge,
        invocation: &Invocation,
        text: &str,
        name: &str,
        deadline: Instant,
    ) -> Option<Reduced> {
        let mut request = Request::new(Path::new(name), text.as_bytes().into(), invocation.clone());
        request.is_whole_file = false;
        let rewrite = self.opt.rewrite(&request.input, invocation, deadline).ok()?;
        let (before, after) = self.ends(&request, rewrite).ok()?;
        let pair = pair_of(&before.module, name, &after, name)?;
        let (endian, brief) = (Endian::of(&after), self.args.brief());
        let mut directions = brief.directions().iter().filter(|_| brief.unchanged(pair).is_none());
        let failure = directions.find_map(|direction| {
            let verdict = judge.refutation(pair, endian, *direction)?;
            let Verdict::Refuted(found) = &verdict else { return None };
            let triage = judge.triage(pair, (endian, *direction), found);
            let (fault, is_reverse) = (triage.fault.map(|it| it.name), direction.is_reverse());
            Some(format!("{}, {:?}, {fault:?}, {is_reverse}", reason(&verdict), triage.needs))
        })?;
        let (invocation, name) = (invocation.clone(), name.to_owned());
        Some(Reduced { invocation, name, modules: [before.module, after], failure })
    }

    fn llvm_reduce(
        &self,
        invocation: &Invocation,
        text: &str,
        (name, failure): (&str, &str),
        deadline: Instant,
    ) -> Option<String> {
        let mut trial =
            vec!["check".to_owned(), format!("{TRIAL}{failure}"), format!("--func={name}")];
        trial.push(format!("--opt={}", self.opt.path().display()));
        trial.push(format!("--passes={}", invocation.pipeline));
        trial.extend(invocation.flags.iter().map(|flag| format!("--opt-arg={flag}")));
        trial.extend(self.args.meaning().into_iter().chain(self.args.effort()));
        llvm::reduce(text, &trial, DELTA_PASSES, invocation.folder.as_deref(), deadline)
    }

    /// llvm-reduce's test: success if the one file still fails in this way.
    pub fn reduction_trial(&self, failure: &str) -> Result<Status, Error> {
        let (input, name) = (Input::read(&self.args.files[0])?, self.args.func.concat());
        let (brief, mut solver, cache) = (self.args.brief(), self.args.solver, Cache::default());
        let mut judge = Judge::new(&brief, &mut solver, &cache);
        let found =
            self.failure(&mut judge, &self.own, input.source.text(), &name, self.deadline());
        Ok(Status::finding_if(found.is_none_or(|found| found.failure != failure)))
    }
}
