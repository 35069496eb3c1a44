//! `--each-pass`: a unit for each *step*, which is one run of one pass that changed the module.

use super::{Optimizer, Request};
use crate::check::load::{File, Loaded};
use crate::opt::{Dump, Dumps};
use irlaw_ir::{Error, Module, Name};
use std::iter::{from_fn, once};
use std::path::PathBuf;
use std::sync::Arc;

type Stream<'a> = Box<dyn Iterator<Item = Loaded> + Send + 'a>;

/// Follows the last step of a run of opt.
#[derive(Clone)]
pub struct EndOfSteps {
    /// The functions that the module began with.
    pub functions: Vec<Name>,
    /// Whether opt came to the end of its pipeline, and each step could be read.
    pub is_whole: bool,
}

impl Optimizer<'_> {
    pub fn steps_of_file(
        &self,
        path: Result<PathBuf, Error>,
    ) -> impl Iterator<Item = Loaded> + Send {
        self.requests(path).into_iter().flat_map(|request| match request {
            Ok(request) => self.steps(request),
            Err(remark) => Box::new(once(remark)),
        })
    }

    /// opt runs only as far ahead as the units are taken.
    pub fn steps(&self, request: Request) -> Stream<'_> {
        let failed = |error| Box::new(once(Loaded::Fail(error))) as Stream;
        let steps = move |request| self.steps_in_one_order(request).unwrap_or_else(failed);
        self.in_each_order(&request)
            .map_or_else(failed, |all| Box::new(all.into_iter().flat_map(steps)))
    }

    fn steps_in_one_order(&self, request: Request) -> Result<Stream<'_>, Error> {
        let mut before = self.read(&request)?;
        let defined = before.functions.iter().filter(|function| function.body.is_some());
        let functions = defined.map(|function| function.name.clone()).collect();
        let mut end = Some(EndOfSteps { functions, is_whole: true });
        let dumps = Dumps::start(
            &self.opt,
            &request.input,
            &request.invocation,
            self.args.opt_timeout,
            &[],
        );
        let mut dumps = Some(dumps.map_err(|cause| request.error(cause))?);
        Ok(Box::new(from_fn(move || {
            let is_new = |dump: &Result<Dump, String>| {
                !dump.as_ref().is_ok_and(|it| it.module == before.source.text().as_bytes())
            };
            let Some(dump) = dumps.as_mut().and_then(|dumps| dumps.find(is_new)) else {
                return Some(Loaded::EndOfSteps(request.path.clone(), end.take()?));
            };
            let dump = dump.map_err(|cause| request.error(cause));
            Some(dump.and_then(|dump| step(&request, &mut before, dump)).unwrap_or_else(|error| {
                dumps = None;
                end.iter_mut().for_each(|end| end.is_whole = false);
                Loaded::Fail(error)
            }))
        })))
    }
}

fn step(request: &Request, module: &mut Arc<Module>, dump: Dump) -> Result<Loaded, Error> {
    let stage = format!("after step {}, {}", dump.pass.number, dump.pass.name);
    let after = request.module(&stage, dump.module)?;
    let before = File { path: None, module: std::mem::replace(module, after.clone()) };
    Ok(request.unit(before, after, Some(dump.pass)))
}
