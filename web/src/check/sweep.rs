//! A file with a `FOR` line: each pair in each shape, and then its grid.

use super::{ORDERS, announce, pair, pair_up, progress, verdict};
use crate::Emit;
use irlaw_checker::modules::{Brief, Judge, NamedPair};
use irlaw_checker::refine::{Cache, Pair};
use irlaw_checker::shapes::{Axis, Extent, Family, Grid, Mark, Patience, Square, Tally, Worst};
use irlaw_ir::template::{Shape, Template};
use irlaw_ir::{Error, Module, Name, printable};
use irlaw_report::{Named, shapes};
use irlaw_smt::solver::Backend;
use serde_json::{Value, json};

pub fn run(template: Template, brief: &Brief, skip: usize, emit: Emit) -> Result<(), Error> {
    let (family, cache) = (Family::new(template, &Shape::default(), &ORDERS)?, Cache::default());
    let (pairs, first) = (family.verify(&pair_up)?, family.module(&family.points[0])?);
    if skip == 0 {
        announce(&first, &pair_up(&first)?.pairs, emit);
    }
    let (mut done, total) = (skip * family.points.len(), pairs.len() * family.points.len());
    for (index, names) in pairs.iter().enumerate().skip(skip) {
        let (mut tally, patience, mut solver) =
            (Tally::default(), Patience::default(), Backend::Sat);
        for point @ (shape, endian) in &family.points {
            emit(progress(index, (done, total), "shape"));
            let module = family.module(point)?;
            let (judgement, _) =
                patience.judge(brief, (&mut solver, &cache), find(&module, names), *endian);
            tally.add(shape, judgement, (shape, module));
            done += 1;
        }
        let (extent, worst) = tally.finish(&family.range, &ORDERS);
        let verdicts = worst.into_iter().map(|worst| {
            emit(progress(index, (done, total), "shape"));
            conclude(&mut Judge::new(brief, &mut solver, &cache), brief, names, &extent, worst)
        });
        let mut event = pair(names.each_ref(), verdicts.collect());
        event["grid"] = extent.chart.grid().as_ref().map(grid).into();
        event["guard"] = shapes::guard(&extent).into();
        emit(event);
    }
    Ok(())
}

fn find<'a>(module: &'a Module, [src, tgt]: &'a [Name; 2]) -> Pair<'a> {
    NamedPair::new(module, src, module, tgt).expect("each shape has each pair").pair
}

fn conclude(
    judge: &mut Judge,
    brief: &Brief,
    names: &[Name; 2],
    extent: &Extent,
    Worst { kept: (shape, module), mut judgement, readings }: Worst<(&Shape, Module)>,
) -> Value {
    let (pair, endian, mark) =
        (find(&module, names), judgement.endian, Mark::of(&judgement.verdict));
    if mark == Mark::Refuted {
        judge.try_other_paddings(pair, &mut judgement);
    }
    let mut notes = shapes::notes(&extent.chart, endian);
    if !mark.is_proved() {
        notes.push(format!("the smallest is {shape}, and the other details are of that shape"));
    }
    let mut object = verdict::json(judge, brief, pair, &judgement, readings, notes);
    object["scope"] = printable(&shapes::scope(extent, endian, shape, mark)).into();
    if !mark.is_proved() {
        let lines = Vec::from_iter(module.source.text().trim().lines().map(printable));
        object["smallest"] = json!({"shape": shape.to_string(), "text": lines.join("\n")});
    }
    object
}

fn grid(grid: &Grid) -> Value {
    let key = grid.key();
    let index = |square: &Square| key.iter().position(|entry| entry.0 == *square);
    let panels = grid.panels.iter().map(|(endian, rows)| {
        let rows = rows.iter().map(|row| Vec::from_iter(row.iter().map(index)));
        json!({"endian": endian.name(), "squares": Vec::from_iter(rows)})
    });
    let entry = |(square, meaning): &(Square, String)| {
        let mark = if let Square::All(mark) = square { Some(mark.name()) } else { None };
        json!({"symbol": shapes::symbol(*square), "meaning": meaning, "mark": mark})
    };
    let axis = |axis: &Axis| json!({"name": axis.name.as_str(), "values": Vec::from_iter(axis.values.iter().map(i64::to_string))});
    json!({
        "rows": grid.rows.as_ref().map(axis),
        "columns": axis(&grid.columns),
        "panels": Vec::from_iter(panels),
        "key": Vec::from_iter(key.iter().map(entry)),
    })
}
