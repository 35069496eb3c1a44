//! `irlaw-dev bench`: irlaw and its peers side by side. Each section measures, and rewrites its
//! part of docs/benchmarks.md.

mod families;
mod limits;
mod modules;
mod page;
mod plot;
mod ratios;
mod sample;
mod shapes;
mod suite;
mod timing;
mod tools;

use crate::{corpus, root, workload};
use clap::ValueEnum;
use rayon::prelude::*;
use std::io;
use std::path::PathBuf;
use tools::Tools;

#[derive(clap::Args)]
#[command(after_help = "ALIVE_TV names alive-tv. Solvers and LLVM 22 are taken from PATH.")]
pub struct Args {
    /// The sections to run [default: all that have their inputs]
    sections: Vec<Section>,
    /// The CPU seconds that a peer gets for one case
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = seconds())]
    limit: u32,
    /// The CPU seconds that irlaw gets for one case of a family or a shape
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = seconds())]
    irlaw_limit: u32,
    /// How many processes run at once, in the sections that count only CPU time
    #[arg(long, default_value = "2")]
    jobs: std::num::NonZeroUsize,
    /// The lane counts at which every tool runs
    #[arg(long, value_delimiter = ',', default_value = "4,16,64,256")]
    #[arg(value_parser = workload::lane_count())]
    lanes: Vec<u32>,
    /// The lane counts at which irlaw is compared with itself on an eighth of the lanes
    #[arg(long, value_delimiter = ',', default_value = "1024,4096")]
    #[arg(value_parser = clap::value_parser!(u32).range(16..=32768))]
    large_lanes: Vec<u32>,
    /// A folder of Alive2's tests, with an index.tsv
    #[arg(long, value_name = "DIR")]
    alive2_cases: Option<PathBuf>,
    /// The folder of LLVM's tests, as `irlaw-dev survey` takes it
    #[arg(long, value_name = "DIR")]
    llvm_cases: Option<PathBuf>,
    /// How many of the functions that those tests change are in the sample
    #[arg(long, value_name = "N", default_value = "600")]
    functions: std::num::NonZeroUsize,
    /// What picks that sample
    #[arg(long, default_value = "1")]
    seed: u64,
    /// The folder with before.ll and after.ll that scripts/glam makes
    #[arg(long, value_name = "DIR")]
    glam: Option<PathBuf>,
    /// The folder for benchmarks.md and benchmarks.svg [default: docs]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    irlaw: corpus::Binary,
}

fn seconds() -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(1..=3600)
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Section {
    Startup,
    Reading,
    Glam,
    Growth,
    Shapes,
    Limits,
    Families,
    Alive2,
    Sample,
}

impl Section {
    fn name(self) -> String {
        self.to_possible_value().expect("no section is hidden").get_name().to_owned()
    }
}

/// What a section found.
#[derive(Default)]
struct Measured {
    /// What was measured, and whether that meets the section's target.
    target: Option<(String, bool)>,
    text: String,
    plot: Option<String>,
    /// The cases on which irlaw gave a wrong verdict.
    wrong: Vec<String>,
}

pub fn run(args: &Args) -> io::Result<()> {
    let tools = Tools::find(&args.irlaw.path()?)?;
    let out = args.out.clone().unwrap_or(root().join("docs"));
    let chosen = if args.sections.is_empty() { Section::value_variants() } else { &args.sections };
    let mut faults = Vec::new();
    for &section in chosen {
        let (name, start) = (section.name(), std::time::Instant::now());
        match measure(section, args, &tools) {
            Ok(Some(measured)) => {
                println!("## {name} ({:.0?})\n\n{}", start.elapsed(), measured.text);
                println!("{}\n", page::target_row(section, &measured));
                page::update(&out, section, &measured)?;
                faults.extend(measured.wrong.iter().map(|case| format!("wrong verdict: {case}")));
            }
            Ok(None) if args.sections.is_empty() => eprintln!("{name}: not run, for want of input"),
            Ok(None) => faults.push(format!("{name}: its folder was not given; see --help")),
            Err(error) => faults.push(format!("{name}: {error}")),
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(io::Error::other(faults.join("\n"))) }
}

fn measure(section: Section, args: &Args, tools: &Tools) -> io::Result<Option<Measured>> {
    let folder = |path: &Option<PathBuf>| path.as_deref().map(std::path::absolute).transpose();
    let (glam, cases) = (folder(&args.glam)?, folder(&args.alive2_cases)?);
    match section {
        Section::Startup => Some(modules::startup(tools)),
        Section::Reading => glam.map(|glam| modules::reading(tools, &glam)),
        Section::Glam => glam.map(|glam| modules::glam(tools, &glam)),
        Section::Growth => Some(families::growth(args, tools)),
        Section::Shapes => Some(shapes::measure(args, tools)),
        Section::Limits => Some(limits::measure_all(tools)),
        Section::Sample => folder(&args.llvm_cases)?.map(|it| sample::compare(args, tools, &it)),
        Section::Families => Some(families::compare(args, tools)),
        Section::Alive2 => cases.map(|cases| suite::compare(args, tools, &cases)),
    }
    .transpose()
}

impl Args {
    /// The result of `work` on each item, `jobs` at a time.
    fn each<I: Sync, R: Send>(
        &self,
        items: &[I],
        work: impl Fn(&I) -> io::Result<R> + Sync + Send,
    ) -> io::Result<Vec<R>> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.get()).build();
        pool.map_err(io::Error::other)?
            .install(|| items.par_iter().with_max_len(1).map(work).collect())
    }
}
