//! A template, with the shapes and byte orders in which it is checked.

use crate::modules::{NamedPair, Pairing, global};
use irlaw_ir::template::{Shape, Template};
use irlaw_ir::{Error, Module, Name};
use irlaw_spec::layout::Endian;
use irlaw_spec::targets::verified;
use rustc_hash::FxHashMap;

/// The text of all shapes together.
const MOST_BYTES: usize = 256 << 20;

/// Finds the pairs of a module, or says why it has none.
pub type PairUp<'a> = &'a dyn Fn(&Module) -> Result<Pairing<'_>, Error>;

pub struct Family {
    template: Template,
    /// As the file states it, with the values that were given.
    pub range: String,
    /// The smallest shape first.
    pub points: Vec<(Shape, Endian)>,
}

impl Family {
    /// The shapes that have the `given` values. With a value for each variable there is one shape,
    /// which may lie outside the range.
    pub fn new(template: Template, given: &Shape, orders: &[Endian]) -> Result<Family, Error> {
        let only = template.is_whole(given)?.then(|| template.shape(given)).transpose()?;
        let mut points = Vec::new();
        for endian in orders {
            let mut shapes = match &only {
                Some(shape) => vec![shape.clone()],
                None => template.shapes(*endian == Endian::Big)?,
            };
            shapes.retain(|shape| given.0.iter().all(|entry| shape.0.contains(entry)));
            points.extend(shapes.into_iter().map(|shape| (shape, *endian)));
        }
        points.sort_by(|a, b| (a.0.size(), &a.0).cmp(&(b.0.size(), &b.0)));
        let fixed = given.0.iter().map(|(name, value)| format!(", where {name} == {value}"));
        let range =
            only.map_or_else(|| template.range() + &String::from_iter(fixed), |it| it.to_string());
        let family = Family { template, range, points };
        if family.points.is_empty() { Err(family.no_shape("")) } else { Ok(family) }
    }

    pub fn has(&self, endian: Endian) -> bool {
        self.points.iter().any(|point| point.1 == endian)
    }

    pub fn no_shape(&self, place: &str) -> Error {
        self.template.bad_range(&format!("no shape is in the range{place}"))
    }

    pub fn module(&self, (shape, endian): &(Shape, Endian)) -> Result<Module, Error> {
        instance(&self.template, shape, *endian)
    }

    /// The names of each pair. Each shape is read here once, so that no error waits for the solver:
    /// it must be a module with the pairs of the first, and name the same byte order.
    pub fn verify(&self, pair_up: PairUp) -> Result<Vec<[Name; 2]>, Error> {
        let wanted = pairs(&self.module(&self.points[0])?, pair_up)?;
        let (mut bytes, mut named) = (0, FxHashMap::default());
        for point @ (shape, endian) in &self.points {
            let module = &self.module(point)?;
            let found = pairs(module, pair_up).map_err(|it| shape.blame(it))?;
            let mut all = found.iter().chain(&wanted);
            if let Some([src, _]) = all.find(|it| !found.contains(it) || !wanted.contains(it)) {
                let cause = format!("{} is a pair in some shapes only", global(src));
                return Err(shape.blame(self.template.bad_range(&cause)));
            }
            if *named.entry(endian).or_insert(Endian::of(module)) != Endian::of(module) {
                let cause = "the data layout has another byte order than in the smaller shapes";
                return Err(shape.blame(self.template.bad_range(cause)));
            }
            bytes += module.source.text().len();
            if bytes > MOST_BYTES {
                let cause = format!("all shapes together have more than {} MiB", MOST_BYTES >> 20);
                return Err(self.template.bad_range(&cause));
            }
        }
        Ok(wanted)
    }
}

/// The module for one shape, whose functions are to be run.
pub fn instance(template: &Template, shape: &Shape, endian: Endian) -> Result<Module, Error> {
    let source = template.instance(shape, endian == Endian::Big)?;
    Module::parse(source).and_then(verified).map_err(|error| shape.blame(error))
}

fn pairs(module: &Module, pair_up: PairUp) -> Result<Vec<[Name; 2]>, Error> {
    let names =
        |named: &NamedPair| named.require_one_signature().map(|()| named.names.map(Name::clone));
    pair_up(module)?.pairs.iter().map(names).collect()
}
