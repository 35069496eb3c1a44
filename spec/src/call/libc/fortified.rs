//! The `_chk` forms that have no rule of their own. Where its check cannot fail, each is a call of
//! the function that it guards.

use super::Prototype;
use super::table::Row;
use crate::attribute;
use crate::call::{Site, library, unknown};
use crate::fault::Result;
use crate::machine::Operands;
use crate::value::Lane;
use irlaw_ir::{Attributes, Call, Function, Operand, Type, Value};
use irlaw_smt::Bits;

struct Guarded {
    name: &'static str,
    /// The argument that limits how much it writes.
    limit: Option<usize>,
    /// The argument with which the checked form asks for checks of the format, unless it is zero.
    flag: Option<usize>,
    /// The argument with the size of the destination, which is -1 if that is not known.
    room: usize,
}

const GUARDED: [Guarded; 5] = [
    Guarded { name: "sprintf", limit: None, flag: Some(1), room: 2 },
    Guarded { name: "vsprintf", limit: None, flag: Some(1), room: 2 },
    Guarded { name: "snprintf", limit: Some(1), flag: Some(2), room: 3 },
    Guarded { name: "vsnprintf", limit: Some(1), flag: Some(2), room: 3 },
    Guarded { name: "strlcat", limit: Some(2), flag: None, room: 3 },
];

fn guarded_by(name: &str) -> Option<&'static Guarded> {
    let plain = name.strip_prefix("__")?.strip_suffix("_chk")?;
    GUARDED.iter().find(|it| it.name == plain)
}

pub fn is_listed(name: &str) -> bool {
    guarded_by(name).is_some()
}

impl Guarded {
    fn keeps(&self, index: usize) -> bool {
        index != self.room && Some(index) != self.flag
    }

    fn surely_passes<B>(&self, site: &Site<B>, size_bits: u32) -> bool {
        let Some(room) = site.immediate(self.room) else { return false };
        let limit = self.limit.and_then(|it| site.immediate(it));
        *site.ty(self.room) == Type::Int(size_bits)
            && self.flag.is_none_or(|it| site.immediate(it) == Some(0))
            && (room.count_ones() >= size_bits || limit.is_some_and(|it| it <= room))
    }

    /// The call without the arguments of the check, and with all that the declaration says.
    fn call<B>(&self, site: &Site<B>) -> Call {
        let kept = site.call.arguments.iter().enumerate().filter(|it| self.keeps(it.0));
        let arguments =
            Vec::from_iter(kept.map(|(index, it)| (it.0.clone(), site.attributes(index))));
        let dropped = site.call.arguments.len() - arguments.len();
        let declared = site.declaration.into_iter().flat_map(|it| it.attributes.iter());
        let promised = site.call.function_attributes.iter().chain(declared);
        Call {
            callee: Operand { value: Value::Global(self.name.into()), ..site.call.callee.clone() },
            arguments,
            fixed_arguments: site.call.fixed_arguments.map(|it| it.saturating_sub(dropped)),
            function_attributes: Attributes::new(promised.cloned().collect()),
            return_attributes: Attributes::new(site.return_attributes().cloned().collect()),
            ..site.call.clone()
        }
    }
}

/// What the program declares of the guarded function does not hold of the checked form.
fn says_nothing(function: &Function) -> bool {
    let lists = function.parameters.iter().map(|it| &it.attributes);
    let mut all =
        lists.chain([&function.attributes, &function.return_attributes]).flat_map(|it| it.iter());
    function.body.is_none()
        && function.linkage != "extern_weak"
        && all.all(|it| matches!(it.keyword(), "nounwind" | "nofree"))
}

/// The result, if the guarded function has a rule for this call, or if either side names it.
pub fn call<B: Bits>(at: &mut Operands<B>, site: &Site<B>) -> Result<Option<Vec<Lane<B>>>> {
    let (module, size_bits) = (at.run.module, at.run.env.shapes.pointer_bits());
    let Some(guarded) = guarded_by(site.name).filter(|it| {
        library::is_builtin(at.run, site)
            && module.global(it.name).is_none()
            && it.surely_passes(site, size_bits)
    }) else {
        return Ok(None);
    };
    let call = guarded.call(site);
    let kept = site.arguments.iter().enumerate().filter(|it| guarded.keeps(it.0));
    let mut plain = Site {
        arguments: kept.map(|it| it.1.clone()).collect(),
        ..Site::new(module, site.instruction, &call)
    };
    if module.function(guarded.name).is_some_and(|it| !plain.matches(it) || !says_nothing(it)) {
        return Ok(None);
    }
    plain.library = Row::<B>::named(guarded.name).map(|it| it.prototype);
    let is_meant =
        |it: &Prototype| it.fits(at.run, &plain) && !library::is_opted_out(at.run, &plain);
    let Some(prototype) = plain.library.filter(is_meant) else { return Ok(None) };
    for index in 0..plain.arguments.len() {
        let (known, ty) = (prototype.parameter_attributes(&plain, index), plain.ty(index));
        attribute::apply(at.run, at.memory, known.iter(), ty, &mut plain.arguments[index])?;
    }
    if let Some(result) = super::call(at, &mut plain)? {
        return Ok(Some(result));
    }
    let address = at.run.env.object(guarded.name).map(|it| at.memory.objects.start_of(it).lane());
    address.map(|it| unknown::call(at.run, at.memory, &plain, it)).transpose()
}
