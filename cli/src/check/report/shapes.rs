//! What a sweep adds to a report, in words and as JSON.

use super::grid::{svg::Figure, text};
use crate::check::finding::Finding;
use crate::check::plan::Job;
use crate::output::{STRONG, paint};
use irlaw_checker::modules::global;
use irlaw_checker::shapes::Extent;
use irlaw_checker::shapes::Mark;
use irlaw_ir::printable;
use irlaw_ir::template::Shape;
use irlaw_report::shapes::{self, LISTED, guard};
use serde_json::{Value, json};

/// " for all 512 shapes of N = 1..16, M = 1..32", to follow a verdict.
pub fn scope(finding: &Finding) -> Option<String> {
    let (shape, mark) = (finding.job.unit.shape.as_ref()?, Mark::of(&finding.verdict));
    Some(format!(" {}", shapes::scope(finding.extent?, finding.endian, shape, mark)))
}

pub fn notes(finding: &Finding) -> Vec<String> {
    finding.extent.map_or(Vec::new(), |extent| shapes::notes(&extent.chart, finding.endian))
}

/// Which shape the details are of, where there are several.
pub fn smallest(finding: &Finding) -> Option<String> {
    let is_needed = finding.extent?.chart.count(finding.endian) > 1;
    let shape = finding.job.unit.shape.as_ref().filter(|_| is_needed)?;
    Some(format!("the smallest is {shape}"))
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
