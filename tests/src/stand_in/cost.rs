//! Times `irlaw opt` against opt alone, on modules that the pass leaves as they are.

use crate::corpus::Binary;
use crate::measure::{Usage, measure};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const PASS: &str = "-passes=instsimplify";

#[derive(clap::Args)]
pub struct Args {
    /// Modules, which are first simplified so that the pass finds nothing more to do
    #[arg(required = true)]
    modules: Vec<PathBuf>,
    #[arg(long, default_value_t = 21)]
    runs: usize,
    #[command(flatten)]
    irlaw: Binary,
}

pub fn run(args: &Args) -> io::Result<()> {
    let (folder, irlaw) = (tempfile::tempdir()?, args.irlaw.path()?);
    let settled = folder.path().join("settled.ll");
    println!(
        "| Module | Output | opt, ms | Ratio of wall times | Ratio of CPU times |\n|---|---|---:|---:|---:|"
    );
    for module in &args.modules {
        settle(module, &settled)?;
        for output in ["-S", "-disable-output"] {
            let time = |command: &mut Command| {
                command.args([PASS, output]).stdin(File::open(&settled)?).stdout(Stdio::null());
                let usage = measure(command.env("IRLAW_FLAGS", "--opt=opt-22"))?;
                let failed =
                    || io::Error::other(format!("{command:?} ended with {}", usage.status));
                usage.status.success().then_some(usage).ok_or_else(failed)
            };
            let both = |_| {
                Ok([time(&mut Command::new("opt-22"))?, time(Command::new(&irlaw).arg("opt"))?])
            };
            let runs: Vec<[Usage; 2]> =
                (0..args.runs.max(1)).map(both).collect::<io::Result<_>>()?;
            let median = |side: usize, of: fn(&Usage) -> std::time::Duration| {
                let mut times = Vec::from_iter(runs.iter().map(|run| of(&run[side])));
                times.sort();
                times[times.len() / 2].as_secs_f64()
            };
            let ratio = |of| median(1, of) / median(0, of);
            println!(
                "| `{}`, {} KB | `{output}` | {:.0} | {:.2} | {:.2} |",
                module.file_name().unwrap_or_default().display(),
                settled.metadata()?.len().div_ceil(1000),
                median(0, |it| it.wall) * 1e3,
                ratio(|it| it.wall),
                ratio(|it| it.cpu),
            );
        }
    }
    Ok(())
}

fn settle(module: &Path, settled: &Path) -> io::Result<()> {
    let mut opt = Command::new("opt-22");
    let status = opt
        .args(["-S", "-passes=instsimplify,instsimplify", "-o"])
        .args([settled, module])
        .status()?;
    status
        .success()
        .then_some(())
        .ok_or_else(|| io::Error::other(format!("opt refuses {}", module.display())))
}
