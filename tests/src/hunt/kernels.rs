//! Compiles `tests/kernels` for three targets, and checks five passes on each kernel.

use super::case::Case;
use super::{Tally, answer, llvm, on_deep_stack};
use irlaw_checker::refine::{Cache, Options, Verdict, is_unchanged};
use irlaw_ir::Module;
use std::io;
use std::time::Duration;

const SOURCES: [&str; 3] = [
    include_str!("../../kernels/vectors.c"),
    include_str!("../../kernels/bits.c"),
    include_str!("../../kernels/loops.c"),
];
const TARGETS: [(&str, &str); 3] =
    [("x86_64", "-march=x86-64-v2"), ("aarch64_be", "-march=armv8-a"), ("s390x", "-march=z15")];
/// Each pass that is checked, after the passes that prepare what the one before it left.
const STAGES: [(&str, &str); 5] = [
    ("verify", "sroa"),
    ("early-cse,simplifycfg", "instcombine"),
    ("verify", "slp-vectorizer"),
    ("verify", "vector-combine"),
    (
        "loop-mssa(loop-rotate,licm),loop(indvars),simplifycfg,instcombine,loop-simplify",
        "loop-vectorize",
    ),
];
const SCALAR_TURNS: u32 = 3;
const TRAP_TIME: Duration = Duration::from_secs(60);
/// How the loop vectorizer begins the step of its vector loop. The number of lanes follows.
const VECTOR_STEP: &str = "  %index.next = add nuw i64 %index, ";

#[derive(clap::Args)]
pub struct Args {
    /// The time for each pair
    #[arg(long, value_name = "SECONDS", default_value = "5")]
    timeout: u64,
    /// Write the pairs that are neither proved nor bounded here
    #[arg(long, value_name = "DIR")]
    out: Option<std::path::PathBuf>,
}

/// What one pass made of one kernel.
pub struct Rewrite {
    pass: &'static str,
    name: String,
    pub rest: String,
    pub functions: [String; 2],
    pub options: Options,
}

impl Rewrite {
    pub fn case(&self) -> io::Result<Case> {
        self.with_target(&self.functions[1])
    }

    fn with_target(&self, tgt: &str) -> io::Result<Case> {
        let case = Case::of(&self.rest, &self.functions[0], tgt, &self.options);
        case.ok_or_else(|| io::Error::other(format!("{} cannot be read", self.name)))
    }

    /// Whether undefined behaviour in the vector loop would be found within the bounds.
    fn reaches_vector_body(&self) -> io::Result<bool> {
        let trap = format!("  call void @llvm.assume(i1 false)\n{VECTOR_STEP}");
        let mut case = self.with_target(&self.functions[1].replace(VECTOR_STEP, &trap))?;
        case.options.timeout = TRAP_TIME;
        Ok(matches!(case.verdict(&Cache::default()), Verdict::Refuted(_)))
    }
}

fn compile(target: &str, processor: &str) -> io::Result<Module> {
    let triple = format!("--target={target}-linux-gnu");
    let unoptimized = ["-O2", "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names"];
    let rest = [&triple, processor, "-std=c23", "-S", "-emit-llvm", "-o", "-", "-x", "c", "-"];
    // Without interleaving, one turn of a vector loop is a few turns of the scalar one.
    let flags = [&unoptimized[..], &["-fno-unroll-loops"], &rest].concat();
    llvm::read(&llvm::tool("clang-22", &flags, &SOURCES.concat())?)
}

/// With this many back edges, the source can match a turn of the vector loop and one more element.
fn turns(tgt: &str) -> u32 {
    let lanes = tgt.lines().find_map(|line| line.strip_prefix(VECTOR_STEP)?.parse().ok());
    lanes.unwrap_or(SCALAR_TURNS)
}

/// The rewrites of every kernel, changed or not.
pub fn rewrites(timeout: Duration) -> io::Result<Vec<Rewrite>> {
    let mut all = Vec::new();
    for (target, processor) in TARGETS {
        let mut module = compile(target, processor)?;
        for (preparation, pass) in STAGES {
            let before = llvm::optimize(module.source.text(), preparation)?;
            module = llvm::optimize(before.source.text(), pass)?;
            for function in before.functions.iter().filter(|function| function.body.is_some()) {
                let (rest, functions) = llvm::side_by_side([&before, &module], &function.name)?;
                let unroll = Some(turns(&functions[1]));
                let options = Options {
                    src_unroll: unroll,
                    tgt_unroll: unroll,
                    timeout,
                    ..Options::default()
                };
                let name = format!("{}.{target}.{pass}", function.name);
                all.push(Rewrite { pass, name, rest, functions, options });
            }
        }
    }
    Ok(all)
}

pub fn run(args: &Args) -> io::Result<()> {
    on_deep_stack(|| count(args))?.report()
}

fn count(args: &Args) -> io::Result<Tally> {
    let (mut tally, cache) = (Tally::default(), Cache::default());
    for rewrite in rewrites(Duration::from_secs(args.timeout))? {
        let case = rewrite.case()?;
        let verdict = (!is_unchanged(case.pair())).then(|| case.verdict(&cache));
        let name = verdict.as_ref().map_or("unchanged", Verdict::name);
        tally.add(format!("{}: {name}", rewrite.pass), 1);
        tally.add(format!("all: {name}"), 1);
        if rewrite.functions[1].contains(VECTOR_STEP) {
            let reached = if rewrite.reaches_vector_body()? { "reached" } else { "not reached" };
            tally.add(format!("vector loops: {reached} within the bound"), 1);
        }
        let why = match verdict {
            Some(it @ (Verdict::Unknown(_) | Verdict::Unsupported { .. })) => answer::reason(&it),
            Some(Verdict::Refuted(found)) => format!("{:?} at {:?}", found.fault, found.site),
            _ => continue,
        };
        println!("{}: {name}: {why}", rewrite.name);
        if let Some(folder) = &args.out {
            case.save(folder, &rewrite.name, name, &why)?;
        }
    }
    Ok(tally)
}

#[test]
#[ignore = "needs clang-22 and opt-22"]
fn no_pass_is_refuted_on_a_kernel() {
    let tally = on_deep_stack(|| count(&Args { timeout: 1, out: None })).unwrap();
    tally.report().unwrap();
    assert_eq!(tally.sum("all: "), 20 * TARGETS.len() * STAGES.len());
    assert_eq!(tally.sum("all: refuted") + tally.sum("all: unsupported"), 0);
    assert_eq!(tally.sum("vector loops: not reached"), 0);
    assert!(tally.sum("vector loops: reached") > 0);
}
