//! The scaling workload: common vector rewrites at growing lane counts. Each family has a right
//! form, and a wrong one whose target differs from its source in one lane.

mod arithmetic;
mod memory;
mod movement;
mod shapes;

pub use shapes::{Shape, shapes};

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write FAMILY-LANES.ll and FAMILY-LANES-wrong.ll into
    dir: PathBuf,
    /// The lane counts. `reduction` is written only for powers of two.
    #[arg(default_values_t = [4, 16, 64, 256], value_parser = lane_count())]
    lanes: Vec<u32>,
}

pub(crate) fn lane_count() -> impl clap::builder::TypedValueParser<Value = u32> {
    clap::value_parser!(u32).range(2..=32768)
}

pub fn run(args: &Args) -> io::Result<()> {
    std::fs::create_dir_all(&args.dir)?;
    cases(&args.lanes).iter().try_for_each(|case| case.write(&args.dir).map(drop))
}

type Family = fn(u32, bool) -> Rewrite;

const FAMILIES: [(&str, Family); 12] = [
    ("through-memory", memory::through_memory),
    ("scalarize", arithmetic::scalarize),
    ("narrow-shuffle", movement::narrow_shuffle),
    ("vectorize", memory::vectorize),
    ("reduction", movement::reduction),
    ("pack-mask", movement::pack_mask),
    ("average", arithmetic::average),
    ("saturate", arithmetic::saturate),
    ("variable-index", memory::variable_index),
    ("transpose", memory::transpose),
    ("multiply-halves", arithmetic::multiply_halves),
    ("divide", arithmetic::divide),
];

/// One rewrite at one size.
#[derive(Clone, Copy)]
pub struct Case {
    pub family: &'static str,
    pub lanes: u32,
    pub wrong: bool,
    make: Family,
}

/// Every case at these lane counts. The sizes of one form of one family are next to each other.
pub fn cases(lanes: &[u32]) -> Vec<Case> {
    let mut cases = Vec::new();
    for (family, make) in FAMILIES {
        let fits = |lanes: &&u32| family != "reduction" || lanes.is_power_of_two();
        for wrong in [false, true] {
            let case = |&lanes| Case { family, lanes, wrong, make };
            cases.extend(lanes.iter().filter(fits).map(case));
        }
    }
    cases
}

impl Case {
    pub fn name(&self) -> String {
        format!("{}-{}{}", self.family, self.lanes, if self.wrong { "-wrong" } else { "" })
    }

    pub fn expected(&self) -> &'static str {
        if self.wrong { "refuted" } else { "proved" }
    }

    /// Writes the case into `folder`, and returns the file.
    pub fn write(&self, folder: &Path) -> io::Result<PathBuf> {
        let path = folder.join(self.name() + ".ll");
        std::fs::write(&path, self.module())?;
        Ok(path)
    }

    fn module(&self) -> String {
        let Rewrite { result, parameters, src, tgt } = (self.make)(self.lanes, self.wrong);
        let mut text =
            format!("; EXPECT --endian little: {}\ntarget datalayout = \"e\"\n", self.expected());
        for (name, body) in [("src", src), ("tgt", tgt)] {
            let body = body.join("\n  ");
            text += &format!("\ndefine {result} @{name}({parameters}) {{\n  {body}\n}}\n");
        }
        text
    }
}

/// A signature and two bodies.
struct Rewrite {
    result: String,
    parameters: String,
    src: Vec<String>,
    tgt: Vec<String>,
}

/// Instructions, each given as a format string.
macro_rules! lines {
    ($($line:literal),* $(,)?) => { vec![$(format!($line)),*] };
}
use lines;

fn vector(lanes: u32, element: &str) -> String {
    format!("<{lanes} x {element}>")
}

fn constant(element: &str, lanes: impl IntoIterator<Item: Display>) -> String {
    let lanes: Vec<_> = lanes.into_iter().map(|lane| format!("{element} {lane}")).collect();
    format!("<{}>", lanes.join(", "))
}

/// A constant of `n` lanes that all hold `usual`, but for the last.
fn ending_in(element: &str, n: u32, usual: u32, last: u32) -> String {
    constant(element, (1..=n).map(|lane| if lane == n { last } else { usual }))
}

fn shuffle(ty: &str, value: &str, mask: &[impl Display]) -> String {
    let (lanes, mask) = (mask.len(), constant("i32", mask));
    format!("shufflevector {ty} {value}, {ty} poison, <{lanes} x i32> {mask}")
}
