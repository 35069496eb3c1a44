//! A template in a file, with the byte orders that a run asks about.

use crate::check::load::Unit;
use crate::check::{Args, pairing};
use irlaw_checker::shapes;
use irlaw_ir::Error;
use irlaw_ir::template::{Shape, Template};
use irlaw_report::Named;
use irlaw_spec::layout::Endian;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Family {
    pub shapes: shapes::Family,
    path: PathBuf,
    /// The byte orders that get a verdict. Any other is checked for the grid and the guard.
    pub asked: Vec<Endian>,
}

impl Family {
    pub fn new(args: &Args, path: &Path, template: Template) -> Result<Family, Error> {
        let orders = args.endian.map_or(Endian::values().collect(), |orders| orders.endians());
        let shapes =
            shapes::Family::new(template, &args.shape.clone().unwrap_or_default(), &orders)?;
        let own = args.orders(Endian::of(&shapes.module(&shapes.points[0])?));
        let asked = Vec::from_iter(own.iter().copied().filter(|it| shapes.has(*it)));
        if asked.is_empty() {
            return Err(shapes.no_shape(&format!(" on {}-endian targets", own[0].name())));
        }
        shapes.verify(&|module| pairing::within(args, module))?;
        Ok(Family { shapes, path: path.to_owned(), asked })
    }

    pub fn first(&self) -> Result<Arc<Unit>, Error> {
        self.unit(&self.shapes.points[0])
    }

    pub fn unit(&self, point: &(Shape, Endian)) -> Result<Arc<Unit>, Error> {
        let unit = Unit::new(&self.path, self.shapes.module(point)?);
        Ok(Unit { shape: Some(point.0.clone()), ..unit }.into())
    }
}
