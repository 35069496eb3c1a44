//! The *web* of a float reduction: its *steps*, which are the sums or the products with `reassoc`, and
//! the phis, selects and lane moves that lead from one step to another.

use irlaw_ir::{BinaryOp, Flags, Function, Instruction, Operand, Operation, Type, Value};
use irlaw_spec::call::callee_name;
use std::collections::{BTreeMap, BTreeSet};

pub struct Web<'f> {
    pub function: &'f Function,
    pub is_product: bool,
    /// By the index of the instruction.
    members: BTreeSet<usize>,
}

fn flags_of(instruction: &Instruction) -> Flags {
    match &instruction.operation {
        Operation::Binary { flags, .. }
        | Operation::Phi { flags, .. }
        | Operation::Select { flags, .. } => *flags,
        operation => operation.call().map_or(Flags::NONE, |it| it.flags),
    }
}

fn is_step(instruction: &Instruction, is_product: bool) -> bool {
    let fits = match &instruction.operation {
        Operation::Binary { op: BinaryOp::FAdd | BinaryOp::FSub, .. } => !is_product,
        Operation::Binary { op: BinaryOp::FMul, .. } => is_product,
        Operation::Call(call) => {
            let name =
                if is_product { "llvm.vector.reduce.fmul" } else { "llvm.vector.reduce.fadd" };
            let is_bare = call
                .arguments
                .iter()
                .map(|it| &it.1)
                .chain([&call.return_attributes, &call.function_attributes])
                .all(|it| it.iter().len() == 0);
            let fits = matches!(&call.arguments[..], [(start, _), (lanes, _)] if start.ty == instruction.ty && *lanes.ty.scalar() == start.ty && lanes.ty != start.ty);
            callee_name(call).starts_with(name) && is_bare && fits && call.bundles.is_empty()
        }
        _ => false,
    };
    fits && flags_of(instruction).has(Flags::REASSOC)
}

fn is_move(instruction: &Instruction) -> bool {
    use Operation::*;
    matches!(
        instruction.operation,
        Phi { .. }
            | Select { .. }
            | ShuffleVector { .. }
            | InsertElement(_)
            | ExtractElement { .. }
    )
}

/// The index of the instruction that defines an operand.
pub fn definition(function: &Function, operand: &Operand) -> Option<usize> {
    let Value::Local(local) = operand.value else { return None };
    (local.0 as usize).checked_sub(function.parameters.len())
}

impl<'f> Web<'f> {
    pub fn of(function: &'f Function, is_product: bool) -> Web<'f> {
        let all = function.instructions();
        let is_plain = |it: &Instruction| {
            matches!(it.ty.scalar(), Type::Float(_))
                && it.attachments.iter().all(|it| it.kind == "dbg")
        };
        let steps = BTreeSet::from_iter(
            (0..all.len()).filter(|it| is_plain(&all[*it]) && is_step(&all[*it], is_product)),
        );
        let mut uses = Vec::new();
        for (user, instruction) in all.iter().enumerate().filter(|_| !steps.is_empty()) {
            instruction
                .operation
                .each_operand(|it| uses.extend(definition(function, it).map(|used| [used, user])));
        }
        let spread = |from: usize| {
            let (mut found, mut count) = (steps.clone(), 0);
            while std::mem::replace(&mut count, found.len()) < found.len() {
                for edge in uses
                    .iter()
                    .filter(|it| is_plain(&all[it[1 - from]]) && is_move(&all[it[1 - from]]))
                {
                    if found.contains(&edge[from]) {
                        found.insert(edge[1 - from]);
                    }
                }
            }
            found
        };
        Web { function, is_product, members: &spread(0) & &spread(1) }
    }

    pub fn has(&self, index: usize) -> bool {
        self.members.contains(&index)
    }

    fn instructions(&self) -> impl Iterator<Item = &'f Instruction> {
        self.members.iter().map(|it| &self.function.instructions()[*it])
    }

    pub fn has_phi(&self) -> bool {
        self.instructions().any(|it| matches!(it.operation, Operation::Phi { .. }))
    }

    pub fn size(&self) -> usize {
        self.members.len()
    }

    /// The flags that all steps have.
    pub fn shared_flags(&self) -> u16 {
        self.instructions().filter(|it| !is_move(it)).fold(u16::MAX, |all, it| all & flags_of(it).0)
    }

    /// Those that any member has.
    pub fn any_flags(&self) -> u16 {
        self.instructions().fold(0, |all, it| all | flags_of(it).0)
    }

    fn inputs(&self, member: usize) -> Vec<usize> {
        let mut inputs = Vec::new();
        let operation = &self.function.instructions()[member].operation;
        operation.each_operand(|it| {
            inputs.extend(definition(self.function, it).filter(|it| self.has(*it)))
        });
        inputs
    }

    fn depends_on(&self, member: usize, other: usize) -> bool {
        let (mut seen, mut open) = (BTreeSet::from([member]), vec![member]);
        while let Some(next) = open.pop() {
            open.extend(self.inputs(next).into_iter().filter(|it| seen.insert(*it)));
        }
        seen.contains(&other)
    }

    /// A bound on how often a member has one term, if no loop is taken twice.
    fn weight(&self, member: usize, known: &mut BTreeMap<usize, u64>) -> u64 {
        if let Some(weight) = known.get(&member) {
            return *weight;
        }
        known.insert(member, 1);
        let weights = self.inputs(member).into_iter().map(|it| self.weight(it, known));
        let weight = match &self.function.instructions()[member].operation {
            Operation::Binary { .. } => weights.fold(1, u64::saturating_add),
            Operation::Call(_) => weights.fold(1, u64::saturating_add).saturating_mul(256),
            _ => weights.fold(1, u64::max),
        };
        known.insert(member, weight);
        weight
    }

    /// Whether a term may be taken so often that its number wraps around: a loop doubles it, or a long
    /// chain of steps does.
    pub fn may_wrap(&self) -> bool {
        let mut known = BTreeMap::new();
        self.members.iter().any(|&it| {
            let doubles = || {
                let all = self.function.instructions();
                // Several lanes of a vector that is summed may hold the same term.
                let times = |input: usize| if all[input].ty == all[it].ty { 1 } else { 2 };
                let inputs = self.inputs(it).into_iter();
                inputs.filter(|input| self.depends_on(*input, it)).map(times).sum::<u32>() > 1
            };
            self.weight(it, &mut known) > 1 << 32
                || !is_move(&self.function.instructions()[it]) && doubles()
        })
    }

    /// Each use of a member by another instruction, as the member and the user.
    fn exits(&self) -> Vec<[&'f Instruction; 2]> {
        let (all, mut exits) = (self.function.instructions(), Vec::new());
        for (_, user) in all.iter().enumerate().filter(|it| !self.has(it.0)) {
            let member = |it: &Operand| definition(self.function, it).filter(|it| self.has(*it));
            user.operation.each_operand(|it| exits.extend(member(it).map(|it| [&all[it], user])));
        }
        exits
    }

    /// Whether a value may leave that has passed no step, and so no flag.
    pub fn may_pass_on(&self) -> bool {
        self.exits().iter().any(|it| is_move(it[0]))
    }

    /// The members that an operand may be, straight or through phis outside the web.
    fn origins(&self, operand: &Operand) -> BTreeSet<usize> {
        let mut open = Vec::from_iter(definition(self.function, operand));
        let mut seen = BTreeSet::from_iter(open.iter().copied());
        while let Some(next) = open.pop() {
            match &self.function.instructions()[next].operation {
                Operation::Phi { incoming, .. } if !self.has(next) => {
                    let earlier = incoming.iter().filter_map(|it| definition(self.function, &it.0));
                    open.extend(earlier.filter(|it| seen.insert(*it)));
                }
                _ => {}
            }
        }
        &seen & &self.members
    }

    /// How many different totals are used outside the web. Those that a phi joins count as one.
    pub fn totals(&self) -> usize {
        let mut totals = BTreeSet::new();
        for (index, user) in self.function.instructions().iter().enumerate() {
            if !self.has(index) && !matches!(user.operation, Operation::Phi { .. }) {
                user.operation.each_operand(|it| totals.extend([self.origins(it)]));
            }
        }
        totals.iter().filter(|it| !it.is_empty()).count()
    }

    /// For each product of the function, whether it has `contract`, and so may fuse with a step.
    pub fn contractible(&self) -> impl Iterator<Item = bool> {
        let is_product = |it: &&Instruction| {
            matches!(it.operation, Operation::Binary { op: BinaryOp::FMul, .. })
        };
        self.function
            .instructions()
            .iter()
            .filter(is_product)
            .map(|it| flags_of(it).has(Flags::CONTRACT))
    }

    /// How often a scalar member is compared or converted.
    pub fn inspections(&self) -> usize {
        let inspects = |it: &&Instruction| match &it.operation {
            Operation::FCmp { left: operand, .. } | Operation::Cast { operand, .. } => {
                matches!(operand.ty, Type::Float(_))
            }
            _ => false,
        };
        self.exits().iter().map(|it| it[1]).filter(inspects).count()
    }
}

#[cfg(test)]
mod tests {
    use super::Web;
    use irlaw_ir::{Module, Source};

    fn may_wrap(lane: &str) -> bool {
        let text = format!(
            "define float @f(float %x, i1 %c) {{
            entry:
              br label %loop
            loop:
              %sum = phi float [%x, %entry], [%next, %loop]
              %one = insertelement <2 x float> poison, float {lane}, i32 0
              %both = shufflevector <2 x float> %one, <2 x float> poison, <2 x i32> zeroinitializer
              %part = call reassoc float @llvm.vector.reduce.fadd.v2f32(float -0.0, <2 x float> %both)
              %next = fadd reassoc float %part, {other}
              br i1 %c, label %loop, label %exit
            exit:
              ret float %next
            }}",
            other = if lane == "%x" { "%sum" } else { "%x" }
        );
        let module = Module::parse(Source::new("a.ll", text)).unwrap();
        Web::of(module.function("f").unwrap(), false).may_wrap()
    }

    #[test]
    fn a_loop_doubles_its_sum_by_adding_up_a_splat_of_it() {
        assert!(may_wrap("%sum"));
        assert!(!may_wrap("%x"));
    }
}
