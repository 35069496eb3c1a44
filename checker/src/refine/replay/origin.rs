//! Where poison began: the walk back from a use, through the values that were poison.

use super::execution::View;
use super::text::number;
use irlaw_ir::{Instruction, LocalId, Operand, Operation, Span, Value};
use irlaw_smt::Bits;
use irlaw_spec::memory::Pointer;
use irlaw_symbolic::Step;

/// An object, and some addresses in it.
pub type Stretch = (u32, std::ops::Range<u64>);

fn has_poison_constant(operand: &Operand) -> bool {
    match &operand.value {
        Value::Aggregate(parts) => parts.iter().any(has_poison_constant),
        value => *value == Value::Poison,
    }
}

impl<B: Bits> View<'_, B> {
    fn is_poison(&self, step: &Step<B>, lane: Option<usize>) -> bool {
        match lane.and_then(|lane| step.lanes.get(lane)) {
            Some(lane) => self.holds(&lane.poison),
            None => step.lanes.iter().any(|lane| self.holds(&lane.poison)),
        }
    }

    /// The operands that a poison lane of the result can come from, each with its lane if known.
    fn sources<'o>(
        &self,
        instruction: &'o Instruction,
        lane: Option<usize>,
    ) -> Vec<(&'o Operand, Option<usize>)> {
        let shapes = self.namer.setup.env.shapes;
        let index = |operand: &Operand| super::scenario::scalar_bits(operand, 64)?.to_index();
        match (&instruction.operation, lane) {
            (Operation::ShuffleVector { left, right, mask }, Some(lane)) => {
                let (count, taken) =
                    (shapes.elements(&left.ty), mask[lane % mask.len()].map(|at| at as usize));
                taken
                    .map(|at| (if at < count { left } else { right }, Some(at % count)))
                    .into_iter()
                    .collect()
            }
            (Operation::ExtractElement { vector, index: at }, _) => {
                vec![(at, None), (vector, index(at))]
            }
            (Operation::InsertElement(operands), Some(_)) if index(&operands[2]).is_some() => {
                vec![if index(&operands[2]) == lane {
                    (&operands[1], None)
                } else {
                    (&operands[0], lane)
                }]
            }
            (operation, _) => {
                let mut all = Vec::new();
                let lanewise = |operand: &Operand| {
                    matches!(operation, Operation::Ret(_))
                        || shapes.lane_count(&operand.ty) == shapes.lane_count(&instruction.ty)
                };
                operation.each_operand(|operand| {
                    all.push((operand, lane.filter(|_| lanewise(operand))))
                });
                all
            }
        }
    }

    /// Where the poison that the instruction at `span` used began, and how. `None` if it used none.
    pub fn poison_origin(&self, span: Span, mut lane: Option<usize>) -> Option<(Span, String)> {
        let (function, mut steps) = (self.program.function, self.steps());
        let mut instruction = function
            .body
            .as_ref()?
            .instructions
            .iter()
            .find(|instruction| instruction.span == span)?;
        // The step of `instruction`, once that is known to give poison itself.
        let mut step: Option<&Step<B>> = None;
        loop {
            let sources = self.sources(instruction, lane);
            let latest = |local: LocalId| steps.iter().rposition(|step| step.local == local);
            let from_operand = sources.iter().find_map(|(operand, lane)| match operand.value {
                Value::Local(local) => latest(local)
                    .filter(|at| self.is_poison(steps[*at], *lane))
                    .map(|at| (at, *lane)),
                _ => None,
            });
            let from_store = || {
                let is_load = matches!(instruction.operation, Operation::Load { .. });
                let bytes = self.accessed(step.filter(|_| is_load)?)?;
                self.poisonous_store(&steps, &bytes)
            };
            let Some((at, source_lane)) =
                from_operand.or_else(|| from_store().map(|at| (at, None)))
            else {
                let constant = sources.iter().any(|source| has_poison_constant(source.0));
                return (constant || step.is_some())
                    .then(|| (instruction.span, self.cause(instruction, constant).into()));
            };
            let local = steps[at].local;
            let Some(definition) = function.definition(local) else {
                let given = self.namer.argument_is_poison(local.0, steps[at].lanes.len());
                return Some((
                    self.span(local),
                    if given {
                        "the argument is poison"
                    } else {
                        "the argument breaks its attributes"
                    }
                    .into(),
                ));
            };
            (instruction, lane, step) = (definition, source_lane, Some(steps[at]));
            steps.truncate(at);
        }
    }

    /// The bytes that a load or a store accessed.
    fn accessed(&self, step: &Step<B>) -> Option<Stretch> {
        let bits = step.lanes.iter().map(|lane| u64::from(lane.bits.width())).sum::<u64>();
        let pointer = Pointer::of(step.uses.last()?.value.lanes.first()?);
        Some(self.stretch(&pointer, bits.div_ceil(8)))
    }

    pub fn stretch(&self, start: &Pointer<B>, length: u64) -> Stretch {
        let address = (self.value)(&start.address).to_u64().unwrap_or(0);
        (number(&(self.value)(&start.object)), address..address.saturating_add(length))
    }

    /// Of the stores to some of `bytes`, the last that wrote poison, or else padding.
    pub fn poisonous_store(&self, steps: &[&Step<B>], bytes: &Stretch) -> Option<usize> {
        let overlaps = |(object, range): Stretch| {
            object == bytes.0 && range.start < bytes.1.end && bytes.1.start < range.end
        };
        let is_store = |step: &Step<B>| {
            let instruction = self.program.function.definition(step.local);
            instruction.is_some_and(|it| matches!(it.operation, Operation::Store { .. }))
                && self.accessed(step).is_some_and(overlaps)
        };
        let is_padded = |step: &Step<B>| {
            step.lanes.iter().map(|lane| u64::from(lane.bits.width())).sum::<u64>() % 8 != 0
        };
        let poison_padding =
            self.namer.setup.env.target.policy.padding == irlaw_spec::layout::Padding::Poison;
        let last = |test: &dyn Fn(&Step<B>) -> bool| {
            steps.iter().rposition(|step| is_store(step) && test(step))
        };
        last(&|step| self.is_poison(step, None))
            .or_else(|| last(&|step| poison_padding && is_padded(step)))
    }

    fn cause(&self, instruction: &Instruction, uses_constant: bool) -> &'static str {
        match &instruction.operation {
            Operation::ShuffleVector { .. } if !uses_constant => "the mask selects poison",
            _ if uses_constant => "an operand is the constant poison",
            Operation::Store { .. } => "the store writes poison in its padding",
            Operation::Load { .. } => {
                "the load finds poison in memory, or a value that its metadata or the padding rules out"
            }
            Operation::ExtractElement { .. } | Operation::InsertElement(_) => {
                "the index is out of range"
            }
            Operation::GetElementPtr { .. } => {
                "the address leaves its object or wraps, against a flag"
            }
            Operation::Call(_) => "the call gives poison",
            _ => "the operands break a flag of this instruction, or are out of its range",
        }
    }
}
