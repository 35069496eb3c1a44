//! Puts integers in the place of the floats of a web. A value that enters it passes `llvm.irlaw.term`,
//! and one that leaves it `llvm.irlaw.total`.

use super::web::{Web, definition};
use irlaw_ir::{
    BinaryOp, Block, Call, Flags, Function, Instruction, LocalId, Operand, Operation, Type, Value,
    renumber,
};
use irlaw_spec::float::reduction::{TERM, TERM_BITS, TOTAL};

use std::collections::BTreeMap;

fn numbers(ty: &Type) -> Type {
    match ty {
        Type::Vector { lanes, scalable, .. } => Type::Vector {
            lanes: *lanes,
            scalable: *scalable,
            element: Type::Int(TERM_BITS).into(),
        },
        _ => Type::Int(TERM_BITS),
    }
}

/// New instructions are numbered after the old ones, until all are put in order.
struct Rewriter<'w, 'f> {
    web: &'w Web<'f>,
    flags: Flags,
    instructions: Vec<Instruction>,
    /// The new instructions that stand before each old one.
    before: BTreeMap<usize, Vec<usize>>,
}

impl Rewriter<'_, '_> {
    fn local(&self, index: usize) -> Operand {
        let local = LocalId((self.web.function.parameters.len() + index) as u32);
        Operand { ty: self.instructions[index].ty.clone(), value: Value::Local(local) }
    }

    fn insert(&mut self, place: usize, ty: Type, operation: Operation) -> Operand {
        let (index, span) = (self.instructions.len(), self.instructions[place].span);
        self.instructions.push(Instruction {
            name: Default::default(),
            ty,
            operation,
            attachments: Box::default(),
            span,
        });
        self.before.entry(place).or_default().push(index);
        self.local(index)
    }

    fn convert(&mut self, place: usize, name: &str, operand: Operand, ty: Type) -> Operand {
        let value =
            if self.web.is_product { Value::Bits([1].into_iter().collect()) } else { Value::Zero };
        let call = Call::plain(name, [operand, Operand { ty: Type::Int(1), value }]);
        self.insert(place, ty, Operation::Call(Box::new(Call { flags: self.flags, ..call })))
    }

    fn member(&self, operand: &Operand) -> Option<Operand> {
        let is_member = definition(self.web.function, operand).is_some_and(|it| self.web.has(it));
        is_member.then(|| Operand { ty: numbers(&operand.ty), ..operand.clone() })
    }

    /// The number for an operand that is used at `place`.
    fn number(&mut self, place: usize, operand: &Operand) -> Operand {
        self.member(operand)
            .unwrap_or_else(|| self.convert(place, TERM, operand.clone(), numbers(&operand.ty)))
    }

    /// A member as an operation on numbers. Nothing may be subtracted that is a sum itself.
    fn on_numbers(&mut self, index: usize) -> Option<Operation> {
        let (function, mut operation) =
            (self.web.function, self.instructions[index].operation.clone());
        let add =
            |left, right| Operation::Binary { op: BinaryOp::Add, flags: Flags::NONE, left, right };
        match &mut operation {
            Operation::Binary { op: BinaryOp::FSub, left, right, .. } => {
                let operand = Some(right.clone()).filter(|it| self.member(it).is_none())?;
                let negated = self.insert(
                    index,
                    right.ty.clone(),
                    Operation::FNeg { flags: Flags::NONE, operand },
                );
                return Some(add(self.number(index, left), self.number(index, &negated)));
            }
            Operation::Binary { left, right, .. } => {
                return Some(add(self.number(index, left), self.number(index, right)));
            }
            Operation::Call(call) => {
                let [start, lanes] = [0, 1].map(|at| self.number(index, &call.arguments[at].0));
                let sum = Operation::Call(Box::new(Call::plain("llvm.vector.reduce.add", [lanes])));
                return Some(add(start, self.insert(index, Type::Int(TERM_BITS), sum)));
            }
            Operation::Phi { flags, incoming } => {
                *flags = Flags::NONE;
                for (operand, from) in incoming {
                    let last = function.body.as_ref()?.blocks[from.index()].instructions.end - 1;
                    *operand = self.number(
                        Some(last).filter(|it| definition(function, operand) != Some(*it))?,
                        operand,
                    );
                }
            }
            Operation::Select { flags, operands } => {
                *flags = Flags::NONE;
                operands[1..].iter_mut().for_each(|it| *it = self.number(index, it));
            }
            Operation::InsertElement(operands) => {
                operands[..2].iter_mut().for_each(|it| *it = self.number(index, it))
            }
            Operation::ShuffleVector { left, right, .. } => {
                [left, right].into_iter().for_each(|it| *it = self.number(index, it))
            }
            Operation::ExtractElement { vector, .. } => *vector = self.number(index, vector),
            _ => return None,
        }
        Some(operation)
    }

    /// Gives the users of members their totals, each computed right after its member.
    fn leave(&mut self) {
        let (old, parameters) =
            (self.web.function.instructions(), self.web.function.parameters.len());
        let (others, mut totals) =
            (Vec::from_iter((0..old.len()).filter(|it| !self.web.has(*it))), BTreeMap::new());
        let mut used = Vec::new();
        for user in &others {
            old[*user].operation.each_operand(|it| {
                used.extend(definition(self.web.function, it).filter(|it| self.web.has(*it)))
            });
        }
        for member in used {
            let next = (member + 1..old.len())
                .find(|it| !matches!(old[*it].operation, Operation::Phi { .. }))
                .unwrap_or(member);
            totals.entry((parameters + member) as u32).or_insert_with(|| {
                self.convert(next, TOTAL, self.local(member), old[member].ty.clone());
                (parameters + self.instructions.len() - 1) as u32
            });
        }
        for user in others {
            renumber(
                &mut self.instructions[user].operation,
                |it| totals.get(&it).copied().unwrap_or(it),
                |it| it,
            );
        }
    }

    fn in_order(self) -> Option<Function> {
        let mut function = self.web.function.clone();
        let (parameters, body, mut order) =
            (function.parameters.len() as u32, function.body.as_mut()?, Vec::new());
        for Block { instructions, .. } in &mut body.blocks {
            let start = order.len();
            for old in instructions.clone() {
                order.extend(self.before.get(&old).into_iter().flatten().copied().chain([old]));
            }
            *instructions = start..order.len();
        }
        let mut places = vec![0; self.instructions.len()];
        order.iter().zip(parameters..).for_each(|(index, place)| places[*index] = place);
        body.instructions = order.iter().map(|it| self.instructions[*it].clone()).collect();
        for instruction in &mut body.instructions {
            let place = |it: u32| it.checked_sub(parameters).map_or(it, |it| places[it as usize]);
            renumber(&mut instruction.operation, place, |it| it);
        }
        Some(function)
    }
}

pub fn apply(web: &Web, flags: Flags) -> Option<Function> {
    let instructions = web.function.instructions().to_vec();
    let mut rewriter = Rewriter { web, flags, instructions, before: BTreeMap::new() };
    for index in (0..web.function.instructions().len()).filter(|it| web.has(*it)) {
        let operation = rewriter.on_numbers(index)?;
        let member = &mut rewriter.instructions[index];
        (member.ty, member.operation) = (numbers(&member.ty), operation);
    }
    rewriter.leave();
    rewriter.in_order()
}
