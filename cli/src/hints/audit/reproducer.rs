//! A small module on which one pass, run by itself, does what it did wrong in the pipeline.

use super::passes::Auditor;
use crate::atomic::{harmless, save_new};
use crate::files::Input;
use crate::llvm;
use crate::opt::pipeline;
use crate::status::Status;
use irlaw_checker::hints::{LoopAudit, audit};
use irlaw_checker::modules::reduce;
use irlaw_ir::{Error, Module, Source, extract};
use std::collections::hash_map::{Entry, HashMap};
use std::path::{Path, PathBuf};
use std::time::Instant;

/// What llvm-reduce may do. It is not to bring in poison or undef, or to change the target.
const DELTA_PASSES: &str = "function-bodies,functions,simplify-conditionals-true,\
    simplify-conditionals-false,unreachable-basic-blocks,basic-blocks,instructions,\
    operands-to-args,arguments,attributes,instruction-flags,global-variables,named-metadata";

/// One reproducer for each pass and kind of fault, and with it each step that it stands for.
pub fn write_all(
    auditor: &Auditor,
    input: &Input,
    loops: &[LoopAudit],
    before_faults: &HashMap<usize, Source>,
) -> Result<Vec<(usize, PathBuf)>, Error> {
    let (mut written, mut all) = (HashMap::<_, PathBuf>::new(), Vec::new());
    for (fault, scene) in loops.iter().flat_map(LoopAudit::faults) {
        let (Some(pass), Some(before)) = (scene.pass.as_deref(), before_faults.get(&scene.step))
        else {
            continue;
        };
        if let Entry::Vacant(place) = written.entry((pass, fault)) {
            let text = Trial { auditor, fault }.reproducer(
                pass,
                [before, &input.source],
                &scene.place.function,
            );
            let file =
                Path::new(input.source.name()).file_stem().unwrap_or_default().to_string_lossy();
            let stem = [&*file, &scene.place.function, pass, fault].map(harmless).join(".");
            let folder = auditor.args.failures.as_deref().unwrap_or(Path::new(""));
            place.insert(save_new(folder, &stem, "ll", &text)?);
        }
        all.push((scene.step, written[&(pass, fault)].clone()));
    }
    Ok(all)
}

/// llvm-reduce's test: success if the file still has the fault.
pub fn trial(auditor: &Auditor, path: &Path, fault: &str) -> Result<Status, Error> {
    let (text, passes) = (Input::read(path)?.source, &auditor.invocation.pipeline);
    let trial = Trial { auditor, fault };
    Ok(Status::finding_if(!trial.fails(text.text(), passes, auditor.deadline())))
}

struct Trial<'a> {
    auditor: &'a Auditor<'a>,
    /// Such as `dropped`.
    fault: &'a str,
}

impl Trial<'_> {
    fn fails(&self, text: &str, pipeline: &str, deadline: Instant) -> bool {
        let before = Module::parse(Source::new("reproducer", text));
        let modules = before
            .and_then(|it| Ok((it, self.auditor.run("reproducer", text, pipeline, deadline)?)));
        modules.is_ok_and(|(before, after)| {
            let loops = audit(&before, &after, self.auditor.dialect, pipeline::only_pass(pipeline));
            loops.iter().flat_map(LoopAudit::faults).any(|it| it.0 == self.fault)
        })
    }

    /// Tries the function alone and then its module: as they were `before` the pass, with that pass,
    /// and else the `original` with the whole pipeline.
    fn reproducer(&self, pass: &str, [before, original]: [&Source; 2], name: &str) -> String {
        let (auditor, whole) = (self.auditor, &self.auditor.invocation.pipeline);
        let spelled =
            auditor.opt.answer("-print-pipeline-passes", &auditor.invocation, auditor.deadline());
        let smallest = |source: &Source, pipelines: Vec<String>| {
            let module = Module::parse(source.clone()).ok();
            let alone =
                module.as_ref().and_then(|it| Some(extract(&[(it, it.function(name)?, name)])));
            let texts = alone.as_deref().into_iter().chain([source.text()]);
            let mut candidates = texts.flat_map(|text| pipelines.iter().map(move |it| (text, it)));
            let (text, passes) =
                candidates.find(|it| self.fails(it.0, it.1, auditor.deadline()))?;
            Some((self.reduced(text, name, passes), passes.clone()))
        };
        let (text, passes) = smallest(before, pipeline::by_itself(&spelled, pass))
            .or_else(|| smallest(original, vec![whole.clone()]))
            .unwrap_or_else(|| (original.text().to_owned(), whole.clone()));
        let quoted = |word: &str| shlex::try_quote(word).unwrap_or_default().into_owned();
        let flags = String::from_iter(
            auditor.invocation.flags.iter().map(|it| format!(" --opt-arg={}", quoted(it))),
        );
        let is_kept =
            |line: &&str| !line.starts_with("; ModuleID") && !line.starts_with("source_filename");
        let body = Vec::from_iter(text.lines().filter(is_kept)).join("\n");
        let (fault, passes) = (self.fault, quoted(&passes));
        format!(
            "; A loop hint is {fault} by {pass}. To see it:\n;   irlaw hints audit FILE --passes {passes}{flags}\n\n{}\n",
            body.trim()
        )
    }

    fn reduced(&self, text: &str, function: &str, passes: &str) -> String {
        let (auditor, start) = (self.auditor, Instant::now());
        let (half, end) =
            (start + auditor.args.reduce_timeout / 2, start + auditor.args.reduce_timeout);
        let text = reduce(text, function, |text| {
            (Instant::now() < half).then(|| self.fails(text, passes, half))
        });
        let mut test =
            vec!["hints".to_owned(), "audit".to_owned(), format!("--fails-as={}", self.fault)];
        test.extend([
            format!("--opt={}", auditor.opt.path().display()),
            format!("--passes={passes}"),
        ]);
        test.push(format!("--dialect={}", auditor.dialect));
        test.extend(auditor.invocation.flags.iter().map(|flag| format!("--opt-arg={flag}")));
        let smaller = llvm::reduce(&text, &test, DELTA_PASSES, None, end);
        smaller.filter(|it| self.fails(it, passes, auditor.deadline())).unwrap_or(text)
    }
}
