//! Reads the files of a command line into units, a batch at a time.

use super::{Args, parallel, passes::Optimizer};
use crate::files::{self, Input};
use irlaw_ir::{DataLayout, Error, Module};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

/// Files are held in memory until their text comes to this many bytes.
const BATCH_BYTES: u64 = 32 << 20;
const BATCH_FILES: usize = 1024;

pub struct File {
    /// `None` for a module that opt printed, or that means something else by itself.
    pub path: Option<PathBuf>,
    pub module: Module,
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
}

impl Unit {
    fn new(path: &Path, module: Module) -> Unit {
        let (path, name) = (path.to_owned(), module.source.name().to_owned());
        let before = File { path: Some(path.clone()), module };
        Unit { path, name, before, after: None, shares_layout: false }
    }
}

pub type Batch = Vec<Result<Unit, Error>>;

/// The paths that the command line stands for, cut into batches.
pub fn batches(args: &Args) -> Vec<Vec<Result<PathBuf, Error>>> {
    let paths = files::expand(&args.files);
    if paths.len() <= 2 {
        return vec![paths];
    }
    let (mut batches, mut batch, mut bytes) = (Vec::new(), Vec::new(), 0);
    for path in paths {
        if bytes >= BATCH_BYTES || batch.len() == BATCH_FILES {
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
) -> Result<Batch, Error> {
    let load = |path: &Result<PathBuf, Error>| -> Result<Vec<Unit>, Error> {
        let path = path.as_ref().map_err(Error::clone)?;
        let input = read(args, path)?;
        match optimizer {
            Some(optimizer) => optimizer.units(path, &input),
            None => Ok(vec![Unit::new(path, input.parse()?)]),
        }
    };
    if optimizer.is_none()
        && let [first, second] = &args.files[..]
        && !(first.is_dir() || second.is_dir())
    {
        return Ok(two_files(args, first, second));
    }
    let mut batch = Batch::new();
    let mut add = |loaded: Result<Vec<Unit>, Error>| match loaded {
        Ok(units) => batch.extend(units.into_iter().map(Ok)),
        Err(error) => batch.push(Err(error)),
    };
    if optimizer.is_some() || paths.len() > 2 {
        _ = parallel::in_order(paths, args.jobs, load, |loaded| {
            add(loaded);
            ControlFlow::Continue(())
        })?;
        return Ok(batch);
    }
    paths.iter().map(load).for_each(add);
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

/// Joins two files into one unit, unless either has a pair of its own.
fn two_files(args: &Args, first: &Path, second: &Path) -> Batch {
    let before = read(args, first).and_then(|input| input.parse());
    let input = read(args, second);
    let after = input.as_ref().map_err(Error::clone).and_then(Input::parse);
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
        Some(source) => Module::parse(source).map(|module| File { path: None, module }),
        None => after.map(|module| File { path: Some(second.to_owned()), module }),
    };
    vec![after.map(|it| Unit { after: Some(it), shares_layout, ..Unit::new(first, before) })]
}
