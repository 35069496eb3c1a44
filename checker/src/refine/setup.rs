//! The environment that the two functions of a pair share, and how each is linked into it.

use super::bounds::Bounds;
use super::{Pair, Program, Side, linking, numbering};
use irlaw_ir::{LocalId, Name};
use irlaw_spec::environment::{Detail, Environment, Names, Target};
use irlaw_spec::fault::Unsupported;
use irlaw_spec::machine::Linked;
use irlaw_spec::shape::Kind;
use std::rc::Rc;

/// What a search may vary in how a pair is set up. Any of these is sound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Variant {
    /// The target's objects take the numbers of their likes in the source.
    pub follows_source: bool,
    /// Equal calls without effects may give different results. Without this, a target that makes
    /// such calls is not modelled.
    pub tells_calls_apart: bool,
    /// An induction takes the caller's memory to have no poison at each cut, and shows that too.
    pub has_clean_memory: bool,
    pub detail: Detail,
}

pub struct Setup<'a> {
    pub env: Environment<'a>,
    pub variant: Variant,
    pub bounds: Bounds,
    /// The parameters and lanes that are pointers.
    pub pointer_arguments: Vec<(u32, u32)>,
    /// Why the globals of the two functions may have been paired wrongly, if they may.
    pub doubt: Option<String>,
    sides: Vec<Member<'a>>,
}

struct Member<'a> {
    program: Program<'a>,
    names: Rc<Names>,
    allocations: Vec<Option<LocalId>>,
}

impl<'a> Setup<'a> {
    /// For one function, which runs as the source.
    pub fn alone(
        program: Program<'a>,
        target: Target,
        bounds: Bounds,
    ) -> Result<Self, Unsupported> {
        let Program { module, function } = program;
        let mut env = Environment::new(module, function, target);
        let names = env.admit(module, function, &|name: &Name| Ok(name.clone()))?;
        let mut pointer_arguments = Vec::new();
        for (parameter, index) in function.parameters.iter().zip(0..) {
            let lanes = env.shapes.lanes(&parameter.ty).into_iter().flatten().zip(0..);
            pointer_arguments
                .extend(lanes.filter(|it| it.0.1 == Kind::Pointer).map(|it| (index, it.1)));
        }
        let sides = vec![Member { program, names, allocations: numbering::of(function) }];
        Ok(Setup {
            env,
            variant: Variant::default(),
            bounds,
            pointer_arguments,
            doubt: None,
            sides,
        })
    }

    pub fn new(
        pair: Pair<'a>,
        target: Target,
        variant: Variant,
        bounds: Bounds,
    ) -> Result<Self, (Side, Unsupported)> {
        let mut setup =
            Setup::alone(pair.src, target, bounds).map_err(|found| (Side::Src, found))?;
        let (Program { module, function }, shapes) = (pair.tgt, setup.env.shapes);
        let linker = |name: &Name| linking::name_in_source([pair.src.module, module], shapes, name);
        let names =
            setup.env.admit(module, function, &linker).map_err(|found| (Side::Tgt, found))?;
        let allocations = match variant.follows_source {
            true => numbering::following(function, pair.src.function),
            false => numbering::of(function),
        };
        setup.doubt = linking::doubt(&setup.env.globals, [&setup.sides[0].names, &names])
            .or_else(|| linking::vector_library_call(pair, &names))
            .or_else(|| super::ordering::doubt(pair));
        setup.sides.push(Member { program: pair.tgt, names, allocations });
        Ok(Setup { variant, ..setup })
    }

    pub fn linked(&self, side: Side) -> Linked<'_> {
        let Member { program, names, allocations } = &self.sides[usize::from(side == Side::Tgt)];
        Linked { module: program.module, function: program.function, names, allocations }
    }
}
