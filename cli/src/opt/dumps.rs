//! The module after each pass of a pipeline, from one run of opt.
//!
//! opt writes each dump to a file, which is read and removed as soon as it is whole. To dump a large
//! module after every pass would take hours, so a run that writes none first finds the passes that
//! change anything. That only chooses where to look: the dumps and opt's final output form one
//! chain, and a change that the first run missed shows in the next link.

use super::log::{Event, Log};
use super::program::{dump_flags, without_banner};
use super::{Invocation, Opt, pipeline};
use irlaw_ir::Error;
use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// A module up to this size is dumped after every pass.
const SMALL_BYTES: usize = 32 << 10;

const OUTPUT: &str = "(output)";

/// How many numbers go in one flag, which the system limits in length.
const NUMBERS_IN_A_FLAG: usize = 4096;

/// The oldest opt that is known to dump its steps as they are read here.
const STEPWISE_VERSION: u32 = 22;

impl Opt {
    /// Fails in the name of `flag` if this opt is too old for [`Dumps`].
    pub fn require_steps(&self, flag: &str) -> Result<(), Error> {
        if self.major_version().is_none_or(|version| version >= STEPWISE_VERSION) {
            return Ok(());
        }
        let cause =
            format!("this needs opt {STEPWISE_VERSION} or later, and {} is older", self.name);
        Err(Error::in_file(flag, cause))
    }
}

/// One run of one pass.
#[derive(Clone)]
pub struct PassRun {
    /// As in a pipeline, or else the name of its class.
    pub name: String,
    /// Counted from 1, as by `-print-pass-numbers`.
    pub number: u32,
    /// Whether it ran on the module or on a part of the call graph.
    pub is_interprocedural: bool,
}

impl PassRun {
    /// Whether it stands for all that opt did after its last dump.
    pub fn is_output(&self) -> bool {
        self.name == OUTPUT
    }
}

pub struct Dump {
    pub pass: PassRun,
    pub module: Vec<u8>,
}

pub struct Dumps<'a> {
    log: Option<Log<'a>>,
    folder: tempfile::TempDir,
    /// How long opt may take to give the next dump.
    patience: Duration,
    /// The class and the name of each pass that has begun, by its number.
    passes: BTreeMap<u32, (String, String)>,
    /// The files that are whole, in order, each with the number of its pass.
    ready: VecDeque<(u32, PathBuf)>,
    /// What opt printed at its end, or why it failed.
    ending: Option<Result<Vec<u8>, String>>,
}

impl<'a> Dumps<'a> {
    /// A pass whose class begins with one of `watched` is dumped even if it seems to change nothing.
    pub fn start(
        opt: &'a Opt,
        input: &[u8],
        invocation: &Invocation,
        patience: Duration,
        watched: &[&str],
    ) -> Result<Self, String> {
        let folder = Opt::folder_for_dumps()?;
        let mut flags = Vec::from(dump_flags(folder.path()));
        flags.push(pipeline::naming_flag());
        if input.len() <= SMALL_BYTES {
            flags.push("-print-after-all".into());
        } else {
            let numbers = changing_passes(opt, input, invocation, patience, watched)?;
            let flag =
                |numbers: &[String]| format!("-print-after-pass-number={}", numbers.join(","));
            flags.extend(numbers.chunks(NUMBERS_IN_A_FLAG).map(flag));
        }
        let log = Some(Log::start(opt, input, invocation, &flags)?);
        let (passes, ready) = Default::default();
        Ok(Dumps { log, folder, patience, passes, ready, ending: None })
    }

    /// Reads the log until a dump is whole, or opt has ended.
    fn advance(&mut self) {
        let deadline = Instant::now() + self.patience;
        while self.ready.is_empty()
            && let Some(mut log) = self.log.take()
        {
            match log.next(deadline) {
                Ok(Some(event)) => {
                    self.log = Some(log);
                    if let Event::Pass { number, class, name } = event {
                        self.passes.insert(number, (class.clone(), name.unwrap_or(class)));
                        self.gather(number);
                    }
                }
                Ok(None) => self.end(log.finish(deadline)),
                Err(cause) => {
                    drop(log);
                    self.end(Err(cause));
                }
            }
        }
    }

    /// After a failure, the dump of the last pass that began may not be whole.
    fn end(&mut self, ending: Result<Vec<u8>, String>) {
        let last = self.passes.last_key_value().map(|(number, pass)| (*number, pass.1.clone()));
        self.gather(if ending.is_ok() { u32::MAX } else { last.as_ref().map_or(0, |it| it.0) });
        self.ending = Some(ending.map_err(|cause| match last {
            Some((number, name)) => format!("in step {number}, `{name}`: {cause}"),
            None => cause,
        }));
    }

    /// Queues the dumps of the passes before `limit`.
    fn gather(&mut self, limit: u32) {
        let files = self.folder.path().read_dir().into_iter().flatten().flatten();
        let mut whole = Vec::from_iter(files.filter_map(|file| {
            let (number, is_wrapper) = self.pass_of(file.file_name().to_str()?)?;
            (number < limit).then(|| (number, is_wrapper, file.path()))
        }));
        whole.sort();
        self.ready.extend(whole.into_iter().map(|(number, _, path)| (number, path)));
    }

    /// The pass of a file such as `7-HASH-function-HASH-SROAPass-after.ll`. A pass that deletes its
    /// loop may be filed under the number before its own. One that wraps others is filed under the
    /// last of those, and adds nothing to it.
    fn pass_of(&self, file: &str) -> Option<(u32, bool)> {
        let number: u32 = file.split_once('-')?.0.parse().ok()?;
        let is_of = |number| self.passes.get(&number).is_some_and(|it| file.contains(&it.0));
        match file.ends_with("-invalidated.ll") {
            true if is_of(number + 1) || !self.passes.contains_key(&(number + 1)) => {
                Some((number + 1, false))
            }
            _ => Some((number, !is_of(number))),
        }
    }
}

impl Iterator for Dumps<'_> {
    type Item = Result<Dump, String>;

    /// The last item is what opt printed at its end, as the work of a pass named `(output)`.
    fn next(&mut self) -> Option<Self::Item> {
        self.advance();
        let Some((number, path)) = self.ready.pop_front() else {
            let number = self.passes.last_key_value().map_or(0, |it| *it.0) + 1;
            let pass = PassRun { name: OUTPUT.into(), number, is_interprocedural: true };
            return Some(self.ending.take()?.map(|module| Dump { pass, module }));
        };
        let read = std::fs::read(&path).and_then(|it| std::fs::remove_file(&path).map(|()| it));
        let dump = read.map(without_banner).map(|module| {
            let unit = path.file_name().and_then(|name| name.to_str()?.split('-').nth(2));
            let name = self.passes.get(&number).map_or("(unknown)", |it| &it.1).to_owned();
            let is_interprocedural = matches!(unit, Some("module" | "scc"));
            Dump { pass: PassRun { name, number, is_interprocedural }, module }
        });
        Some(dump.map_err(|error| format!("cannot read opt's dump: {}", error.kind())))
    }
}

/// The numbers of the passes after which opt prints a function differently. If opt fails here, it
/// will in the run that counts too, and the steps before that are still checked.
fn changing_passes(
    opt: &Opt,
    input: &[u8],
    invocation: &Invocation,
    patience: Duration,
    watched: &[&str],
) -> Result<Vec<String>, String> {
    let flags = ["-print-changed".to_owned(), "-print-loop-func-scope".to_owned()];
    let mut log = Log::start(opt, input, invocation, &flags)?;
    let (mut numbers, mut current) = (Vec::new(), None);
    let mut deadline = Instant::now() + patience;
    while let Some(event) = log.next(deadline)? {
        match event {
            Event::Pass { number, class, .. } if watched.iter().any(|it| class.starts_with(it)) => {
                numbers.push(number.to_string());
                current = None;
            }
            Event::Pass { number, .. } => current = Some(number),
            Event::Change => {
                numbers.extend(current.take().map(|number| number.to_string()));
                deadline = Instant::now() + patience;
            }
        }
    }
    match log.finish(deadline) {
        Err(cause) if numbers.is_empty() => Err(cause),
        _ => Ok(numbers),
    }
}
