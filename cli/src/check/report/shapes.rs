//! What a sweep adds to a report, in words and as JSON.

use super::grid::{svg::Figure, text};
use crate::check::finding::Finding;
use crate::check::plan::Job;
use crate::check::sweep::Extent;
use crate::output::{STRONG, count, paint};
use crate::policy::Named;
use irlaw_checker::modules::global;
use irlaw_checker::shapes::Mark;
use irlaw_ir::printable;
use irlaw_ir::template::Shape;
use serde_json::{Value, json};

/// How many shapes a note names. JSON has them all.
const NAMED: usize = 8;
const LISTED: [Mark; 5] =
    [Mark::Refuted, Mark::Unsupported, Mark::Unknown, Mark::Bounded, Mark::Vacuous];

/// " for all 512 shapes of N = 1..16, M = 1..32", to follow a verdict.
pub fn scope(finding: &Finding) -> Option<String> {
    let (extent, mark) = (finding.extent?, Mark::of(&finding.verdict));
    let (all, range) = (extent.chart.count(finding.endian), &extent.range);
    let own = if mark.is_proved() { all } else { extent.chart.marked(finding.endian, mark).len() };
    Some(match all {
        1 => format!(" for {}", finding.job.unit.shape.as_ref()?),
        _ if own == all => format!(" for all {all} shapes of {range}"),
        _ => format!(" for {own} of the {all} shapes of {range}"),
    })
}

/// Which shape the details are of, where there are several.
pub fn smallest(finding: &Finding) -> Option<String> {
    let is_needed = finding.extent?.chart.count(finding.endian) > 1;
    let shape = finding.job.unit.shape.as_ref().filter(|_| is_needed)?;
    Some(format!("the smallest is {shape}"))
}

/// Names the shapes that are neither refuted nor plainly proved.
pub fn notes(finding: &Finding) -> Vec<String> {
    let Some(Extent { chart, .. }) = finding.extent else { return Vec::new() };
    let note = |mark: &Mark| {
        let shapes = chart.marked(finding.endian, *mark);
        let mut names = Vec::from_iter(shapes.iter().take(NAMED).map(|it| it.to_string()));
        names.extend((shapes.len() > NAMED).then(|| format!("and {} more", shapes.len() - NAMED)));
        let what = if *mark == Mark::Vacuous { "the proof is vacuous" } else { mark.name() };
        let is_news = !shapes.is_empty() && shapes.len() < chart.count(finding.endian);
        is_news
            .then(|| format!("{what} for {}: {}", count(shapes.len(), "shape"), names.join(", ")))
    };
    LISTED[1..].iter().filter_map(note).collect()
}

fn guard(extent: &Extent) -> Vec<String> {
    let order = match extent.chart.orders()[..] {
        [only] => format!(", on {}-endian targets", only.name()),
        _ => String::new(),
    };
    let lines = extent.guard.iter().flat_map(|guard| {
        let is_bounded = extent.chart.0.iter().any(|point| point.mark == Mark::Bounded);
        let bounds = if is_bounded { " and within its bounds" } else { "" };
        let words =
            format!("in this range{bounds}{order}, it holds exactly where: {}", guard.words);
        [words, format!("; WHERE {}", guard.formula)]
    });
    lines.collect()
}

/// The grid and the guard, unless all shapes have one verdict.
pub fn text(extent: &Extent, with_grid: bool, follows_gap: bool) -> Option<String> {
    let grid = (with_grid && !extent.chart.is_uniform()).then(|| extent.chart.grid()).flatten();
    let mut lines = grid.map_or(Vec::new(), |grid| [text::lines(&grid), vec!["".into()]].concat());
    if !lines.is_empty() && !follows_gap {
        lines.insert(0, String::new());
    }
    lines.extend(guard(extent).iter().map(|line| paint(STRONG, line)));
    lines.extend((with_grid && extent.guard.is_some()).then(String::new));
    let lines = Vec::from_iter(lines.iter().map(|line| format!("  {line}").trim_end().to_owned()));
    (!lines.is_empty()).then(|| lines.join("\n"))
}

pub fn figure(job: &Job, extent: &Extent) -> Option<Figure> {
    let [src, tgt] = job.names.each_ref().map(|name| global(name));
    let title = printable(&format!("{src} => {tgt} in {}", job.unit.name));
    let captions = [printable(&extent.range)].into_iter().chain(guard(extent)).collect();
    Some(Figure { title, captions, grid: extent.chart.grid()? })
}

pub fn values(shape: &Shape) -> Value {
    shape.0.iter().map(|(name, value)| (name.as_str(), *value)).collect()
}

pub fn json(finding: &Finding) -> Option<Value> {
    let Extent { range, chart, guard } = finding.extent?;
    let marked = |mark| chart.marked(finding.endian, mark);
    let mut object = json!({
        "range": range,
        "count": chart.count(finding.endian),
        "proved": marked(Mark::Proved).len() + marked(Mark::Vacuous).len(),
        "condition": guard.as_ref().map(|it| &it.words),
        "where": guard.as_ref().map(|it| &it.formula),
    });
    for mark in LISTED {
        object[mark.name()] = marked(mark).into_iter().map(values).collect();
    }
    Some(object)
}
