//! The flags of `irlaw check`.

use super::shard::Shard;
use crate::policy::{Orders, PaddingArgs};
use clap::builder::RangedI64ValueParser;
use clap::value_parser;
use irlaw_checker::modules::{Brief, Stems};
use irlaw_checker::refine::Options;
use irlaw_ir::template::Shape;
use irlaw_report::Named;
use irlaw_smt::Room;
use irlaw_smt::solver::Backend;
use irlaw_spec::layout::Endian;
use std::path::PathBuf;
use std::time::Duration;

pub const MAX_UNROLL: u32 = 65_536;
pub const MAX_VSCALE: u32 = 1024;
pub const MAX_SECONDS: u32 = 1_000_000;
const MAX_JOBS: u32 = 1024;
/// A large function has dozens of steps in a row, so all jobs reach their limit at once.
const MEGABYTES_OF_A_STEP: u32 = 500;

#[derive(clap::Args)]
#[command(
    args_override_self = true,
    group = clap::ArgGroup::new("optimizer").args(["passes", "run_lines"]),
    after_help = "\
The one-dash flags of alive-tv work too: -src-unroll=2, -smt-to=500, -disable-undef-input, ...
Exit status: 0 proved, 1 refuted, 2 bad input, 3 bounded, unknown or unsupported.

Examples:
  irlaw check fold.ll --endian both
  irlaw check fold-with-FOR-line.ll --svg grid.svg
  irlaw check before.ll after.ll
  irlaw check module.ll --passes O2 --each-pass
  irlaw check llvm/test/Transforms/GVN --run-lines --quiet"
)]
pub struct Args {
    /// Files or folders with @src and @tgt, or two modules BEFORE and AFTER; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The name of the source function
    #[arg(long, value_name = "NAME", default_value = "src", allow_hyphen_values = true)]
    pub src_fn: String,
    /// The name of the target function
    #[arg(long, value_name = "NAME", default_value = "tgt", allow_hyphen_values = true)]
    pub tgt_fn: String,
    /// Check only this function; may be repeated
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    pub func: Vec<String>,
    /// Check only the Kth of N stable shares of the pairs
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
    /// Solve functions that did not change too
    #[arg(long)]
    pub always_verify: bool,
    /// Of a file with a FOR line, check only the shapes with these values, such as N=3,M=7
    #[arg(long, value_name = "VALUES", conflicts_with = "optimizer")]
    pub shape: Option<Shape>,

    /// Run opt with this pipeline, and check each function that it changes
    #[arg(long, value_name = "P", help_heading = "Optimizer", conflicts_with_all = ["src_fn", "tgt_fn"])]
    pub passes: Option<String>,
    /// Run the opt commands of each file's RUN lines, and check each function that they change
    #[arg(long, help_heading = "Optimizer", conflicts_with_all = ["src_fn", "tgt_fn"])]
    pub run_lines: bool,
    /// Give opt this flag too, such as -mattr=+avx2; may be repeated
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    #[arg(help_heading = "Optimizer", requires = "optimizer")]
    pub opt_arg: Vec<String>,
    /// Check each pass of the pipeline apart
    #[arg(long, help_heading = "Optimizer", requires = "optimizer")]
    pub each_pass: bool,
    /// The opt to run [default: the newest on PATH]
    #[arg(long, value_name = "PATH", help_heading = "Optimizer", requires = "optimizer")]
    pub opt: Option<PathBuf>,
    /// The time for one run of opt, and for the search for a guilty pass
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = seconds)]
    #[arg(help_heading = "Optimizer", requires = "optimizer")]
    pub opt_timeout: Duration,
    /// The time for reducing each function that opt gets wrong; 0 leaves them as they are
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds_or_zero)]
    #[arg(help_heading = "Optimizer", requires = "optimizer")]
    pub reduce_timeout: Duration,
    /// How irlaw answers llvm-reduce: it exits with 0 if the file's function fails in this way
    #[arg(long, hide = true, requires = "passes")]
    pub fails_as: Option<String>,
    /// Whether these are the flags of `irlaw opt`, which says nothing unless a pair is refuted.
    #[arg(skip)]
    pub stands_in: bool,

    /// Require that the source refines the target too
    #[arg(long, help_heading = "Meaning")]
    pub bidirectional: bool,
    /// The byte order [default: the module's]
    #[arg(long, value_name = "ORDER", help_heading = "Meaning")]
    pub endian: Option<Orders>,
    #[command(flatten, next_help_heading = "Meaning")]
    pub padding: PaddingArgs,
    /// Assume that no input is undef
    #[arg(long)]
    pub disable_undef_input: bool,
    /// Assume that no input is poison
    #[arg(long)]
    pub disable_poison_input: bool,
    /// Only unroll loops, and let the source take each back edge so often, up to 65536
    #[arg(long, value_name = "N", value_parser = unroll())]
    pub src_unroll: Option<u32>,
    /// The same for the target
    #[arg(long, value_name = "N", value_parser = unroll())]
    pub tgt_unroll: Option<u32>,
    /// The greatest vscale to check, up to 1024
    #[arg(long, value_name = "N", default_value = "16")]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(MAX_VSCALE)))]
    pub max_vscale: u32,

    /// The time for each pair, or for each of its shapes, such as 0.5
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    #[arg(help_heading = "Effort")]
    pub timeout: Duration,
    /// The memory for each pair [default: 2500, or 500 with --each-pass]
    #[arg(long, value_name = "MB", help_heading = "Effort")]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pub max_memory: Option<u32>,
    /// How many pairs to check at once [default: the number of cores]
    #[arg(long, short, value_name = "N", help_heading = "Effort")]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(MAX_JOBS)))]
    pub jobs: Option<u32>,
    /// What decides the obligations that simplifying and testing leave
    #[arg(long, default_value = "auto", value_parser = crate::policy::parser::<Backend>(), help_heading = "Effort")]
    pub solver: Backend,
    /// Stop at the first refuted pair
    #[arg(long, help_heading = "Effort")]
    pub fail_fast: bool,

    /// Print one JSON object for each pair and byte order
    #[arg(long, conflicts_with = "format", help_heading = "Output")]
    pub json: bool,
    /// The form of the report
    #[arg(long, default_value = "human", help_heading = "Output")]
    pub(super) format: Format,
    /// Leave out proved pairs and the details of counterexamples
    #[arg(long, short, help_heading = "Output")]
    pub quiet: bool,
    /// Show where the time went, on standard error
    #[arg(long, help_heading = "Output")]
    pub stats: bool,
    /// Append the JSON objects to this file; many processes may do so at once
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub report: Option<PathBuf>,
    /// An earlier --report, whose refutations do not set the exit status
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub known: Option<PathBuf>,
    /// Write each pair's obligations there, as SMT-LIB
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub emit_smt: Option<PathBuf>,
    /// Write the inputs and the proofs there, for `irlaw recheck`
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub certificate: Option<PathBuf>,
    /// Let the certificate prove each formula as the specification gives it, with no simplifier
    #[arg(long, help_heading = "Output", requires = "certificate")]
    pub unsimplified: bool,
    /// Where to write the smallest refuted shape, and each function that opt gets wrong [default for
    /// those: the current folder]
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub failures: Option<PathBuf>,
    /// Draw the grid of each file with a FOR line there
    #[arg(long, value_name = "FILE", help_heading = "Output", conflicts_with = "optimizer")]
    pub svg: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Human,
    Json,
    Alive,
}

impl Args {
    pub fn runs_opt(&self) -> bool {
        self.passes.is_some() || self.run_lines
    }

    pub fn writes_artifacts(&self) -> bool {
        self.certificate.is_some() || self.emit_smt.is_some()
    }

    /// The flags that give another run the same question, but for the byte order.
    pub fn meaning(&self) -> Vec<String> {
        let (own, usual) = (self.options(Endian::Little), Options::default());
        let flag = |name: &str, value: String, usual: String| {
            (value != usual).then(|| format!("--{name}={value}"))
        };
        let flags = [
            self.bidirectional.then(|| "--bidirectional".into()),
            self.disable_undef_input.then(|| "--disable-undef-input".into()),
            self.disable_poison_input.then(|| "--disable-poison-input".into()),
            flag("padding", own.padding.name().into(), usual.padding.name().into()),
            flag("padding-at", own.padding_at.name().into(), usual.padding_at.name().into()),
            flag("max-vscale", own.max_vscale.to_string(), usual.max_vscale.to_string()),
            own.src_unroll.map(|bound| format!("--src-unroll={bound}")),
            own.tgt_unroll.map(|bound| format!("--tgt-unroll={bound}")),
        ];
        flags.into_iter().flatten().collect()
    }

    /// The flags that give it the same means.
    pub fn effort(&self) -> [String; 3] {
        [
            format!("--timeout={}", self.timeout.as_secs_f64()),
            format!("--max-memory={}", self.room().megabytes()),
            format!("--solver={}", self.solver.name()),
        ]
    }

    fn room(&self) -> Room {
        let megabytes = self.max_memory.or(self.each_pass.then_some(MEGABYTES_OF_A_STEP));
        megabytes.map_or(Room::WHOLE, Room::of_megabytes)
    }

    pub fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }

    /// The byte orders that the verdict is for, given the module's own.
    pub fn orders(&self, own: Endian) -> Vec<Endian> {
        self.endian.map_or(vec![own], Orders::endians)
    }

    pub fn stems(&self) -> Stems<'_> {
        Stems { src: &self.src_fn, tgt: &self.tgt_fn }
    }

    pub fn brief(&self) -> Brief {
        Brief {
            options: self.options(Endian::Little),
            bidirectional: self.bidirectional,
            // A pass knows the byte order, and may rightly use it.
            tries_other_order: self.endian.is_none() && !self.runs_opt(),
        }
    }

    pub fn options(&self, endian: Endian) -> Options {
        Options {
            endian: Some(endian),
            padding: self.padding.padding,
            padding_at: self.padding.padding_at,
            undef_input: !self.disable_undef_input,
            poison_input: !self.disable_poison_input,
            src_unroll: self.src_unroll,
            tgt_unroll: self.tgt_unroll,
            max_vscale: self.max_vscale,
            timeout: self.timeout,
            room: self.room(),
            only_unrolls: false,
            unsimplified: false,
        }
    }
}

pub fn unroll() -> RangedI64ValueParser<u32> {
    value_parser!(u32).range(0..=i64::from(MAX_UNROLL))
}

pub fn seconds_or_zero(text: &str) -> Result<Duration, String> {
    if text.parse() == Ok(0.0) { Ok(Duration::ZERO) } else { seconds(text) }
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    match text.parse::<f64>() {
        Ok(seconds) if seconds > 0.0 && seconds <= f64::from(MAX_SECONDS) => {
            Ok(Duration::from_secs_f64(seconds))
        }
        _ => Err(format!("give a number of seconds above 0, up to {MAX_SECONDS}")),
    }
}
