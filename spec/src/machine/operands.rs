//! Uses of operands.

use super::constant::constant;
use crate::environment::Names;
use crate::fault::Result;
use crate::memory::{Memory, flatten, space_of};
use crate::run::Run;
use crate::undef::{instance_of_lanes, require_defined, varies};
use crate::value::Lane;
use crate::world::{Instance, World};
use irlaw_ir::{LocalId, Operand};
use irlaw_smt::{Bits, Bool};
use std::rc::Rc;

#[derive(Clone)]
pub struct Value<B> {
    pub lanes: Rc<Vec<Lane<B>>>,
    /// False only if no lane depends on undef.
    pub varies: bool,
}

impl<B: Bits> Value<B> {
    pub fn of(world: &dyn World<B>, lanes: Vec<Lane<B>>) -> Self {
        Value { varies: lanes.iter().any(|lane| varies(world, lane)), lanes: Rc::new(lanes) }
    }
}

/// The values of a function's parameters and instructions.
pub trait Locals<B> {
    /// The value of `local` on `path`, and whether this use must draw its undef anew. The first use
    /// on a path need not.
    fn get(&mut self, local: LocalId, path: &Bool<B>) -> Option<(Value<B>, bool)>;

    /// Told of what each use of a whole operand took.
    fn note_use(&mut self, _: &Operand, _: &Value<B>) {}
}

/// The plainest locals: a value for each [`LocalId`] that has one.
impl<B: Bits> Locals<B> for Vec<Option<Value<B>>> {
    fn get(&mut self, local: LocalId, _: &Bool<B>) -> Option<(Value<B>, bool)> {
        Some((self[..].get(local.0 as usize)?.clone()?, true))
    }
}

/// What an instruction needs to read its operands. A constant may hold the address of a global.
pub(crate) struct Operands<'s, 'a, B> {
    pub run: &'s mut Run<'a, B>,
    pub memory: &'s mut Memory<'a, B>,
    pub names: &'s Names,
    pub locals: &'s mut dyn Locals<B>,
}

impl<B: Bits> Operands<'_, '_, B> {
    fn fetch(&mut self, operand: &Operand) -> Result<(Value<B>, bool)> {
        let irlaw_ir::Value::Local(local) = operand.value else {
            return Ok((Value::of(self.run.world, constant(self, operand)?), false));
        };
        match self.locals.get(local, &self.run.state.path) {
            Some(found) => Ok(found),
            None => self.run.unsupported("a use that its definition does not reach"),
        }
    }

    /// One use of a whole operand.
    pub fn value(&mut self, operand: &Operand) -> Result<Value<B>> {
        let (mut value, anew) = self.fetch(operand)?;
        if value.varies && anew {
            let lanes = &mut Rc::make_mut(&mut value.lanes)[..];
            instance_of_lanes(self.run.world, Instance::Fresh, lanes);
        }
        self.locals.note_use(operand, &value);
        Ok(value)
    }

    pub fn lanes(&mut self, operand: &Operand) -> Result<Vec<Lane<B>>> {
        Ok(Rc::unwrap_or_clone(self.value(operand)?.lanes))
    }

    pub fn scalar(&mut self, operand: &Operand) -> Result<Lane<B>> {
        Ok(self.value(operand)?.lanes[0].clone())
    }

    /// A pointer of any address space, as a flat one.
    pub fn pointer(&mut self, operand: &Operand) -> Result<Lane<B>> {
        let lane = self.scalar(operand)?;
        Ok(flatten(self.run, self.memory, space_of(&operand.ty), &lane))
    }

    /// A scalar that must be free of poison and undef.
    pub fn defined(&mut self, operand: &Operand, what: &'static str) -> Result<Lane<B>> {
        let lane = self.scalar(operand)?;
        Ok(require_defined(self.run, &lane, what))
    }

    /// One use of some lanes of an operand.
    pub fn some_lanes(
        &mut self,
        operand: &Operand,
        indices: impl Iterator<Item = usize>,
    ) -> Result<Vec<Lane<B>>> {
        let (value, anew) = self.fetch(operand)?;
        let mut lanes: Vec<Lane<B>> = indices.map(|index| value.lanes[index].clone()).collect();
        if value.varies && anew {
            instance_of_lanes(self.run.world, Instance::Fresh, &mut lanes);
        }
        Ok(lanes)
    }
}
