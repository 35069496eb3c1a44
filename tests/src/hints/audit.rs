//! `irlaw-dev audit-hints`: how well `hints audit` follows the loops of LLVM's tests.
//!
//! Each loop gets hints and a tag. The tag is the truth: with every ID taken off the later module,
//! the audit must still trace each loop to the one whose tag it had.

use super::hinted::{TAG, callers, parse, with_hints, without_ids};
use crate::corpus::Binary;
use crate::survey::pairs::Pairs;
use fastrand::Rng;
use irlaw_checker::hints::{Birth, Fate, LoopAudit, audit};
use irlaw_ir::Module;
use irlaw_smt::process;
use irlaw_spec::hints::Dialect;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const TIME: Duration = Duration::from_secs(60);
const LEAST_MATCHED: f64 = 0.95;
/// How many drops are planted in one module, one at a time.
const PLANTS: usize = 3;

/// A name, the pipeline, and the hints that it has most to do with.
const PIPELINES: [[&str; 3]; 8] = [
    ["rotation", "loop-rotate", ""],
    ["simplifycfg", "simplifycfg", ""],
    ["unswitching", "loop-mssa(simple-loop-unswitch<nontrivial>)", ""],
    ["unrolling", "loop-unroll", "unroll.count"],
    ["vectorizing", "loop-vectorize", "vectorize.enable\", i1 true"],
    ["distribution", "loop-distribute", "distribute"],
    ["inlining", "inline", ""],
    ["O2", "default<O2>", ""],
];

#[derive(clap::Args)]
pub struct Args {
    /// The folder with LLVM's tests
    folder: PathBuf,
    /// Take only this many tests with loops
    #[arg(long)]
    sample: Option<usize>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Take only these, such as `O2` or `rotation`
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// Take the names of blocks and values and the debug information off both modules
    #[arg(long)]
    nameless: bool,
    /// Run `irlaw hints audit --passes`, and count its findings by pass
    #[arg(long, conflicts_with = "nameless")]
    steps: bool,
    /// Write the modules of each finding and each miss into this folder, and name them
    #[arg(long, value_name = "DIR")]
    keep: Option<PathBuf>,
    #[command(flatten)]
    binary: Binary,
}

type Counts = BTreeMap<String, usize>;

fn opt(text: &str, pipeline: &str) -> Option<String> {
    let words = ["-S".to_owned(), format!("-passes={pipeline}")].map(OsString::from);
    let output =
        process::run(Path::new("opt-22"), &words, text.as_bytes(), Instant::now() + TIME).ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}

pub fn run(args: &Args) -> io::Result<()> {
    opt("", "verify").ok_or_else(|| io::Error::other("cannot run opt-22"))?;
    let pairs = Pairs::open(&args.folder)?;
    let has_loop = |name: &String| {
        let text =
            String::from_utf8_lossy(&std::fs::read(pairs.test(name).ok()?).ok()?).into_owned();
        with_hints(&text, "", &mut Rng::with_seed(0))?;
        Some((name.replace('/', "."), opt(&text, "verify")?))
    };
    let names = pairs.shuffled(&[], args.seed)?;
    let tests: Vec<_> = match args.sample {
        Some(count) => names.iter().filter_map(has_loop).take(count).collect(),
        None => names.par_iter().filter_map(has_loop).collect(),
    };
    let mut is_met = true;
    for pipeline in PIPELINES
        .iter()
        .filter(|it| args.only.is_empty() || args.only.iter().any(|name| name == it[0]))
    {
        let trials = tests.par_iter().enumerate().map(|(at, (name, text))| {
            let rng = Rng::with_seed(args.seed + at as u64);
            Trial { args, name: format!("{name}.{}", pipeline[0]), rng, counts: Counts::new() }
                .run(text, pipeline)
        });
        let mut total = Counts::new();
        for (key, count) in trials.collect::<io::Result<Vec<_>>>()?.into_iter().flatten() {
            *total.entry(key).or_default() += count;
        }
        let get = |key: &str| total.get(key).copied().unwrap_or(0);
        let share = get("matched") as f64 / get("loops") as f64;
        println!("{}: {:.1}% matched", pipeline[0], 100.0 * share);
        total.iter().for_each(|(key, count)| println!("  {count:6} {key}"));
        is_met &= share >= LEAST_MATCHED && get("planted drops missed") == 0;
    }
    if is_met {
        Ok(())
    } else {
        Err(io::Error::other("too few loops are matched, or a planted drop is missed"))
    }
}

struct Trial<'a> {
    args: &'a Args,
    name: String,
    rng: Rng,
    counts: Counts,
}

impl Trial<'_> {
    fn run(mut self, text: &str, [name, pipeline, favourite]: &[&str; 3]) -> io::Result<Counts> {
        let mut before = with_hints(text, favourite, &mut self.rng).unwrap_or_default();
        if *name == "inlining" {
            before += &parse(&before).map(|it| callers(&it)).unwrap_or_default();
        }
        let after = opt(&before, pipeline);
        let strip = |text: &str| {
            if self.args.nameless {
                opt(text, "function(no-op-function),strip")
            } else {
                Some(text.to_owned())
            }
        };
        match [Some(before), after].map(|it| parse(&strip(&it?)?)) {
            [Some(before), _] if self.args.steps => self.of_steps(&before, pipeline)?,
            [Some(before), Some(after)] => self.of_ends(&before, &after)?,
            _ => self.count("tests on which opt fails"),
        }
        Ok(self.counts)
    }

    fn count(&mut self, key: &str) {
        *self.counts.entry(key.to_owned()).or_default() += 1;
    }

    fn keep(
        &mut self,
        key: &str,
        place: &dyn std::fmt::Display,
        modules: &[&Module],
    ) -> io::Result<()> {
        self.count(key);
        let Some(folder) = &self.args.keep else { return Ok(()) };
        std::fs::create_dir_all(folder)?;
        println!("{key}: {} {place}", self.name);
        let write = |(module, side): (&&Module, &str)| {
            std::fs::write(folder.join(format!("{}.{side}.ll", self.name)), module.source.text())
        };
        modules.iter().zip(["before", "after"]).try_for_each(write)
    }

    fn of_ends(&mut self, before: &Module, after: &Module) -> io::Result<()> {
        let run = |after: &Module| audit(before, after, Dialect::Llvm23, None);
        let plain = run(after);
        for found in &plain {
            if found.birth == Birth::Original {
                self.count("loops");
                match found.is_matched {
                    true => self.count("matched"),
                    false => self.keep("unmatched", &found.place, &[before, after])?,
                }
            }
            if let Some((fault, _)) = found.faults().next() {
                self.keep(fault, &found.place, &[before, after])?;
            }
        }
        let stripped = |chosen: &dyn Fn(usize) -> bool| {
            parse(&without_ids(after.source.text(), chosen))
                .ok_or_else(|| io::Error::other("a module without its IDs cannot be read"))
        };
        let blind = run(&stripped(&|_| true)?);
        let mut tagged = Vec::new();
        for heir in plain.iter().flat_map(|it| &it.heirs) {
            let Some(tag) = heir.hints.iter().find(|it| it.starts_with(TAG)) else { continue };
            // Where two loops have merged, the tag may be that of either.
            if plain
                .iter()
                .flat_map(|it| &it.hints)
                .any(|it| it.hint == *tag && it.fate == Fate::Leaked)
            {
                continue;
            }
            let is_same =
                |it: &irlaw_checker::hints::Heir| it.place.to_string() == heir.place.to_string();
            match blind.iter().find(|it| it.heirs.iter().any(is_same)) {
                Some(found) if has_fate(found, tag, |_| true) => self.count("without IDs: right"),
                Some(found) if found.birth == Birth::Original => {
                    self.keep("without IDs: wrong", &heir.place, &[before, after])?
                }
                _ => self.keep("without IDs: unmatched", &heir.place, &[before, after])?,
            }
            // A remainder loop is owed nothing.
            let is_owed = heir.products.iter().all(|it| !it.role.starts_with("remainder"));
            tagged.extend(is_owed.then_some((heir, tag)));
        }
        tagged.retain(|(_, tag)| plain.iter().all(|it| !has_fate(it, tag, Fate::is_fault)));
        for (heir, tag) in self.rng.choose_multiple(tagged, PLANTS) {
            let lines = latch_lines(after, &heir.place.function, &heir.place.header);
            let planted = run(&stripped(&|line| lines.contains(&line))?);
            let has = |fate| planted.iter().any(|it| has_fate(it, tag, |it| it == fate));
            match (has(Fate::Dropped), has(Fate::Unmatched)) {
                (true, _) => self.count("planted drops found"),
                (_, true) => {
                    self.keep("planted drops reported as unmatched", &heir.place, &[before, after])?
                }
                _ => self.keep("planted drops missed", &heir.place, &[before, after])?,
            }
        }
        Ok(())
    }

    fn of_steps(&mut self, before: &Module, pipeline: &str) -> io::Result<()> {
        let folder = tempfile::tempdir()?;
        let words = [
            "hints",
            "audit",
            "-",
            "--json",
            "--opt=opt-22",
            "--reduce-timeout=0",
            "--passes",
            pipeline,
            "--failures",
        ];
        let words =
            Vec::from_iter(words.map(OsString::from).into_iter().chain([folder.path().into()]));
        let output = process::run(
            &self.args.binary.path()?,
            &words,
            before.source.text().as_bytes(),
            Instant::now() + 10 * TIME,
        )?;
        if !matches!(output.status.code(), Some(0 | 1 | 3)) {
            return self.keep(
                "tests that end in an error",
                &String::from_utf8_lossy(&output.stderr).trim(),
                &[before],
            );
        }
        for line in String::from_utf8_lossy(&output.stdout).lines() {
            let found: serde_json::Value = serde_json::from_str(line)?;
            let word = |key: &str| found[key].as_str().unwrap_or_default();
            let place = format!("@{} %{}", word("function"), word("header"));
            if word("origin") == "original" {
                self.count("loops");
                if found["matched"] == true {
                    self.count("matched")
                } else {
                    self.keep("unmatched", &place, &[before])?
                }
            }
            if !word("pass").is_empty() {
                self.keep(&format!("{} by {}", word("verdict"), word("pass")), &place, &[before])?;
            }
        }
        Ok(())
    }
}

fn has_fate(found: &LoopAudit, hint: &str, test: impl Fn(Fate) -> bool) -> bool {
    found.hints.iter().any(|it| it.is_original && it.hint == hint && test(it.fate))
}

/// The last line, counted from 0, of the branch of each latch.
fn latch_lines(module: &Module, function: &str, header: &str) -> Vec<usize> {
    let Some(body) = module.function(function).and_then(|it| it.body.as_ref()) else {
        return Vec::new();
    };
    let cfg = irlaw_ir::Cfg::new(body);
    let own = cfg.loops().iter().filter(|it| body.blocks[it.header.index()].name == header);
    let ends = own.flat_map(|it| &it.latches).map(|it| body.terminator(*it).span.end);
    ends.map(|end| module.source.line(irlaw_ir::Span { start: end, end }) - 1).collect()
}
