//! `irlaw prove`.

use crate::files::{Input, io_error};
use crate::output::{self, BAD, GOOD, UNSURE, paint};
use crate::status::Status;
use indicatif::{ProgressBar, ProgressStyle};
use irlaw_ir::{Error, printable};
use irlaw_proofs::{
    Certificate, Evidence, Finding, Law, Report, Support, Verdict, catalogue, page, prove,
};
use irlaw_report::count;
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "\
The exit status is 0 if each law has its expected verdict, even where that is `refuted`. It is 1 if
one has another, and 3 if one is undecided. A law that expects nothing gives 0 if it is proved, and 1
if it is refuted. The laws for all sizes need Z3.

Examples:
  irlaw prove
  irlaw prove round-trip-through-a-wider-integer
  irlaw prove --out evidence --unsimplified && irlaw recheck evidence")]
pub struct Args {
    /// A law's name, or a `.toml` file with a law of your own [default: all]
    #[arg(value_name = "LAW")]
    laws: Vec<String>,
    /// List the laws, and prove nothing
    #[arg(long, conflicts_with_all = ["out", "page"])]
    list: bool,
    /// Write a certificate and the results page there
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Prove each finite law's formula as the specification gives it, with no simplifier
    #[arg(long, conflicts_with = "list")]
    unsimplified: bool,
    /// Past N and M of 8, go on while one law in one configuration has at most so many clauses
    #[arg(long, value_name = "CLAUSES", default_value = "50000", requires = "unsimplified")]
    budget: usize,
    /// Write the results page to this file
    #[arg(long, value_name = "FILE")]
    page: Option<PathBuf>,
    /// Print one JSON object for each law
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Status, Error> {
    let laws = chosen(&args.laws)?;
    if args.list {
        laws.iter().for_each(|law| list(args, law));
        return Ok(Status::Success);
    }
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed} {wide_msg}");
    let total = laws.iter().map(|law| law.questions.len() as u64).sum();
    let bar = ProgressBar::new(total).with_style(style.expect("the template is valid"));
    let evidence = match args.out.is_some() || args.page.is_some() {
        _ if args.unsimplified => Evidence::Unsimplified { budget: args.budget },
        true => Evidence::Simplified,
        false => Evidence::None,
    };
    let reports = prove(&laws, evidence, &|law| {
        bar.set_message(law.name.clone());
        bar.inc(1);
    });
    bar.finish_and_clear();
    let reports = reports?;
    let status = print(args, &reports);
    if let Some(path) = &args.page {
        let failed = |error| io_error(&path.display().to_string(), "cannot write", &error);
        crate::atomic::write(path, page(&reports).as_bytes()).map_err(failed)?;
    }
    if let Some(folder) = &args.out {
        let certificate = Certificate::of_laws(reports);
        crate::interrupts::uninterrupted(|| certificate.write(folder))?;
    }
    Ok(status)
}

fn chosen(names: &[String]) -> Result<Vec<Law>, Error> {
    let (mut built_in, mut laws) = (catalogue()?, Vec::<Law>::new());
    for name in names {
        let law = match built_in.iter().position(|law| law.name == *name) {
            Some(index) => built_in.remove(index),
            None if laws.iter().any(|law| law.name == *name) => continue,
            None if name.ends_with(".toml") => {
                let stem = Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
                Law::parse(&stem, Input::read(Path::new(name))?.source)?
            }
            None => {
                return Err(Error::in_file(
                    name,
                    "there is no such law; `irlaw prove --list` has them",
                ));
            }
        };
        if laws.iter().any(|other| other.name == law.name) {
            return Err(Error::in_file(name, "another law has this name"));
        }
        laws.push(law);
    }
    Ok(if names.is_empty() { built_in } else { laws })
}

fn describe(law: &Law) -> serde_json::Value {
    json!({
        "law": law.name,
        "expected": law.expected_overall().map(Verdict::name),
        "scope": law.scope,
        "statement": law.statement,
        "source": law.source,
        "rests_on_z3": law.rests_on_z3(),
    })
}

fn list(args: &Args, law: &Law) {
    match args.json {
        true => output::json(&describe(law)),
        false => output::line(format!("{:44}  {}", law.name, printable(&law.statement))),
    }
}

fn status(finding: &Finding) -> Status {
    match (finding.overall(), finding.expected) {
        (Verdict::Unknown, _) | (Verdict::Bounded, None) => Status::Undecided,
        (verdict, expected) => Status::finding_if(verdict != expected.unwrap_or(Verdict::Proved)),
    }
}

fn detail(finding: &Finding) -> String {
    let open = finding.open_beyond.as_ref();
    open.map_or(finding.detail.clone(), |why| format!("at the sizes past its proofs: {why}"))
}

fn print(args: &Args, reports: &[Report]) -> Status {
    for report in reports {
        if args.json { print_json(report) } else { print_text(args, report) }
    }
    let expected = Vec::from_iter(reports.iter().filter_map(Report::is_as_expected));
    if !args.json && !expected.is_empty() {
        let good = expected.iter().filter(|it| **it).count();
        output::line(format!("\n{good} of {} as expected", count(expected.len(), "law")));
    }
    reports.iter().flat_map(|report| &report.findings).map(status).collect()
}

fn print_json(report: &Report) {
    let configuration = |it: &Finding| {
        let mut object = json!({
            "configuration": it.config.to_string(),
            "expected": it.expected.map(Verdict::name),
            "verdict": it.overall().name(),
            "detail": detail(it),
        });
        it.ground.inspect(|ground| object["rests_on"] = json!(ground));
        it.up_to.inspect(|level| object["up_to"] = json!(level));
        object
    };
    let mut object = describe(report.law);
    object["verdict"] = report.verdict().name().into();
    object["as_expected"] = report.is_as_expected().into();
    if let Some(unknown) = report.findings.iter().find(|it| it.overall() == Verdict::Unknown) {
        object["reason"] = detail(unknown).into();
    }
    object["configurations"] = report.findings.iter().map(configuration).collect();
    output::json(&object);
}

/// Counterexamples that are expected appear only for laws that were named.
fn print_text(args: &Args, report: &Report) {
    let in_full = !args.laws.is_empty();
    let mark = match (report.findings.iter().map(status).collect(), report.is_as_expected()) {
        (Status::Success, _) => paint(GOOD, "ok     "),
        (Status::Undecided, None) => paint(UNSURE, format!("{:7}", report.verdict().name())),
        (Status::Undecided, _) => paint(UNSURE, "unknown"),
        (_, None) => paint(BAD, "refuted"),
        _ => paint(BAD, "FAILED "),
    };
    output::line(format!("{mark} {:44}  {}", report.law.name, verdicts(report)));
    let indented =
        |text: &str| text.lines().for_each(|it| output::line(format!("        {}", printable(it))));
    if in_full {
        indented(&format!("{}\nscope: {}", report.law.statement, report.law.scope));
    }
    if in_full || args.unsimplified {
        Support::of(report).iter().for_each(|support| indented(&support.to_string()));
    }
    let is_shown =
        |it: &&Finding| status(it) != Status::Success || in_full && !it.detail.is_empty();
    let mut shown = Vec::from_iter(report.findings.iter().filter(is_shown));
    shown.dedup_by(|a, b| a.overall() == Verdict::Unknown && detail(a) == detail(b));
    for finding in shown {
        let expected = finding.expected.map(|it| format!(", expected {}", it.name()));
        let (config, verdict, detail) = (finding.config, finding.overall().name(), detail(finding));
        let heading = format!("{config}: {verdict}{}", expected.unwrap_or_default());
        indented(&Vec::from_iter([&*heading].into_iter().chain(detail.lines())).join("\n  "));
    }
}

/// "proved", or "proved for little; refuted for big".
fn verdicts(report: &Report) -> String {
    let verdicts =
        std::collections::BTreeSet::from_iter(report.findings.iter().map(Finding::overall));
    let part = |verdict: &Verdict| {
        let configs = report.findings.iter().filter(|it| it.overall() == *verdict);
        let configs = Vec::from_iter(configs.map(|it| it.config.to_string())).join(", ");
        match verdicts.len() {
            1 if report.law.rests_on_z3() && *verdict == Verdict::Proved => {
                "proved for all sizes".into()
            }
            1 => verdict.name().to_owned(),
            _ => format!("{} for {configs}", verdict.name()),
        }
    };
    Vec::from_iter(verdicts.iter().map(part)).join("; ")
}
