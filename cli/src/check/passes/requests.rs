//! The runs of opt that a file stands for.

use super::{MadeBy, Optimizer};
use crate::check::load::{File, Loaded, Unit};
use crate::files::{self, Input, io_error};
use crate::lit::{self, OptRun};
use crate::opt::{Invocation, PassRun};
use crate::policy::flipped_layout;
use irlaw_ir::template::{ONLY_FOR_CHECK, Template};
use irlaw_ir::{Error, Module, Source, Span};
use irlaw_spec::layout::Endian;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// One run of opt that is to be checked.
#[derive(Clone)]
pub struct Request {
    /// The file that the user named.
    pub(super) path: PathBuf,
    pub input: Arc<[u8]>,
    /// Whether `input` is that file, and not a part of it or another opt's output.
    pub(super) is_whole_file: bool,
    pub invocation: Invocation,
    /// The test, and the number of the line in it that asks for this run.
    run_line: Option<(Source, usize)>,
}

/// What `--run-lines` keeps from test to test.
pub struct RunLines {
    /// It has a folder for each test, in which opt runs.
    scratch: tempfile::TempDir,
    tests: AtomicUsize,
    has_run_opt: AtomicBool,
}

impl RunLines {
    pub fn new() -> Result<RunLines, Error> {
        let scratch = tempfile::Builder::new().prefix("irlaw-").tempdir();
        let scratch = scratch.map_err(|it| io_error("--run-lines", "cannot make a folder", &it))?;
        Ok(RunLines { scratch, tests: AtomicUsize::new(0), has_run_opt: AtomicBool::new(false) })
    }
}

impl Request {
    pub fn new(path: &Path, input: Arc<[u8]>, invocation: Invocation) -> Request {
        Request { path: path.to_owned(), input, is_whole_file: true, invocation, run_line: None }
    }

    pub(super) fn name(&self) -> String {
        files::name(&self.path)
    }

    pub(super) fn error(&self, cause: String) -> Error {
        let Some((test, number)) = &self.run_line else {
            return Error::in_file(&self.name(), cause);
        };
        let lines = test.text().split_inclusive('\n').take(number - 1);
        let start = lines.map(str::len).sum::<usize>() as u32;
        Error::new(test, test.line_span(Span { start, end: start }), cause)
    }

    /// Reads what opt printed at some `stage`, such as "after opt".
    pub(super) fn module(&self, stage: &str, text: Vec<u8>) -> Result<Arc<Module>, Error> {
        let source = Source::decode(&format!("{} ({stage})", self.name()), text)?;
        Module::parse(source).map(Arc::new)
    }

    pub(super) fn unit(&self, before: File, after: Arc<Module>, step: Option<PassRun>) -> Loaded {
        let run_line = self.run_line.as_ref().map(|it| it.1);
        Loaded::Unit(Arc::new(Unit {
            shape: None,
            path: self.path.clone(),
            name: self.name(),
            before,
            after: Some(File { path: None, module: after }),
            shares_layout: false,
            made_by: Some(MadeBy { invocation: self.invocation.clone(), run_line, step }),
        }))
    }
}

impl Optimizer<'_> {
    /// Each run of opt on this file, or else something to say.
    pub(super) fn requests(&self, path: Result<PathBuf, Error>) -> Vec<Result<Request, Loaded>> {
        let requests = path.and_then(|path| {
            let input = Input::read(&path)?;
            if let Some(template) = Template::read(&input.source)? {
                return Err(template.bad_range(&format!("{ONLY_FOR_CHECK}, and not opt")));
            }
            match &self.run_lines {
                Some(run_lines) => self.of_run_lines(run_lines, &path, &input),
                None => Ok(self.of_passes(&path, &input)),
            }
        });
        requests.unwrap_or_else(|error| vec![Err(Loaded::Fail(error))])
    }

    /// The error of a run that has checked nothing, and so must not pass.
    pub fn idleness(&self) -> Option<Error> {
        let is_idle = self.run_lines.as_ref().is_some_and(|it| !it.has_run_opt.load(Relaxed));
        is_idle.then(|| {
            Error::in_file(
                "--run-lines",
                "no `RUN` line has an opt that can be followed, so nothing was checked",
            )
        })
    }

    fn of_passes(&self, path: &Path, input: &Input) -> Vec<Result<Request, Loaded>> {
        let (name, text) = (input.source.name(), input.source.text());
        let warning = lit::invocations(text).into_iter().find_map(|invocation| {
            let missing = invocation.target_flags().filter(|flag| !self.own.has_flag_like(flag));
            let flags = Vec::from_iter(missing.map(|flag| format!("--opt-arg={flag}"))).join(" ");
            (!flags.is_empty()).then(|| format!(
                "the `RUN` lines of {name} have target flags that opt is not given, so a pass may do less; add `{flags}`, or use `--run-lines`"
            ))
        });
        let request = Request::new(path, text.as_bytes().into(), self.own.clone());
        warning
            .map(|it| Err(Loaded::Remark("warning", it)))
            .into_iter()
            .chain([Ok(request)])
            .collect()
    }

    fn of_run_lines(
        &self,
        shared: &RunLines,
        path: &Path,
        test: &Input,
    ) -> Result<Vec<Result<Request, Loaded>>, Error> {
        let name = test.source.name();
        let folder = shared.scratch.path().join(shared.tests.fetch_add(1, Relaxed).to_string());
        std::fs::create_dir(&folder).map_err(|it| io_error(name, "cannot make a folder", &it))?;
        let run =
            |it: &OptRun| Ok(self.opt.run(&it.input, &it.invocation, self.deadline())?.module);
        let outcomes = lit::obey((path, test), &folder, &run);
        if outcomes.is_empty() {
            let note = format!("{name} has no `RUN` line that runs opt");
            return Ok(vec![Err(Loaded::Remark("note", note))]);
        }
        let requests = outcomes.into_iter().map(|(line, outcome)| match outcome {
            Ok(OptRun { input, is_on_test, invocation }) => {
                shared.has_run_opt.store(true, Relaxed);
                Ok(Request {
                    is_whole_file: is_on_test,
                    run_line: Some((test.source.clone(), line)),
                    ..Request::new(path, input, self.with_own_flags(invocation))
                })
            }
            Err(why) => Err(Loaded::PassedOver(format!(
                "{name}:{line}: this `RUN` line is passed over: {why}"
            ))),
        });
        Ok(requests.collect())
    }

    /// The input as opt sees it, before any pass.
    pub(super) fn read(&self, request: &Request) -> Result<Arc<Module>, Error> {
        let read =
            self.opt.run(&request.input, &request.invocation.without_passes(), self.deadline());
        request.module("before opt", read.map_err(|cause| request.error(cause))?.module)
    }

    /// The request for each byte order that `--endian` names. A pass may rightly use the order, so
    /// each needs a run of its own.
    pub(super) fn in_each_order(&self, request: &Request) -> Result<Vec<Request>, Error> {
        if self.args.endian.is_none() {
            return Ok(vec![request.clone()]);
        }
        let module = self.read(request)?;
        let in_order = |endian| {
            let flag = (endian != Endian::of(&module))
                .then(|| format!("-data-layout={}", flipped_layout(&module)));
            Request { invocation: request.invocation.clone().with_flags(flag), ..request.clone() }
        };
        Ok(self.args.orders(Endian::of(&module)).into_iter().map(in_order).collect())
    }
}
