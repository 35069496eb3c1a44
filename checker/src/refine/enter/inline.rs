//! Puts the body of a callee in the place of one call. A proof that enters callees trusts this.

use irlaw_ir::{
    Attribute, Attributes, Block, BlockId, Call, Function, Instruction, LocalId, Operand,
    Operation, Tail, Type, Value, renumber,
};

/// The attributes that speak only of a value, which a copy of it can carry.
pub fn is_about_value(attribute: &Attribute) -> bool {
    matches!(
        attribute.keyword(),
        "noundef"
            | "nonnull"
            | "align"
            | "dereferenceable"
            | "dereferenceable_or_null"
            | "range"
            | "nofpclass"
    )
}

/// `llvm.ssa.copy` of `operand`, with those of the attributes in both lists.
fn copy(operand: Operand, lists: [&Attributes; 2]) -> Operation {
    let attributes = Attributes::new(
        lists.iter().flat_map(|it| it.iter()).filter(|it| is_about_value(it)).cloned().collect(),
    );
    let arguments = vec![(operand, attributes)];
    Operation::Call(Box::new(Call { arguments, ..Call::plain("llvm.ssa.copy", []) }))
}

/// An instruction of the callee, without what holds only within one call of it.
fn detached(instruction: &Instruction) -> Instruction {
    let mut instruction = instruction.clone();
    let kept =
        instruction.attachments.iter().filter(|it| !matches!(&*it.kind, "alias.scope" | "noalias"));
    instruction.attachments = kept.cloned().collect();
    if let Operation::Call(call) = &mut instruction.operation {
        call.tail = Tail::None;
    }
    instruction
}

/// `caller`, with the instruction at `index` replaced. Each of its locals keeps its number.
///
/// The block is split after the call, which becomes a jump. Behind all blocks come one that copies the
/// arguments, those of the callee, and one that takes its result.
pub fn inline(caller: &Function, index: usize, callee: &Function) -> Option<Function> {
    let (mut function, inner) = (caller.clone(), callee.body.as_ref()?);
    let (parameters, body) = (caller.parameters.len() as u32, function.body.as_mut()?);
    let site = body.instructions[index].clone();
    let (call, home) = (
        site.operation.call()?,
        body.blocks.iter().position(|it| it.instructions.contains(&index))? as u32,
    );
    let (first_local, first_block) =
        (parameters + body.instructions.len() as u32, body.blocks.len() as u32 + 1);
    let (arguments, exit) =
        (callee.parameters.len() as u32, first_block + 1 + inner.blocks.len() as u32);
    let joined = first_local + arguments + 1 + inner.instructions.len() as u32;

    let own_local = |it: u32| if it == parameters + index as u32 { joined + 1 } else { it };
    for instruction in &mut body.instructions {
        // An edge that left the block now leaves its second half.
        let first_moved = home + u32::from(!matches!(instruction.operation, Operation::Phi { .. }));
        renumber(&mut instruction.operation, own_local, |it| it + u32::from(it >= first_moved));
    }
    let plain = |ty: &Type, operation| Instruction {
        name: Default::default(),
        ty: ty.clone(),
        operation,
        attachments: Box::default(),
        span: site.span,
    };
    let jump = |to: u32| plain(&Type::Void, Operation::Jump(BlockId(to)));
    body.instructions[index] = jump(first_block);
    let whole = body.blocks[home as usize].clone();
    body.blocks[home as usize].instructions.end = index + 1;
    body.blocks.insert(
        home as usize + 1,
        Block { instructions: index + 1..whole.instructions.end, ..whole },
    );

    let mut add = |instructions: Vec<Instruction>| {
        let start = body.instructions.len();
        body.instructions.extend(instructions);
        body.blocks.push(Block {
            name: format!("{}.{}", callee.name, body.blocks.len()).into(),
            instructions: start..body.instructions.len(),
        });
    };
    let copies =
        call.arguments.iter().zip(&callee.parameters).map(|((operand, attributes), parameter)| {
            Instruction {
                name: parameter.name.clone(),
                ..plain(&operand.ty, copy(operand.clone(), [attributes, &parameter.attributes]))
            }
        });
    add(copies.chain([jump(first_block + 1)]).collect());
    let mut results = Vec::new();
    for id in 0..inner.blocks.len() as u32 {
        let instructions = inner.block(BlockId(id)).iter().map(|instruction| {
            let mut instruction = detached(instruction);
            renumber(
                &mut instruction.operation,
                |it| first_local + it + u32::from(it >= arguments),
                |it| first_block + 1 + it,
            );
            let Operation::Ret(result) = instruction.operation else { return instruction };
            results.extend(result.map(|it| (it, BlockId(first_block + 1 + id))));
            jump(exit)
        });
        add(instructions.collect());
    }
    let result = Operand { ty: site.ty.clone(), value: Value::Local(LocalId(joined)) };
    let phi = Operation::Phi { flags: call.flags, incoming: results.into() };
    let phi = Instruction { name: site.name.clone(), ..plain(&site.ty, phi) };
    let copied = Instruction {
        name: site.name.clone(),
        ..plain(&site.ty, copy(result, [&call.return_attributes, &callee.return_attributes]))
    };
    add([phi, copied]
        .into_iter()
        .filter(|_| site.ty != Type::Void)
        .chain([jump(home + 1)])
        .collect());
    Some(function)
}
