//! One step of a function, from any state. Whoever drives a machine keeps the values of its locals,
//! and decides which instruction comes next.

mod boundary;
mod constant;
mod operands;

use crate::attribute::check_attachments;
use crate::environment::{Environment, Names};
use crate::fault::{Result, Undefined};
use crate::float::note_special;
use crate::instruction::{self, fast_math};
use crate::memory::{self, Memory, SharedStore};
use crate::promise::parallel;
use crate::run::Run;
use crate::world::World;
use crate::{concurrency, exception};
use irlaw_ir::{BlockId, Function, Instruction, LocalId, Module, Operand, Operation, Parts};
use irlaw_smt::{Bits, Bool};

pub(crate) use boundary::{abandon, require_returned};
pub(crate) use operands::Operands;
pub use operands::{Locals, Value};

/// A function that has been admitted to an environment.
#[derive(Clone, Copy)]
pub struct Linked<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    pub names: &'a Names,
    /// The instructions and `byval` parameters that allocate, in the order in which their objects
    /// are to be numbered, with gaps. Those left out come after. No order changes what a run does.
    pub allocations: &'a [Option<LocalId>],
}

pub struct Machine<'a, B> {
    pub run: Run<'a, B>,
    pub memory: Memory<'a, B>,
    names: &'a Names,
}

/// What an instruction gives.
pub enum Next<B> {
    /// Its result, or the value that a `store` wrote.
    Value(Value<B>),
    /// The blocks that a terminator goes to, each with its condition.
    Blocks(Vec<(Bool<B>, BlockId)>),
    /// The result of an `invoke`, and its blocks.
    Both(Value<B>, Vec<(Bool<B>, BlockId)>),
}

impl<'a, B: Bits> Machine<'a, B> {
    /// The machine before the function's arguments arrive. `store` must be empty.
    pub fn new(
        world: &'a dyn World<B>,
        env: &'a Environment<'a>,
        linked: Linked<'a>,
        store: SharedStore<B>,
    ) -> Result<Self> {
        let mut run = Run::new(world, env, linked.module, linked.function);
        let mut memory = Memory::new(world, env, linked.allocations, store);
        boundary::check_header(&mut run)?;
        constant::load_constants(&mut run, &mut memory)?;
        Ok(Machine { run, memory, names: linked.names })
    }

    /// The value of a parameter. Each is asked for once, in order.
    pub fn argument(&mut self, local: LocalId) -> Result<Value<B>> {
        let parameter = &self.run.function.parameters[local.0 as usize];
        (self.run.here, self.run.span) = (local, parameter.span);
        let lanes = boundary::argument(&mut self.run, &mut self.memory, parameter)?;
        note_special(&mut self.run, &parameter.ty, &lanes);
        Ok(Value::of(self.run.world, lanes))
    }

    /// One use of an operand, as when a phi takes it from an edge.
    pub fn operand(&mut self, locals: &mut dyn Locals<B>, operand: &Operand) -> Result<Value<B>> {
        self.operands(locals).value(operand)
    }

    /// Runs the phi that defines `local`, whose edge brought `incoming`.
    pub fn phi(&mut self, local: LocalId, incoming: Value<B>) -> Result<Value<B>> {
        let instruction = self.begin(local)?;
        let Operation::Phi { flags, .. } = instruction.operation else { return Ok(incoming) };
        fast_math::on_result(&self.run, flags, &instruction.ty, incoming, &[])
    }

    /// Runs any other instruction.
    pub fn step(&mut self, locals: &mut dyn Locals<B>, local: LocalId) -> Result<Next<B>> {
        let instruction = self.begin(local)?;
        parallel::pledge_effect(&mut self.run, instruction);
        let next = self.perform(locals, instruction)?;
        if let Next::Value(value) | Next::Both(value, _) = &next {
            note_special(&mut self.run, &instruction.ty, &value.lanes);
        }
        Ok(next)
    }

    fn perform(
        &mut self,
        locals: &mut dyn Locals<B>,
        instruction: &Instruction,
    ) -> Result<Next<B>> {
        let mut at = self.operands(locals);
        let lanes = match &instruction.operation {
            Operation::Alloca { allocated, count, align } => {
                let count = count.as_ref().map(|it| at.defined(it, "the number of elements"));
                let (count, ty) = (count.transpose()?, &instruction.ty);
                vec![memory::alloca(at.run, at.memory, allocated, count, *align, ty)?]
            }
            Operation::Load { pointer, access } => {
                let pointer = at.pointer(pointer)?;
                memory::load(at.run, at.memory, instruction, &pointer, access)?
            }
            Operation::Store { value: operand, pointer, access } => {
                let (value, pointer) = (at.value(operand)?, at.pointer(pointer)?);
                let stored = (operand, &value.lanes[..]);
                memory::store(at.run, at.memory, instruction, stored, &pointer, access)?;
                return Ok(Next::Value(value));
            }
            Operation::Call(call) => crate::call::call(&mut at, instruction, call)?,
            Operation::Other { opcode, successors, parts } => {
                return other(&mut at, instruction, opcode, successors, parts);
            }
            operation @ (Operation::Jump(_)
            | Operation::Branch { .. }
            | Operation::Switch { .. }
            | Operation::Ret(_)
            | Operation::Unreachable) => return terminate(&mut at, operation).map(Next::Blocks),
            operation => {
                return instruction::compute(&mut at, operation, &instruction.ty).map(Next::Value);
            }
        };
        Ok(Next::Value(Value::of(self.run.world, lanes)))
    }

    fn begin(&mut self, local: LocalId) -> Result<&'a Instruction> {
        let run = &mut self.run;
        run.go_on()?;
        let instruction = run.function.definition(local).expect("a step runs an instruction");
        (run.here, run.span, run.time) = (local, instruction.span, run.time + 1);
        check_attachments(instruction).map(|()| instruction)
    }

    fn operands<'s>(&'s mut self, locals: &'s mut dyn Locals<B>) -> Operands<'s, 'a, B> {
        Operands { run: &mut self.run, memory: &mut self.memory, names: self.names, locals }
    }
}

/// The instructions for exceptions and for threads, `indirectbr` and `va_arg`.
fn other<B: Bits>(
    at: &mut Operands<B>,
    instruction: &Instruction,
    opcode: &str,
    successors: &[BlockId],
    parts: &Parts,
) -> Result<Next<B>> {
    let lanes = match (opcode, &parts.call) {
        ("invoke", Some(call)) => {
            let (lanes, edges) =
                exception::invoke(at, successors, |at| crate::call::call(at, instruction, call))?;
            return Ok(Next::Both(Value::of(at.run.world, lanes), edges));
        }
        ("resume", _) => {
            return exception::resume(at, &parts.operands[0]).map(|()| Next::Blocks(Vec::new()));
        }
        ("indirectbr", _) => {
            return branch_indirectly(at, &parts.operands[0], successors).map(Next::Blocks);
        }
        ("landingpad", _) => exception::land(at.run, instruction)?,
        ("va_arg", _) => {
            crate::call::variadic::next_argument(at, &parts.operands[0], &instruction.ty)?
        }
        ("atomicrmw", _) => concurrency::read_modify_write(at, instruction, parts)?,
        ("cmpxchg", _) => concurrency::compare_exchange(at, instruction, parts)?,
        ("fence", _) => {
            concurrency::fence(at.run, at.memory, instruction, &parts.orderings);
            Vec::new()
        }
        _ => return at.run.unsupported(opcode),
    };
    Ok(Next::Value(Value::of(at.run.world, lanes)))
}

/// `indirectbr` to an address that is not that of a listed block is undefined behaviour.
fn branch_indirectly<B: Bits>(
    at: &mut Operands<B>,
    address: &Operand,
    successors: &[BlockId],
) -> Result<Vec<(Bool<B>, BlockId)>> {
    let (address, function) = (at.defined(address, "the address")?.bits, at.run.function);
    let (mut edges, mut is_open) = (Vec::new(), Bool::yes());
    for to in successors {
        let name = function.body.as_ref().map_or("", |it| &it.blocks[to.index()].name);
        let is_meant = address.equals(&constant::block_address(
            at.run,
            (&function.name, name),
            address.width(),
        ));
        edges.push((is_meant.and(&is_open), *to));
        is_open = is_open.and(&is_meant.not());
    }
    at.run
        .undefined_if(is_open, Undefined::BadOperand("the address is not that of a listed block"));
    Ok(edges)
}

/// `br` and `switch` on poison or undef are undefined behaviour, and so is `unreachable`.
fn terminate<B: Bits>(
    at: &mut Operands<B>,
    operation: &Operation,
) -> Result<Vec<(Bool<B>, BlockId)>> {
    let mut edges = Vec::new();
    match operation {
        Operation::Jump(to) => edges.push((Bool::yes(), *to)),
        Operation::Branch { condition, then, otherwise } => {
            let taken = at.defined(condition, "the branch condition")?.is_true();
            edges.extend([(taken.clone(), *then), (taken.not(), *otherwise)]);
        }
        Operation::Switch { value, default, cases } => {
            let value = at.defined(value, "the switch condition")?.bits;
            for (case, to) in cases {
                edges.push((value.equals(&at.scalar(case)?.bits), *to));
            }
            edges.push((Bool::all(edges.iter().map(|edge| edge.0.not())), *default));
        }
        Operation::Ret(result) => boundary::leave(at, result.as_ref())?,
        _ => at.run.undefined_if(Bool::yes(), Undefined::Unreachable),
    }
    Ok(edges)
}
