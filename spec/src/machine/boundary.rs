//! Entering and leaving a function: its arguments, its result, and what its attributes promise of them.

use super::Operands;
use crate::attribute::{self, Position, check_attributes};
use crate::event::{Exit, Way};
use crate::fault::{Result, Undefined};
use crate::memory::{self, Memory, Pointer, Storage, flatten, in_space, space_of};
use crate::promise::{Passed, capture, permission};
use crate::run::Run;
use crate::shape::{Kind, contains};
use crate::undef::{instance_of_lanes, outside_lane, settle};
use crate::value::Lane;
use crate::world::{Input, Instance, Part};
use irlaw_ir::{Attribute, LocalId, Operand, Parameter, Type, Value};
use irlaw_smt::{Bits, Bool};

pub fn check_header<B: Bits>(run: &mut Run<B>) -> Result<()> {
    let function = run.function;
    check_attributes(&function.attributes, Position::Function, run.span)?;
    check_attributes(&function.return_attributes, Position::Result, run.span)?;
    attribute::check_function_attachments(function)?;
    run.known(run.env.shapes.pieces(&function.result))?;

    if crate::call::is_known_to_llvm(&function.name) {
        run.approximate(format!(
            "a rewrite that may rest on what LLVM knows of @{}",
            function.name
        ));
    }
    Ok(())
}

pub fn argument<B: Bits>(
    run: &mut Run<B>,
    memory: &mut Memory<B>,
    parameter: &Parameter,
) -> Result<Vec<Lane<B>>> {
    check_attributes(&parameter.attributes, Position::Parameter, run.span)?;
    let (index, target, world) = (run.here.0, run.env.target, run.world);
    let tag = match contains(&parameter.ty, &|ty| matches!(ty, Type::Ptr(_))) {
        true => run.known(memory.objects.parameters.add(index, parameter))?,
        false => 0,
    };
    let shape = run.known(run.env.shapes.lanes(&parameter.ty))?;
    let mut lanes = Vec::from_iter(shape.zip(0..).map(|((width, kind), lane)| {
        let input =
            |part: Part, width| world.input(Input::Argument { index, lane, part }, &[], width);
        let provenance =
            matches!(kind, Kind::Pointer | Kind::Bit).then(|| Pointer::from_outside(input, tag));
        outside_lane(world, width, provenance, [target.poison_input, target.undef_input], input)
    }));
    attribute::apply(run, memory, parameter.attributes.iter(), &parameter.ty, &mut lanes)?;
    if let (Type::Ptr(_), [lane]) = (&parameter.ty, &mut lanes[..]) {
        take_over(run, memory, parameter, lane, tag)?;
    }
    Ok(lanes)
}

/// `byval` gives the function a copy of its own. `writable` acts as a load and a store on entry.
/// `sret` with no `align` has the alignment of its type.
fn take_over<B: Bits>(
    run: &mut Run<B>,
    memory: &mut Memory<B>,
    parameter: &Parameter,
    lane: &mut Lane<B>,
    tag: u8,
) -> Result<()> {
    let (attributes, shapes, space) =
        (&parameter.attributes, run.env.shapes, space_of(&parameter.ty));
    let mut flat = flatten(run, memory, space, lane);
    let pointer = Pointer::of(&flat);
    let (stated, mut claimed) = (attribute::alignment(attributes), 0);
    if let Some(ty) = attribute::typed(attributes, "sret").filter(|_| stated.is_none()) {
        let is_aligned = attribute::is_aligned(&pointer.address, shapes.layout.abi_align(ty));
        run.undefined_if(is_aligned.not(), Undefined::Broken("sret"));
    }
    if let Some(ty) = attribute::typed(attributes, "byval") {
        let align = stated.unwrap_or_else(|| shapes.layout.abi_align(ty));
        let length = flat.bits.like(run.known(shapes.alloc_size(ty))?);
        let copy = memory::allocate(run, memory, Storage::Stack, &length, align, &Bool::yes())?;
        let (to, from) = (copy.based_on(tag), memory.resolve(&pointer));
        memory.copy(&mut run.state, &to, &from, &length);
        flat = to.lane();
        *lane = in_space(run, space, flat.clone());
    } else if let size @ 1.. = attribute::dereferenceable_bytes(run, attributes)?
        && attributes.has("writable")
    {
        let or_null = attributes.iter().any(|it| matches!(it, Attribute::DereferenceableOrNull(_)));
        let is_there = if or_null { lane.bits.is_nonzero() } else { Bool::yes() };
        run.only_if(&is_there, |run| memory::claim_writable(run, memory, &pointer, size));
        claimed = size;
    }
    let (resting, is_unsettled) = settle(run.world, &flat);
    let passed = Passed { pointer: Pointer::of(&resting), is_unsettled, claimed };
    memory.objects.parameters.set_passed(tag, passed);
    Ok(())
}

/// `ret`. The function's attributes apply to the result, and its stack objects die.
pub fn leave<B: Bits>(at: &mut Operands<B>, operand: Option<&Operand>) -> Result<()> {
    let function = at.run.function;
    let mut result = operand.map_or(Ok(Vec::new()), |operand| at.lanes(operand))?;
    at.run
        .undefined_if(Bool::constant(at.run.promises.never_returns), Undefined::Broken("noreturn"));
    for (parameter, index) in function.parameters.iter().zip(0..) {
        if parameter.attributes.has("returned") {
            let value = Value::Local(LocalId(index));
            let argument = at.lanes(&Operand { ty: parameter.ty.clone(), value })?;
            require_returned(at.run, &argument, &result)?;
            let [argument, result] = [&argument, &result].map(|lanes| {
                Vec::from_iter(
                    lanes.iter().map(|it| flatten(at.run, at.memory, space_of(&parameter.ty), it)),
                )
            });
            require_same_objects(at.run, at.memory, &argument, &result);
        }
    }
    let (run, memory, attributes) = (&mut *at.run, &mut *at.memory, &function.return_attributes);
    memory.objects.end_stack_frame(true);
    let applied = attribute::apply(run, memory, attributes.iter(), &function.result, &mut result);
    memory.objects.end_stack_frame(false);
    applied?;
    capture::check_on_return(run, memory, &result);
    permission::finish_initializing(run, memory)?;
    exit(run, memory, Way::Return(result));
    Ok(())
}

/// `returned`: the result is the argument. Undef is compared at rest, and a poison argument
/// promises nothing.
pub fn require_returned<B: Bits>(
    run: &mut Run<B>,
    argument: &[Lane<B>],
    result: &[Lane<B>],
) -> Result<()> {
    let width = |lane: &Lane<B>| lane.bits.width();
    if !argument.iter().map(width).eq(result.iter().map(width)) {
        return run.unsupported("`returned` on a parameter of another type");
    }
    let mut resting = [argument, result].concat();
    instance_of_lanes(run.world, Instance::Resting, &mut resting);
    for (argument, result) in resting.iter().zip(&resting[argument.len()..]) {
        let differs = argument.bits.differs(&result.bits).or(&result.poison);
        run.undefined_if(argument.poison.not().and(&differs), Undefined::Broken("returned"));
    }
    Ok(())
}

/// A `returned` pointer comes back with its provenance, unless it is null or has none.
fn require_same_objects<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    argument: &[Lane<B>],
    result: &[Lane<B>],
) {
    for lanes in argument.iter().zip(result).filter(|it| it.0.provenance.is_some()) {
        let pointer = |lane| memory.resolve(&Pointer::of(&settle(run.world, lane).0));
        let [given, back] = [lanes.0, lanes.1].map(pointer);
        let matters = [lanes.0.poison.not(), given.address.is_nonzero(), given.object.is_nonzero()];
        let is_other = Bool::all(matters).and(&given.object.differs(&back.object));
        run.undefined_if(is_other, Undefined::Broken("returned"));
    }
}

/// The function unwinds with `exception`, or a callee never comes back.
pub fn abandon<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    [unwinds, diverges]: [Bool<B>; 2],
    exception: Vec<Lane<B>>,
) {
    let promises = run.promises;
    let breaks = |deed: &Bool<B>, promised: bool| deed.and(&Bool::constant(promised));
    run.undefined_if(breaks(&unwinds, promises.never_unwinds), Undefined::Broken("nounwind"));
    run.undefined_if(breaks(&diverges, promises.always_ends), Undefined::Broken("willreturn"));
    let leaves = unwinds.or(&diverges);
    if !leaves.is_surely(false) {
        let [unwinds, diverges] = [unwinds, diverges].map(|way| run.state.path.and(&way));
        run.only_if(&leaves, |run| {
            exit(run, memory, Way::Abandon { unwinds, diverges, exception })
        });
        run.state.path = run.state.path.and(&leaves.not());
    }
}

fn exit<B: Bits>(run: &mut Run<B>, memory: &Memory<B>, way: Way<B>) {
    let mut last = run.state.clone();
    memory.keep();
    permission::discard_dead(&mut last, memory, !matches!(way, Way::Return(_)));
    let (path, memory, effects) = (last.path, last.memory, last.effects);
    run.events.exits.push(Exit { path, way, memory, effects, span: run.span });
}
