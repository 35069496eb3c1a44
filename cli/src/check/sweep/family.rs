//! A template, with the shapes and byte orders in which a run checks it.

use crate::check::load::Unit;
use crate::check::{Args, pairing};
use crate::policy::{Named, endian_of};
use irlaw_checker::modules::{global, signature_mismatch};
use irlaw_ir::template::{Shape, Template};
use irlaw_ir::{Error, Name};
use irlaw_spec::layout::Endian;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The text of all shapes together.
const MOST_BYTES: usize = 256 << 20;

pub struct Family {
    template: Template,
    path: PathBuf,
    pub range: String,
    /// The smallest shape first.
    pub points: Vec<(Shape, Endian)>,
    /// The byte orders that get a verdict. Any other is checked for the grid and the guard.
    pub asked: Vec<Endian>,
}

impl Family {
    /// Each shape is read here once, so that no error waits for the solver.
    pub fn new(args: &Args, path: &Path, template: Template) -> Result<Family, Error> {
        let (given, mut points) = (args.shape.clone().unwrap_or_default(), Vec::new());
        let only = template.is_whole(&given)?.then(|| template.shape(&given)).transpose()?;
        for endian in args.endian.map_or(Endian::values().collect(), |orders| orders.endians()) {
            let mut shapes = match &only {
                Some(shape) => vec![shape.clone()],
                None => template.shapes(endian == Endian::Big)?,
            };
            shapes.retain(|shape| given.0.iter().all(|entry| shape.0.contains(entry)));
            points.extend(shapes.into_iter().map(|shape| (shape, endian)));
        }
        points.sort_by(|a, b| (a.0.size(), &a.0).cmp(&(b.0.size(), &b.0)));
        let fixed = given.0.iter().map(|(name, value)| format!(", where {name} == {value}"));
        let range =
            only.map_or_else(|| template.range() + &String::from_iter(fixed), |it| it.to_string());
        let mut family =
            Family { template, path: path.to_owned(), range, points, asked: Vec::new() };
        let first = family.first()?;
        let own = args.orders(endian_of(&first.before.module));
        family.asked = own.iter().copied().filter(|it| family.has(*it)).collect();
        if family.asked.is_empty() {
            return Err(family.no_shape(&format!(" on {}-endian targets", own[0].name())));
        }
        family.verify(args, &first)?;
        Ok(family)
    }

    fn has(&self, endian: Endian) -> bool {
        self.points.iter().any(|point| point.1 == endian)
    }

    fn no_shape(&self, place: &str) -> Error {
        self.template.bad_range(&format!("no shape is in the range{place}"))
    }

    pub fn first(&self) -> Result<Arc<Unit>, Error> {
        let (shape, endian) = self.points.first().ok_or_else(|| self.no_shape(""))?;
        self.unit(shape, *endian)
    }

    pub fn unit(&self, shape: &Shape, endian: Endian) -> Result<Arc<Unit>, Error> {
        let module = crate::files::instance(&self.template, shape, endian)?;
        Ok(Unit { shape: Some(shape.clone()), ..Unit::new(&self.path, module) }.into())
    }

    /// Requires that each shape is a module with the pairs of the first, and names one byte order.
    fn verify(&self, args: &Args, first: &Unit) -> Result<(), Error> {
        let (wanted, mut bytes, mut named) = (pairs(args, first)?, 0, HashMap::new());
        for (shape, endian) in &self.points {
            let unit = self.unit(shape, *endian)?;
            let (found, module) =
                (pairs(args, &unit).map_err(|it| shape.blame(it))?, &unit.before.module);
            let mut all = found.iter().chain(&wanted);
            if let Some([src, _]) = all.find(|it| !found.contains(it) || !wanted.contains(it)) {
                let cause = format!("{} is a pair in some shapes only", global(src));
                return Err(shape.blame(self.template.bad_range(&cause)));
            }
            if *named.entry(endian).or_insert(endian_of(module)) != endian_of(module) {
                let cause = "the data layout has another byte order than in the smaller shapes";
                return Err(shape.blame(self.template.bad_range(cause)));
            }
            bytes += module.source.text().len();
            if bytes > MOST_BYTES {
                let cause = format!("all shapes together have more than {} MiB", MOST_BYTES >> 20);
                return Err(self.template.bad_range(&cause));
            }
        }
        Ok(())
    }
}

/// The names of each pair, if the two functions of each have one signature.
fn pairs(args: &Args, unit: &Unit) -> Result<Vec<[Name; 2]>, Error> {
    let names = |named: &irlaw_checker::modules::NamedPair| match signature_mismatch(named.pair) {
        None => Ok(named.names.map(Name::clone)),
        Some(how) => {
            let (source, span) = (&unit.before.module.source, named.pair.tgt.function.span);
            Err(Error::new(source, span, format!("the signatures differ: {how}")))
        }
    };
    pairing::pair_up(args, unit)?.pairs.iter().map(names).collect()
}
