//! Reads the files of a command line into units, a batch at a time.

use super::{
    Args, parallel,
    passes::{EndOfSteps, MadeBy, Optimizer},
    sweep::Family,
};
use crate::files::{self, Input};
use crate::opt::PassRun;
use irlaw_checker::refine::Side;
use irlaw_ir::template::{Shape, Template};
use irlaw_ir::{DataLayout, Error, Module};
use irlaw_spec::targets::verified;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Files are held in memory until their text comes to this many bytes.
const BATCH_BYTES: u64 = 32 << 20;
const BATCH_FILES: usize = 1024;

pub struct File {
    /// `None` for a module that opt printed, or that means something else by itself.
    pub path: Option<PathBuf>,
    pub module: Arc<Module>,
}

/// One module with pairs in it, or two that are compared function by function.
pub struct Unit {
    /// The file that the user named for `before`, and its name in reports.
    pub path: PathBuf,
    pub name: String,
    pub before: File,
    pub after: Option<File>,
    /// Whether `after` names no data layout, and has taken that of `before`.
    pub shares_layout: bool,
    pub made_by: Option<MadeBy>,
    /// If the file is a template, the shape that `before` is.
    pub shape: Option<Shape>,
}

impl Unit {
    pub fn new(path: &Path, module: Module) -> Unit {
        let (path, name) = (path.to_owned(), module.source.name().to_owned());
        let before = File { path: Some(path.clone()), module: module.into() };
        Unit { path, name, before, after: None, shares_layout: false, made_by: None, shape: None }
    }

    pub fn module(&self, side: Side) -> &Module {
        &self.after.as_ref().filter(|_| side == Side::Tgt).unwrap_or(&self.before).module
    }

    pub fn step(&self) -> Option<&PassRun> {
        self.made_by.as_ref()?.step.as_ref()
    }
}

/// What a file gives, in the order of the report.
pub enum Loaded {
    Unit(Arc<Unit>),
    Family(Box<Family>),
    /// A note or a warning.
    Remark(&'static str, String),
    /// The note on a `RUN` line that is not checked.
    PassedOver(String),
    /// With the file that the user named.
    EndOfSteps(PathBuf, EndOfSteps),
    Fail(Error),
}

impl From<Result<Unit, Error>> for Loaded {
    fn from(unit: Result<Unit, Error>) -> Loaded {
        unit.map_or_else(Loaded::Fail, |unit| Loaded::Unit(unit.into()))
    }
}

/// The paths that the command line stands for, cut into batches.
pub fn batches(args: &Args) -> Vec<Vec<Result<PathBuf, Error>>> {
    let paths = files::expand(&args.files);
    if paths.len() <= 2 {
        return vec![paths];
    }
    // A test often has twenty `RUN` lines, and each gives two modules.
    let most = if args.run_lines { BATCH_BYTES / 32 } else { BATCH_BYTES };
    let (mut batches, mut batch, mut bytes) = (Vec::new(), Vec::new(), 0);
    for path in paths {
        if bytes >= most || batch.len() == BATCH_FILES {
            batches.push(std::mem::take(&mut batch));
            bytes = 0;
        }
        bytes += path.as_ref().map_or(0, |path| path.metadata().map_or(0, |file| file.len()));
        batch.push(path);
    }
    batches.push(batch);
    batches
}

pub fn batch(
    args: &Args,
    optimizer: Option<&Optimizer>,
    paths: &[Result<PathBuf, Error>],
) -> Result<Vec<Loaded>, Error> {
    let load = |path: &Result<PathBuf, Error>| match optimizer {
        Some(optimizer) => optimizer.units_of_file(path.clone()),
        None => match path {
            Ok(path) => vec![alone(args, path, read(args, path))],
            Err(error) => vec![Loaded::Fail(error.clone())],
        },
    };
    if optimizer.is_none()
        && let [first, second] = &args.files[..]
        && !(first.is_dir() || second.is_dir())
    {
        let inputs = [first, second].map(|path| read(args, path));
        let is_template = |input: &Input| !matches!(Template::read(&input.source), Ok(None));
        return Ok(match args.shape.is_some() || inputs.iter().flatten().any(is_template) {
            true => [first, second].iter().zip(inputs).map(|it| alone(args, it.0, it.1)).collect(),
            false => {
                two_files(args, [first, second], inputs).into_iter().map(Loaded::from).collect()
            }
        });
    }
    if optimizer.is_none() && paths.len() <= 2 {
        return Ok(paths.iter().flat_map(load).collect());
    }
    let mut batch = Vec::new();
    _ = parallel::in_order(paths.iter(), args.jobs, load, |loaded| {
        batch.extend(loaded);
        ControlFlow::Continue(())
    })?;
    Ok(batch)
}

fn read(args: &Args, path: &Path) -> Result<Input, Error> {
    let input = Input::read(path)?;
    // The parser starts rayon's threads for a large file. Only the first request for a pool counts.
    if let Some(jobs) = args.jobs.filter(|_| input.source.text().len() > 512 << 10) {
        _ = rayon::ThreadPoolBuilder::new().num_threads(jobs as usize).build_global();
    }
    Ok(input)
}

/// A file that has pairs of its own.
fn alone(args: &Args, path: &Path, input: Result<Input, Error>) -> Loaded {
    let load = |input: Input| match Template::read(&input.source)? {
        Some(template) => Ok(Loaded::Family(Family::new(args, path, template)?.into())),
        None if args.shape.is_some() => Err(input.has_no_shapes()),
        None => Ok(Loaded::Unit(Unit::new(path, input.program()?).into())),
    };
    input.and_then(load).unwrap_or_else(Loaded::Fail)
}

/// Joins two files into one unit, unless either has a pair of its own.
fn two_files(
    args: &Args,
    [first, second]: [&Path; 2],
    [before, input]: [Result<Input, Error>; 2],
) -> Vec<Result<Unit, Error>> {
    let before = before.and_then(|input| input.program());
    let after = input.as_ref().map_err(Error::clone).and_then(Input::program);
    if [&before, &after].into_iter().flatten().any(|module| args.stems().has_pair(module)) {
        return vec![before.map(|it| Unit::new(first, it)), after.map(|it| Unit::new(second, it))];
    }
    let (before, input) = match (before, input) {
        (Ok(before), Ok(input)) => (before, input),
        (before, _) => return before.err().into_iter().chain(after.err()).map(Err).collect(),
    };
    let has_layout = after.as_ref().is_ok_and(|module| module.layout_span.is_some());
    let completed = if has_layout { None } else { input.source.with_layout_of(&before) };
    let shares_layout = completed.is_some();
    let after = match completed.filter(|_| before.layout != DataLayout::default()) {
        Some(source) => Module::parse(source)
            .and_then(verified)
            .map(|module| File { path: None, module: module.into() }),
        None => after.map(|module| File { path: Some(second.to_owned()), module: module.into() }),
    };
    vec![after.map(|it| Unit { after: Some(it), shares_layout, ..Unit::new(first, before) })]
}
