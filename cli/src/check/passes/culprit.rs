//! Saves a wrong rewrite as a small file, with a bug report beside it.

use super::Optimizer;
use super::reduction::Reduced;
use crate::atomic::save_new;
use crate::check::finding::Finding;
use crate::check::report::markdown;
use crate::opt::Invocation;
use irlaw_checker::modules::{Judge, Step, as_one_module, global, pair_of};
use irlaw_checker::refine::Pair;
use irlaw_ir::{Error, Module, Source, extract};
use irlaw_report::Named;
use std::path::{Path, PathBuf};

/// A file that holds a wrong rewrite as `@src` and `@tgt`.
pub struct Culprit {
    pub path: PathBuf,
    /// The bug report, once it is written.
    pub report: Option<PathBuf>,
    module: Module,
}

impl Culprit {
    pub fn pair(&self) -> Pair<'_> {
        pair_of(&self.module, "src", &self.module, "tgt").expect("it was checked when written")
    }
}

/// How opt is brought to make the wrong rewrite.
pub struct Recipe {
    /// opt and its flags, with no input.
    pub words: Vec<String>,
    /// Whether the source alone will do as input, or it takes the user's whole file.
    pub is_alone: bool,
    pub version: String,
}

impl Optimizer<'_> {
    /// Writes the rewrite of the `guilty` pass, or else the finding's own. The finding is then of
    /// that file. If it cannot be, a note says why.
    pub fn write_up(
        &self,
        judge: &mut Judge,
        finding: &mut Finding,
        guilty: Option<&Step>,
    ) -> Result<(), Error> {
        let (job, endian, direction) = (finding.job, finding.endian, finding.direction);
        let Some(whole) = job.unit.made_by.as_ref().map(|it| &it.invocation) else { return Ok(()) };
        let name = &job.names[0];
        let own =
            guilty.and_then(|it| pair_of(&it.before, name, &it.after, name)).unwrap_or(job.pair());
        let alone = extract(&[(own.src.module, own.src.function, name)]);
        let candidates = self.invocations_of(finding.pass.as_deref(), whole);
        let reduced = candidates.iter().find_map(|it| self.reduce(judge, it, &alone, name));
        let title =
            format!("{} by {}", global(name), finding.pass.as_ref().unwrap_or(&whole.pipeline));
        let mut refuted_text = |pair| {
            let text = as_one_module(pair, &title);
            let module = Module::parse(Source::new(name, text.clone())).ok();
            let pair = module.as_ref().and_then(|it| pair_of(it, "src", it, "tgt"));
            (pair.and_then(|it| judge.refutation(it, endian, direction)), text)
        };
        let small = reduced.as_ref().and_then(Reduced::pair).map(&mut refuted_text);
        let small = small.filter(|it| it.0.is_some());
        let invocation = reduced.as_ref().filter(|_| small.is_some()).map(|it| &it.invocation);
        let (verdict, text) = small.unwrap_or_else(|| refuted_text(own));

        let folder = self.folder_for_failures();
        let path = save_new(folder, &format!("{}.{}", job.label, endian.name()), "ll", &text)?;
        let file = path.display().to_string();
        match verdict.zip(Module::parse(Source::new(&file, text.clone())).ok()) {
            Some((verdict, module)) => {
                let culprit = Culprit { path: path.clone(), report: None, module };
                (finding.verdict, finding.culprit) = (verdict, Some(culprit));
            }
            None => finding.notes.push(format!(
                "{file} has the rewrite of {title}, which is not refuted apart from its module"
            )),
        }
        let recipe = self.recipe(invocation.unwrap_or(whole), invocation.is_some());
        let page = markdown::bug_report(self.args, finding, &recipe, (&path, &text));
        let report =
            save_new(folder, &path.file_stem().unwrap_or_default().to_string_lossy(), "md", &page)?;
        finding.culprit.iter_mut().for_each(|culprit| culprit.report = Some(report.clone()));
        Ok(())
    }

    /// lit would take a new `.ll` file for a test, unless it is in lit's own folder `Output`.
    fn folder_for_failures(&self) -> &Path {
        let of_lit = Some(Path::new("Output")).filter(|it| self.args.stands_in && it.is_dir());
        self.args.failures.as_deref().or(of_lit).unwrap_or(Path::new(""))
    }

    /// The ways to run `pass` by itself, and then the whole pipeline.
    fn invocations_of(&self, pass: Option<&str>, whole: &Invocation) -> Vec<Invocation> {
        let own =
            pass.filter(|pass| *pass != whole.pipeline).map(|it| self.timed(whole).by_itself(it));
        own.iter().flatten().chain([&whole.pipeline]).map(|it| whole.with_pipeline(it)).collect()
    }

    fn recipe(&self, invocation: &Invocation, is_alone: bool) -> Recipe {
        let said = self.opt.answer("--version", &Invocation::default(), self.deadline());
        let version = said.lines().find(|line| line.contains("version")).unwrap_or("unknown");
        let words = [self.opt.name.clone(), "-S".into()].into_iter().chain(invocation.words());
        Recipe { words: words.collect(), is_alone, version: version.trim().to_owned() }
    }
}
