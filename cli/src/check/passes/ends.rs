//! The modules at the two ends of a pipeline.

use super::{Optimizer, Request};
use crate::check::load::{File, Loaded};
use crate::opt::Rewrite;
use irlaw_checker::modules::is_same_module;
use irlaw_ir::{Error, Module, Source};
use std::path::PathBuf;
use std::sync::Arc;

impl Optimizer<'_> {
    pub fn units_of_file(&self, path: Result<PathBuf, Error>) -> Vec<Loaded> {
        let units = |request: Result<Request, Loaded>| match request {
            Ok(request) => self.units(&request, None),
            Err(remark) => vec![remark],
        };
        self.requests(path).into_iter().flat_map(units).collect()
    }

    /// A unit for each byte order. `done` is what opt has already made of the request as it stands.
    pub fn units(
        &self,
        request: &Request,
        mut done: Option<Result<Rewrite, String>>,
    ) -> Vec<Loaded> {
        let unit = |own: Request| {
            let rewrite = done.take_if(|_| own.invocation == request.invocation);
            let run = || self.opt.rewrite(&own.input, &own.invocation, self.deadline());
            let rewrite = rewrite.unwrap_or_else(run).map_err(|cause| own.error(cause));
            let ends = rewrite.and_then(|rewrite| self.ends(&own, rewrite));
            ends.map_or_else(Loaded::Fail, |(before, after)| own.unit(before, after, None))
        };
        match self.in_each_order(request) {
            Ok(requests) => requests.into_iter().map(unit).collect(),
            Err(error) => vec![Loaded::Fail(error)],
        }
    }

    pub(super) fn ends(
        &self,
        request: &Request,
        Rewrite { before, after }: Rewrite,
    ) -> Result<(File, Arc<Module>), Error> {
        if before.as_ref() == Some(&after) && !self.args.always_verify {
            let module = request.module("before opt", after)?;
            return Ok((File { path: None, module: module.clone() }, module));
        }
        let given = request.is_whole_file.then(|| {
            Source::decode(&request.name(), request.input.to_vec()).and_then(Module::parse).ok()
        });
        let (given, after) = (given.flatten().map(Arc::new), request.module("after opt", after));
        let is_like_given =
            |module: &Module| given.as_ref().is_some_and(|it| is_same_module(it, module));
        let before = match (before, &after) {
            (Some(before), _) => request.module("before opt", before)?,
            // The output is the input, so no other run is needed to see that nothing changed.
            (None, Ok(after))
                if is_like_given(after) && given.iter().all(|it| is_same_module(after, it)) =>
            {
                after.clone()
            }
            (None, _) => self.read(request)?,
        };
        // Where opt read the module as it stands, reports can cite the user's lines.
        let before = match is_like_given(&before).then_some(given).flatten() {
            Some(module) => File { path: Some(request.path.clone()), module },
            None => File { path: None, module: before },
        };
        Ok((before, after?))
    }
}
