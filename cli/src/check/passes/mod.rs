//! `--passes`: runs the user's opt.

mod culprit;
mod opt;
mod pipeline;

pub use culprit::Culprit;

use super::Args;
use super::load::{File, Unit};
use crate::files::Input;
use crate::policy::endian_of;
use irlaw_checker::modules::is_same_module;
use irlaw_ir::{Error, Module, Source};
use irlaw_spec::layout::Endian;
use opt::Opt;
use std::path::Path;
use std::time::Instant;

pub struct Optimizer<'a> {
    args: &'a Args,
    opt: Opt,
    pipeline: String,
}

impl<'a> Optimizer<'a> {
    /// `None` without `--passes`.
    pub fn of(args: &'a Args) -> Result<Option<Self>, Error> {
        let Some(passes) = &args.passes else { return Ok(None) };
        let opt = Opt::find(args.opt.as_deref())?;
        Ok(Some(Optimizer { args, opt, pipeline: pipeline::expand(passes) }))
    }

    /// The module before and after the pipeline, for each byte order.
    pub fn units(&self, path: &Path, input: &Input) -> Result<Vec<Unit>, Error> {
        let name = input.source.name();
        let run = |stage: &str, text: &str, flags: &[String]| {
            let ran = self.opt.run(text, flags, Instant::now() + self.args.opt_timeout);
            let printed = ran.map_err(|cause| Error::in_file(name, cause))?.module;
            Module::parse(Source::decode(&format!("{name} ({stage} opt)"), printed)?)
        };
        // Even with no pass, opt fills in alignments and the layout, and upgrades old intrinsics.
        let read = run("before", input.source.text(), &[])?;
        let (own, text) = (endian_of(&read), read.source.clone());
        let (other_layout, mut read) = (flipped_layout(&read), Some(read));
        let unit = |endian| {
            let module = match read.take_if(|_| endian == own) {
                Some(module) => module,
                None => run("before", text.text(), &[format!("-data-layout={other_layout}")])?,
            };
            let after =
                run("after", module.source.text(), &[format!("-passes={}", self.pipeline)])?;
            let before = match input.parse() {
                // Where opt read the module as it stands, reports can cite the user's lines.
                Ok(given) if is_same_module(&given, &module) => {
                    File { path: Some(path.to_owned()), module: given }
                }
                _ => File { path: None, module },
            };
            let after = Some(File { path: None, module: after });
            Ok(Unit {
                path: path.to_owned(),
                name: name.to_owned(),
                before,
                after,
                shares_layout: false,
            })
        };
        self.args.orders(own).into_iter().map(unit).collect()
    }
}

/// The module's data layout, with the other byte order.
fn flipped_layout(module: &Module) -> String {
    let layout = module.layout_span.map_or("", |span| module.source.slice(span));
    let order = if endian_of(module) == Endian::Big { "e" } else { "E" };
    let rest = layout.split('-').filter(|part| !matches!(*part, "" | "e" | "E"));
    Vec::from_iter([order].into_iter().chain(rest)).join("-")
}
