//! docs/benchmarks.md. A section owns the text between its two marks, and one row of the targets.

use super::timing::{Ending, Timing};
use super::{Measured, Section, root};
use std::io;
use std::path::Path;

const PAGE: &str = "benchmarks.md";

fn target(section: Section) -> &'static str {
    match section {
        Section::Sample => {
            "| [LLVM's tests](#llvms-tests) | Decides 99% of what Alive2 decides in either mode, at a geometric mean of 25 times its speed |"
        }
        Section::Shapes => {
            "| [Large functions](#large-functions) | All decided, and 10 times the size costs at most 15 times the time and memory |"
        }
        Section::Limits => {
            "| [Limits](#limits) | Stops within 0.2 s of `--timeout`, and goes on past a pair that runs out of memory |"
        }
        Section::Families => {
            "| [Families](#families) | A geometric mean of 100 times Alive2's fastest mode, and no case under 10 times |"
        }
        Section::Growth => {
            "| [Growth](#growth) | All decided, and 8 times the lanes costs at most 12 times the time and memory |"
        }
        Section::Alive2 => {
            "| [Alive2's tests](#alive2s-tests) | Where both decide, a geometric mean of 20 times, and less total time |"
        }
        Section::Glam => {
            "| [glam](#glam) | Under 20 s and 1 GB on two threads, which are 1.7 times as fast as one |"
        }
        Section::Reading => "| [Reading](#reading) | 3 times as fast as `opt-22 -disable-output` |",
        Section::Startup => {
            "| [A small query](#a-small-query) | At most 3 times the cost of `irlaw --version` |"
        }
    }
}

pub fn target_row(section: Section, measured: &Measured) -> String {
    let (found, result) = match &measured.target {
        Some((found, true)) if measured.wrong.is_empty() => (found.as_str(), "met"),
        Some((found, _)) => (found.as_str(), "**missed**"),
        None => ("", "not measured"),
    };
    format!("{} {found} | {result} |", target(section))
}

/// Rewrites one section of the page in `folder`, which starts as a copy of the project's.
pub fn update(folder: &Path, section: Section, measured: &Measured) -> io::Result<()> {
    let path = folder.join(PAGE);
    let old = if path.exists() { path.clone() } else { root().join("docs").join(PAGE) };
    let new = rewritten(&std::fs::read_to_string(&old)?, section, measured, &hardware());
    let lost =
        || format!("{}: the marks or the row of `{}` are gone", old.display(), section.name());
    let new = new.ok_or_else(|| io::Error::other(lost()))?;
    std::fs::create_dir_all(folder)?;
    if let Some(plot) = &measured.plot {
        std::fs::write(path.with_extension("svg"), plot)?;
    }
    std::fs::write(path, new)
}

fn rewritten(page: &str, section: Section, measured: &Measured, hardware: &str) -> Option<String> {
    let [begin, end] = ["begin", "end"].map(|mark| format!("<!-- {mark} {} -->", section.name()));
    let (before, rest) = page.split_once(&begin)?;
    let (after, text) = (rest.split_once(&end)?.1, &measured.text);
    let page = format!("{before}{begin}\n\nOn {hardware}. {text}\n{end}{after}");
    let row = page.lines().find(|line| line.starts_with(target(section)))?;
    Some(page.replacen(row, &target_row(section, measured), 1))
}

fn hardware() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    let model = model.map_or(std::env::consts::ARCH, |model| model.1.trim());
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    format!("{cores} cores of {model} ({})", std::env::consts::OS)
}

pub fn table<'a>(
    head: impl IntoIterator<Item = &'a str>,
    rows: impl IntoIterator<Item = Vec<String>>,
) -> String {
    let head = Vec::from_iter(head);
    let mut text = format!("| {} |\n|---|{}\n", head.join(" | "), "---:|".repeat(head.len() - 1));
    text.extend(rows.into_iter().map(|row| format!("| {} |\n", row.join(" | "))));
    text
}

/// Two or more significant digits.
pub fn figure(value: f64) -> String {
    let decimals = [20.0, 2.0].into_iter().filter(|bound| value < *bound).count();
    format!("{value:.decimals$}")
}

/// Milliseconds, with a mark unless the verdict was the right one.
pub fn cell(timing: &Timing) -> String {
    let time = figure(timing.seconds * 1e3);
    match timing.ending {
        Ending::Right => time,
        Ending::Wrong => format!("{time} wrong"),
        Ending::GaveUp => format!("{time} ?"),
        Ending::Timeout => format!(">{time}"),
        Ending::Skipped => format!("(>{time})"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::ValueEnum;

    #[test]
    fn each_section_replaces_its_own_part_and_no_more() {
        let measured = |text: &str, met| {
            let target = Some((format!("{text} times"), met));
            Measured { target, text: text.into(), ..Measured::default() }
        };
        let mut page = std::fs::read_to_string(root().join("docs").join(PAGE)).unwrap();
        for &section in Section::value_variants() {
            page = rewritten(&page, section, &measured("ONE", true), "a CPU").unwrap();
        }
        let page = rewritten(&page, Section::Glam, &measured("TWO", false), "a CPU").unwrap();
        let parts =
            ["a CPU. ONE", "| ONE times | met |", "a CPU. TWO", "| TWO times | **missed** |"];
        assert_eq!(parts.map(|part| page.matches(part).count()), [8, 8, 1, 1]);
    }
}
