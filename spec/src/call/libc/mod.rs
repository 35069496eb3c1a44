//! The C library. Each function in [`table`] has its attributes from [`Detail::Attributes`] on, and
//! most have their meaning at [`Detail::Full`]. A rule that does not fit a call leaves it unknown.

mod compared;
mod copy;
mod float;
mod fortified;
mod math;
mod number;
mod print;
mod prototype;
mod search;
mod table;
mod text;

use super::{Site, library, ruled};
use crate::environment::Detail;
use crate::fault::Result;
use crate::machine::Operands;
use crate::promise::Label;
use crate::run::Run;
use crate::value::Lane;
use irlaw_ir::Type;
use irlaw_smt::{BitVec, Bits};
use table::Row;

pub use compared::compared_length;
pub use math::{is_math, math_base, vectorized};
pub use prototype::Prototype;

/// A call of a library function, as its rule sees it.
struct Libc<'c, 's, 'a, B> {
    at: &'c mut Operands<'s, 'a, B>,
    site: &'c Site<'c, B>,
    /// Without the size that a `_chk` function adds.
    arguments: Vec<Lane<B>>,
    /// That size: the function aborts if it would write more bytes.
    room: Option<B>,
    label: Label<B>,
}

/// The result, if the rule fits the call. One that does not has done nothing.
type Outcome<B> = Result<Option<Lane<B>>>;

impl<B: Bits> Libc<'_, '_, '_, B> {
    /// The width of the result, if it is an integer.
    fn width(&self) -> u32 {
        if let Type::Int(width) = self.site.instruction.ty { width } else { 1 }
    }

    fn size(&self, bytes: u64) -> B {
        self.at.memory.objects.length(bytes)
    }

    /// An argument that must be defined.
    fn number(&mut self, index: usize) -> B {
        crate::undef::require_defined(self.at.run, &self.arguments[index], "the argument").bits
    }

    /// A pointer argument, so many bytes on.
    fn pointer(&self, index: usize, offset: &B) -> Lane<B> {
        let start = &self.arguments[index];
        Lane { bits: start.bits.add(offset), ..start.clone() }
    }

    fn integer(&self, bits: &B) -> Outcome<B> {
        Ok(Some(Lane::new(bits.zext(self.width()))))
    }
}

pub fn is_listed(name: &str) -> bool {
    Row::<BitVec>::named(name).is_some() || fortified::is_listed(name)
}

/// Whether each argument of the callee shows in what it prints, or in how the program ends.
pub fn prints_its_arguments(name: &str) -> bool {
    matches!(
        name,
        "printf"
            | "fprintf"
            | "dprintf"
            | "putchar"
            | "fputc"
            | "putc"
            | "exit"
            | "_exit"
            | "_Exit"
            | "write"
    )
}

/// The prototype of the callee, if the run is to give it its attributes.
pub fn prototype<B: Bits>(run: &Run<B>, site: &Site<B>) -> Option<Prototype> {
    let row = Row::<B>::named(site.name).filter(|_| run.env.target.detail > Detail::Coarse)?;
    (library::is_builtin(run, site) && row.prototype.fits(run, site)).then_some(row.prototype)
}

pub fn call<B: Bits>(at: &mut Operands<B>, site: &mut Site<B>) -> Result<Option<Vec<Lane<B>>>> {
    let Some(row) = site.library.and_then(|_| Row::<B>::named(site.name)) else {
        return fortified::call(at, site)?.map_or_else(|| math::call(at, site), |it| Ok(Some(it)));
    };
    let Some(rule) = row.rule else { return Ok(None) };
    if site.arguments.iter().any(|it| it.len() != 1)
        || site.call.function_attributes.has("strictfp")
    {
        return Ok(None);
    }
    let known = (site.library.take(), std::mem::replace(&mut site.name, row.name));
    ruled::check(at.run, at.memory, site, &row.prototype.profile(site))?;
    let mut arguments = Vec::from_iter(site.arguments.iter().map(|it| it[0].clone()));
    let room = row.prototype.room().map(|it| arguments.remove(it));
    let room = room.map(|it| crate::undef::require_defined(at.run, &it, "the size").bits);
    let label = Label::of(at.run, site.instruction)?;
    let result = rule(&mut Libc { at, site, arguments, room, label })?;
    (site.library, site.name) = known;
    Ok(result.map(|lane| if site.instruction.ty == Type::Void { Vec::new() } else { vec![lane] }))
}
