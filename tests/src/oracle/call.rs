//! Calls: of functions, of the allocator, and of intrinsics.

use super::attributes::{CallTerms, PointerTerms, ValueTerms};
use super::machine::{self, Machine, Run};
use super::memory::{Kind, Pointer};
use super::promises::Frame;
use super::pure::Use;
use super::world::{At, World};
use super::{Lane, Lanes, Result, Set, Stop, broken_if, give_up_if, product, undefined_if, widths};
use irlaw_ir::{Attributes, Call, Flags, Function, LocalId, Operation, Tail, Type, Value};

const DEEPEST: usize = 4;

/// Runs `callee`, under its own promises and those of the call at `site`.
pub fn function<'a>(
    run: &mut Run<'a, '_>,
    callee: &'a Function,
    site: Option<&Call>,
    arguments: Vec<Set>,
) -> Result<Set> {
    let (none, world) = (Attributes::default(), &mut run.world);
    give_up_if(world.promises.depth() == DEEPEST || arguments.len() != callee.parameters.len())?;
    let terms =
        CallTerms::of(&[&callee.attributes, site.map_or(&none, |it| &it.function_attributes)]);
    let is_tail = site.is_some_and(|site| site.tail == Tail::Tail);
    let first_object = world.memory.next_object();
    world.promises.enter(Frame {
        name: callee.name.clone(),
        terms,
        is_tail,
        first_object,
        loans: 0,
    })?;
    let (mut bound, mut returned) = (Vec::new(), None);
    for (index, (parameter, value)) in callee.parameters.iter().zip(arguments).enumerate() {
        let lists = [&parameter.attributes, site.map_or(&none, |site| &site.arguments[index].1)];
        let value = world.bind(&lists, &parameter.ty, value)?;
        if ValueTerms::of(&lists).returned {
            give_up_if(parameter.ty != callee.result)?;
            returned = Some(value.clone());
        }
        bound.push((&parameter.ty, value));
    }
    let mut result = match callee.body {
        Some(_) => machine::execute(run, callee, bound.into_iter().map(|it| it.1).collect())?,
        None => run.bodies.call(&mut run.world, callee, &bound)?,
    };
    broken_if(terms.noreturn, "noreturn")?;
    if let Some(argument) = returned.filter(|argument| *argument != result) {
        // The caller may use either.
        run.world.caution.unclear_if(true)?;
        result.extend(argument);
    }
    if callee.result == Type::Ptr(0) {
        for bits in result.iter_mut().flatten().flatten() {
            *bits = run.world.promises.hand_back(Pointer::of(*bits))?.bits();
        }
    }
    run.world.promises.leave();
    let lists = [&callee.return_attributes, site.map_or(&none, |site| &site.return_attributes)];
    run.world.caution.unclear_if(ValueTerms::of(&lists).pointer != PointerTerms::NONE)?;
    run.world.constrain(&lists, &callee.result, result)
}

fn callee_name(site: &Call) -> Option<&str> {
    if let Value::Global(name) = &site.callee.value { Some(name) } else { None }
}

/// `llvm.umax.v2i4` is `umax`.
fn intrinsic_name(name: &str) -> Option<String> {
    let is_type = |part: &&str| part.as_bytes().get(1).is_some_and(u8::is_ascii_digit);
    let parts = name.strip_prefix("llvm.")?.split('.');
    Some(Vec::from_iter(parts.take_while(|part| !is_type(part))).join("."))
}

/// Whether `alloca` has a `lifetime.start` anywhere, and so is dead at first.
pub fn starts_life(function: &Function, alloca: LocalId) -> bool {
    let is_start = |site: &Call| {
        callee_name(site).is_some_and(|name| name.starts_with("llvm.lifetime.start"))
            && site.arguments.last().is_some_and(|it| it.0.value == Value::Local(alloca))
    };
    let mut instructions = function.body.iter().flat_map(|body| &body.instructions);
    instructions.any(|it| matches!(&it.operation, Operation::Call(site) if is_start(site)))
}

pub fn instruction(machine: &mut Machine, site: &Call, ty: &Type) -> Result<Set> {
    give_up_if(site.flags != Flags::NONE || !site.bundles.is_empty())?;
    let (name, module) = (callee_name(site).ok_or(Stop::GaveUp)?, machine.run.module);
    if let [(irlaw_ir::Operand { value: Value::Metadata(list), .. }, _)] = &site.arguments[..] {
        give_up_if(name != "llvm.experimental.noalias.scope.decl")?;
        return machine.declare_scope(list).map(|()| Set::new());
    }
    let arguments = site.arguments.iter().map(|argument| machine.value(&argument.0));
    let arguments = arguments.collect::<Result<Vec<_>>>()?;
    let world = &machine.run.world;
    for (value, _) in arguments.iter().zip(&site.arguments).filter(|it| it.1.0.ty == Type::Ptr(0)) {
        let kind = value[0][0].map(|bits| world.memory.object(Pointer::of(bits)).kind);
        world.caution.unclear_if(site.tail != Tail::None && kind == Some(Kind::Stack))?;
    }
    let library = ["malloc", "calloc", "free"].contains(&name).then(|| name.to_owned());
    if let Some(name) = intrinsic_name(name).or(library) {
        return built_in(machine, &name, site, arguments, ty);
    }
    // For a real target, LLVM knows what more of the library does.
    let callee = module.function(name).filter(|_| module.triple.is_empty()).ok_or(Stop::GaveUp)?;
    let types = callee.parameters.iter().map(|parameter| &parameter.ty);
    give_up_if(callee.result != *ty || !types.eq(site.arguments.iter().map(|it| &it.0.ty)))?;
    give_up_if(callee.convention != site.convention || !callee.linkage.is_empty())?;
    function(machine.run, callee, Some(site), arguments)
}

/// A callee whose meaning LLVM knows. The attributes on its declaration do not count.
fn built_in(
    machine: &mut Machine,
    name: &str,
    site: &Call,
    mut arguments: Vec<Set>,
    ty: &Type,
) -> Result<Set> {
    let world = &mut machine.run.world;
    world.caution.unclear_if(site.function_attributes.iter().len() > 0)?;
    let is_masked = name.starts_with("masked.");
    for (value, (operand, attributes)) in arguments.iter_mut().zip(&site.arguments) {
        let terms = ValueTerms::of(&[attributes]);
        world.caution.unclear_if(terms.pointer != PointerTerms::NONE || terms.returned)?;
        give_up_if(is_masked && terms.align > 1)?;
        *value = world.constrain(&[attributes], &operand.ty, std::mem::take(value))?;
    }
    let types = &Vec::from_iter(site.arguments.iter().map(|argument| &argument.0.ty));
    let value = match (name, &arguments[..]) {
        ("assume", [condition]) => nothing(undefined_if(*condition != [[Some(1)]]))?,
        ("memcpy" | "memmove" | "memset", [to, from, length, is_volatile]) => {
            give_up_if(*is_volatile != [[Some(0)]])?;
            nothing(transfer(world, name, only(to)?, from, number(length)?))?
        }
        ("lifetime.start" | "lifetime.end", [pointer]) => {
            give_up_if(!machine.is_alloca(&site.arguments[0].0))?;
            if let Some(Pointer { object, .. }) = only(pointer)?.map(Pointer::of) {
                machine.run.world.memory.set_alive(object, name == "lifetime.start");
            }
            vec![Vec::new()]
        }
        ("malloc", [size]) => vec![vec![Some(world.malloc(size_of(size)?)?.bits())]],
        ("calloc", [count, size]) => {
            let size = size_of(count)?.saturating_mul(size_of(size)?);
            let start = Some(world.malloc(size)?.bits());
            world.write(At::plain(start), &vec![world.memory.byte_of(Some(0)); size as usize])?;
            vec![vec![start]]
        }
        ("free", [pointer]) => nothing(world.free(only(pointer)?))?,
        ("masked.load", [from, mask, others]) => {
            masked_load(machine, lane_places(only(from)?, mask, ty)?, others, ty)?
        }
        ("masked.store", [value, to, mask]) => nothing(masked_store(
            machine,
            lane_places(only(to)?, mask, types[0])?,
            value,
            types[0],
        ))?,
        _ => {
            give_up_if(*ty == Type::Void || types.iter().any(|it| *it.scalar() == Type::Ptr(0)))?;
            let big = world.memory.big;
            let reading =
                |operands: &Vec<Lanes>| Use { operands, types, result: ty, big }.intrinsic(name);
            product(&arguments)?.iter().map(reading).collect::<Result<_>>()?
        }
    };
    machine.run.world.constrain(&[&site.return_attributes], ty, value)
}

/// The result of a `void` call.
fn nothing(effect: Result<()>) -> Result<Set> {
    effect.map(|()| vec![Vec::new()])
}

fn only(value: &Set) -> Result<Lane> {
    give_up_if(value.len() > 1).map(|()| value[0][0])
}

/// A number that must be neither undef nor poison.
fn number(value: &Set) -> Result<u64> {
    undefined_if(value.len() > 1)?;
    value[0][0].map(|bits| bits as u64).ok_or(Stop::Undefined)
}

fn size_of(value: &Set) -> Result<u64> {
    number(value).or(Err(Stop::GaveUp))
}

/// `from` is a pointer, or the byte of a `memset`.
fn transfer(world: &mut World, name: &str, to: Lane, from: &Set, length: u64) -> Result<()> {
    give_up_if(length == 0 || length > 1024)?;
    let bytes = if name == "memset" {
        world.memory.encode(from, 8)?.repeat(length as usize)
    } else {
        let ends = to.zip(only(from)?).map(|(a, b)| (Pointer::of(a), Pointer::of(b)));
        let gap = ends.filter(|(a, b)| a.object == b.object);
        let gap = gap.map(|(a, b)| a.address.abs_diff(b.address));
        undefined_if(name == "memcpy" && gap.is_some_and(|gap| gap != 0 && gap < length))?;
        world.read(At::plain(only(from)?), length)?
    };
    world.write(At::plain(to), &bytes)
}

/// Where each lane of a masked access goes, if it is on. A mask must be settled.
fn lane_places(base: Lane, mask: &Set, ty: &Type) -> Result<Vec<Option<At>>> {
    let width = u64::from(widths(ty)?[0]);
    undefined_if(mask.len() > 1 || mask[0].contains(&None))?;
    give_up_if(width % 8 != 0 || base.is_none())?;
    let at = |lane: u64| At::plain(base.map(|it| Pointer::of(it).plus(lane * width / 8).bits()));
    Ok(mask[0].iter().zip(0..).map(|(on, lane)| (*on == Some(1)).then(|| at(lane))).collect())
}

fn masked_load(
    machine: &mut Machine,
    places: Vec<Option<At>>,
    others: &Set,
    ty: &Type,
) -> Result<Set> {
    give_up_if(others.len() > 1)?;
    let lanes = places.into_iter().zip(&others[0]).map(|(place, other)| match place {
        Some(at) => Ok(machine.load(at, ty.scalar())?.concat()),
        None => Ok(vec![*other]),
    });
    product(&lanes.collect::<Result<Vec<_>>>()?)
}

fn masked_store(
    machine: &mut Machine,
    places: Vec<Option<At>>,
    value: &Set,
    ty: &Type,
) -> Result<()> {
    give_up_if(value.len() > 1)?;
    let mut lanes = places.into_iter().zip(&value[0]).filter_map(|(at, lane)| Some((at?, *lane)));
    lanes.try_for_each(|(at, lane)| machine.store(at, ty.scalar(), &vec![vec![lane]]))
}
