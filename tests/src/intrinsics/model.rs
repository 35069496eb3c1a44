//! What irlaw's interpreter gives, and whether it allows what the instruction gave.

use super::case::{Case, Values};
use irlaw_ir::{LocalId, Module, Source};
use irlaw_smt::{BitVec, Bits, FloatOp, Format, Op};
use irlaw_spec::environment::{Environment, Target};
use irlaw_spec::layout::{Endian, Policy};
use irlaw_spec::machine::{Linked, Machine, Next, Value};
use irlaw_spec::memory::Plain;
use irlaw_spec::value::Lane;
use irlaw_spec::world::{Choice, Input, Instance, World};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// A lane of the interpreter's answer.
#[derive(Clone, PartialEq)]
pub enum Allowed {
    /// The bits that are undef, and the others.
    Bits { undef: BitVec, value: BitVec },
    /// One of the NaNs that LLVM's arithmetic may give.
    SomeNan,
}

/// Decides what the specification leaves open.
#[derive(Default)]
struct Wishes {
    /// Each NaN is this one where it may be.
    nan: u128,
    undef: u128,
    was_asked: Cell<[bool; 2]>,
}

impl World<BitVec> for Wishes {
    fn input(&self, input: Input, _: &[BitVec], width: u32) -> BitVec {
        BitVec::int(width, if matches!(input, Input::Placement(_)) { 4096 } else { 0 })
    }

    /// Its only other choice is whether to heed a signalling NaN, as the instructions do.
    fn choose(&self, choice: Choice, width: u32) -> BitVec {
        self.was_asked.set([true, self.was_asked.get()[1]]);
        BitVec::new(width, if choice == Choice::Nan { self.nan } else { 1 })
    }

    fn undef(&self, resting: &BitVec) -> BitVec {
        self.was_asked.set([self.was_asked.get()[0], true]);
        BitVec::new(resting.width(), self.undef)
    }

    fn varies(&self, _: &BitVec) -> bool {
        false
    }

    fn instance(&self, _: Instance, _: &mut [&mut BitVec]) {}

    fn is_interrupted(&self) -> bool {
        false
    }
}

/// One variant of a case, as a function.
pub struct Model<'c> {
    case: &'c Case,
    module: Module,
}

impl<'c> Model<'c> {
    pub fn new(case: &'c Case, constants: &[i64]) -> Result<Self, String> {
        let parameters =
            Vec::from_iter(case.given().iter().map(|(name, ty)| format!("{ty} {name}")));
        let mut body = case.call(constants);
        if let Some(ty) = case.memory() {
            body = format!(
                "%memory = alloca {ty}, align 64\nstore {ty} %before, ptr %memory, align 1\n\
                 {body}%after = load {ty}, ptr %memory, align 1\n"
            );
        }
        let (layout, parameters) = (case.machine.hardware.layout, parameters.join(", "));
        let text = format!(
            "target datalayout = \"{layout}\"\ndefine void @f({parameters}) {{\n{body}ret void\n}}"
        );
        let module = Module::parse(Source::new("case.ll", text));
        let module = module.and_then(irlaw_spec::targets::verified);
        Ok(Model { case, module: module.map_err(|error| error.render(false))? })
    }

    /// All lanes of [`Case::found`].
    fn run(&self, world: &Wishes, input: &Values) -> Result<Vec<BitVec>, String> {
        let (module, machine) = (&self.module, self.case.machine);
        let function = &module.functions[0];
        let endian = if machine.is_big_endian() { Endian::Big } else { Endian::Little };
        let target = Target {
            policy: Policy { endian, ..Policy::default() },
            vscale: machine.vscale,
            undef_input: false,
            poison_input: false,
            detail: Default::default(),
        };
        let failed = |stop| format!("{stop:?}");
        let mut env = Environment::new(module, function, target);
        let names =
            &env.admit(module, function, &|name| Ok(name.clone())).map_err(|gap| gap.what)?;
        let linked = Linked { module, function, names, allocations: &[] };
        let mut machine =
            Machine::new(world, &env, linked, Rc::new(RefCell::new(Plain::default())))
                .map_err(failed)?;
        let value = |lanes: &Vec<BitVec>| {
            Some(Value::of(world, lanes.iter().cloned().map(Lane::new).collect()))
        };
        let mut locals = Vec::from_iter(input.iter().map(value));
        for _ in 1..function.instructions().len() {
            let local = LocalId(locals.len() as u32);
            let next = machine.step(&mut locals, local).map_err(failed)?;
            locals.push(if let Next::Value(value) = next { Some(value) } else { None });
        }
        if let Some(hazard) = machine.run.events.hazards.first() {
            return Err(format!("undefined behaviour: {}", hazard.reason));
        }
        let found = locals.iter().rev().take(1 + usize::from(self.case.memory().is_some()));
        let lanes = found.flatten().flat_map(|it| it.lanes.iter());
        lanes
            .map(|it| {
                if it.poison.is_surely(false) { Ok(it.bits.clone()) } else { Err("poison".into()) }
            })
            .collect()
    }

    pub fn allowed(&self, input: &Values) -> Result<Vec<Allowed>, String> {
        let world = Wishes::default();
        let plain = self.run(&world, input)?;
        let [has_nans, has_undef] = world.was_asked.get();
        let other = match has_undef {
            true => self.run(&Wishes { undef: u128::MAX, ..Wishes::default() }, input)?,
            false => plain.clone(),
        };
        let lane = |(value, other): (BitVec, BitVec)| match has_nans && is_nan(&value) {
            true => Allowed::SomeNan,
            false => Allowed::Bits { undef: value.xor(&other), value },
        };
        Ok(plain.into_iter().zip(other).map(lane).collect())
    }

    /// What the interpreter allows, if `found` is among it.
    pub fn judge(&self, input: &Values, found: &[BitVec]) -> Result<Vec<Allowed>, String> {
        let allowed = self.allowed(input)?;
        if allowed.len() != found.len() {
            return Err(format!("the interpreter has {} lanes", allowed.len()));
        }
        let mut wished = Vec::new();
        for (at, (allowed, lane)) in allowed.iter().zip(found).enumerate() {
            let own = match allowed {
                Allowed::Bits { undef, value } => &value.or(&lane.and(undef)),
                Allowed::SomeNan => {
                    if wished.get(at) != Some(lane) {
                        let nan = lane.to_u128().unwrap_or(0);
                        wished = self.run(&Wishes { nan, ..Wishes::default() }, input)?;
                    }
                    &wished[at]
                }
            };
            if own != lane {
                return Err(format!(
                    "lane {at} is {}, but the interpreter has {}",
                    hex(lane),
                    hex(own)
                ));
            }
        }
        Ok(allowed)
    }
}

pub fn hex(lane: &BitVec) -> String {
    format!("{:x}", lane.to_u128().unwrap_or(0))
}

fn is_nan(lane: &BitVec) -> bool {
    let mut formats = [Format::Half, Format::Single, Format::Double].into_iter();
    let test = |it| BitVec::apply(Op::Float(FloatOp::IsNan, it), std::slice::from_ref(lane));
    formats.any(|it| it.width() == lane.width() && test(it).all_set())
}
