//! A lemma as IR.

use super::super::graph::{Graph, Id, Ids, Node};
use super::super::likeness::word;
use super::draft::Draft;
use irlaw_ir::{
    Attribute, Attributes, Block, Body, Call, Flags, Function, Instruction, LocalId, Operand,
    Operation, Parameter, Type, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

impl Draft {
    /// The source or the target of a lemma. Only the source assumes the facts.
    pub fn function(
        &self,
        graph: &Graph,
        whole: &Function,
        side: usize,
        demands: &[Attribute],
    ) -> Function {
        let local = |ty: &Type, index: usize| Operand {
            ty: ty.clone(),
            value: Value::Local(LocalId(index as u32)),
        };
        let mut parameters = Vec::new();
        for (id, picks) in &self.leaves {
            let (ty, attributes) =
                (graph.ty(*id).clone(), Attributes::new(graph.attributes(*id).to_vec()));
            parameters.extend(vec![
                Parameter {
                    name: Default::default(),
                    ty,
                    attributes,
                    span: whole.span
                };
                *picks
            ]);
        }
        let (mut instructions, mut values) = (Vec::new(), FxHashMap::default());
        let mut add = |ty: &Type, operation: Operation| {
            let (name, attachments) = Default::default();
            instructions.push(Instruction {
                name,
                ty: ty.clone(),
                operation,
                attachments,
                span: whole.span,
            });
            local(ty, parameters.len() + instructions.len() - 1)
        };
        let mut next = 0..;
        for (id, picks) in &self.leaves {
            let all = next.by_ref().take(*picks).map(|index| local(graph.ty(*id), index));
            let any = all.reduce(|first, second| {
                let operands =
                    Box::new([Operand { ty: Type::Int(1), value: Value::Undef }, first, second]);
                add(graph.ty(*id), Operation::Select { flags: Flags::NONE, operands })
            });
            values.extend(any.map(|it| (*id, it)));
        }
        let value = |values: &FxHashMap<Id, Operand>, id: Id| match graph.node(id) {
            Node::Constant(value) => Operand { ty: graph.ty(id).clone(), value: value.clone() },
            _ => values[&id].clone(),
        };
        let facts = if side == 0 { &self.facts[..] } else { &[] };
        let mut needed = FxHashSet::from_iter(facts.iter().chain([&self.roots[side]]));
        for id in self.opened.iter().rev() {
            if needed.contains(id) {
                needed.extend(graph.operands(*id));
            }
        }
        for id in self.opened.iter().filter(|it| needed.contains(it)) {
            let Some((form, operands)): Option<(_, &Ids)> = graph.application(*id) else {
                continue;
            };
            let (mut operation, mut operands) = (graph.operation(form).clone(), operands.iter());
            operation.each_operand_mut(|it| {
                *it = operands.next().map_or(it.clone(), |id| value(&values, *id))
            });
            values.insert(*id, add(graph.ty(*id), operation));
        }
        for fact in facts {
            add(
                &Type::Void,
                Operation::Call(Box::new(Call::plain("llvm.assume", [value(&values, *fact)]))),
            );
        }
        add(&Type::Void, Operation::Ret(Some(value(&values, self.roots[side]))));
        let blocks = vec![Block { name: Default::default(), instructions: 0..instructions.len() }];
        let null =
            irlaw_spec::environment::null_is_valid(whole).then(|| word("null_pointer_is_valid"));
        Function {
            name: "lemma".into(),
            linkage: Default::default(),
            convention: Default::default(),
            result: graph.ty(self.roots[side]).clone(),
            return_attributes: Attributes::new(demands.to_vec()),
            parameters,
            variadic: false,
            attributes: Attributes::new(Vec::from_iter(null)),
            clauses: Default::default(),
            address_space: whole.address_space,
            attachments: Default::default(),
            body: Some(Body { blocks, instructions }),
            span: whole.span,
        }
    }
}
