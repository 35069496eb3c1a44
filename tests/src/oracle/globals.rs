//! The objects of global variables and constants.

use super::memory::{Byte, Kind, Memory, Object, Pointer};
use super::{Result, Stop, give_up_if};
use irlaw_ir::{Global, GlobalKind, Module, Name, Operand, Type, Value};
use std::rc::Rc;

const FIRST_GLOBAL: u16 = 100;

/// The start of each global, by name.
#[derive(Clone, Debug, Default)]
pub struct Globals(Vec<(Name, Pointer)>);

impl Globals {
    pub fn iter(&self) -> impl Iterator<Item = &(Name, Pointer)> {
        self.0.iter()
    }

    pub fn find(&self, name: &str) -> Option<Pointer> {
        self.0.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    /// Gives `global` an object that is no more aligned than it asks, unless it is of a kind that
    /// the evaluator does not know. A callee may write any variable that has one.
    pub fn place(&mut self, module: &Module, global: &Global, memory: &mut Memory) -> Option<()> {
        let kind = match global.kind {
            GlobalKind::Constant if !global.is_final() => return None,
            GlobalKind::Constant if global.attributes.has("unnamed_addr") => Kind::UnnamedConstant,
            GlobalKind::Constant => Kind::Constant,
            GlobalKind::Variable if matches!(&*global.linkage, "" | "external") => Kind::Given,
            _ => return None,
        };
        let size = module.layout.alloc_size(&global.ty, 1).filter(|size| *size <= 256)?;
        let align = global.align.unwrap_or(module.layout.preferred_align(&global.ty));
        let number = FIRST_GLOBAL + u16::try_from(self.0.len()).ok().filter(|it| *it < 100)?;
        let base = (u64::from(number) << 16) + align;
        memory.objects.insert(number, Object::at(kind, base, size));
        self.0.push((global.name.clone(), Pointer::new(number, base)));
        Some(())
    }

    /// Fills in the constants of `module`, and places those that only it has.
    pub fn add_constants(&mut self, module: &Module, memory: &mut Memory) -> Result<()> {
        for global in module.globals.iter().filter(|it| it.kind == GlobalKind::Constant) {
            let Some(Ok(bytes)) = global.initializer.as_ref().map(|it| encode(module, memory, it))
            else {
                self.0.retain(|entry| entry.0 != global.name);
                continue;
            };
            if self.find(&global.name).is_none() {
                self.place(module, global, memory);
            }
            let Some(start) = self.find(&global.name) else { continue };
            let object = memory.object(start);
            give_up_if(!object.kind.is_constant() || object.size != bytes.len() as u64)?;
            let places = (start.address..).map(|address| (start.object, address));
            Rc::make_mut(&mut memory.initial).extend(places.zip(bytes));
        }
        Ok(())
    }
}

/// It knows whole-byte integers and arrays of them.
fn encode(module: &Module, memory: &Memory, constant: &Operand) -> Result<Vec<Byte>> {
    let size = module.layout.alloc_size(&constant.ty, 1).filter(|size| *size <= 256);
    let size = size.ok_or(Stop::GaveUp)? as usize;
    match (&constant.ty, &constant.value) {
        (_, Value::String(text)) => {
            Ok(text.iter().map(|byte| memory.byte_of(Some((*byte).into()))).collect())
        }
        (Type::Array { .. }, Value::Aggregate(parts)) => {
            let parts = parts.iter().map(|part| encode(module, memory, part));
            Ok(parts.collect::<Result<Vec<_>>>()?.concat())
        }
        (Type::Int(width @ (8 | 16 | 32 | 64)), Value::Bits(words)) => {
            memory.encode(&vec![vec![Some((*words.first().unwrap_or(&0)).into())]], *width)
        }
        (_, Value::Zero) => Ok(vec![memory.byte_of(Some(0)); size]),
        _ => Err(Stop::GaveUp),
    }
}
