//! Expressions of IR, each kept once. Equal ones stand for the same set of values.

use irlaw_ir::{
    Attribute, BinaryOp, DataLayout, Flags, IntPredicate, Operand, Operation, Type, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// An expression. It is greater than its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(u32);

pub type Ids = SmallVec<[Id; 3]>;

/// An operation and its type, without its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Form(u32);

pub enum Node {
    Leaf(Leaf),
    Constant(Value),
    Apply(Form, Ids),
}

/// A value of which nothing is known but its attributes.
#[derive(Debug, Default)]
pub struct Leaf {
    pub attributes: Vec<Attribute>,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    Argument,
    /// An `alloca` of the entry block.
    Stack,
    #[default]
    Other,
}

#[derive(Default)]
pub struct Graph {
    nodes: Vec<(Type, Node)>,
    forms: Vec<(Type, Operation)>,
    form_by_text: FxHashMap<String, Form>,
    constant_by_text: FxHashMap<String, Id>,
    applications: FxHashMap<(Form, Ids), Id>,
}

fn blank(ty: &Type) -> Operand {
    Operand { ty: ty.clone(), value: Value::Poison }
}

impl Graph {
    fn add(&mut self, ty: Type, node: Node) -> Id {
        self.nodes.push((ty, node));
        Id(self.nodes.len() as u32 - 1)
    }

    pub fn node(&self, id: Id) -> &Node {
        &self.nodes[id.0 as usize].1
    }

    pub fn ty(&self, id: Id) -> &Type {
        &self.nodes[id.0 as usize].0
    }

    pub fn operation(&self, form: Form) -> &Operation {
        &self.forms[form.0 as usize].1
    }

    pub fn application(&self, id: Id) -> Option<(Form, &Ids)> {
        if let Node::Apply(form, operands) = self.node(id) { Some((*form, operands)) } else { None }
    }

    pub fn operands(&self, id: Id) -> &[Id] {
        self.application(id).map_or(&[], |it| it.1)
    }

    /// How often `user` uses one of its operands at most. Each lane that repeats a value is a use.
    pub fn uses_of(&self, operand: Id, user: Id) -> usize {
        let Some((form, _)) = self.application(user) else { return 1 };
        match (self.operation(form), self.ty(user), self.ty(operand)) {
            (Operation::ShuffleVector { mask, .. }, ..) => {
                let taken = mask.iter().flatten();
                1 + taken.clone().count() - FxHashSet::from_iter(taken).len()
            }
            (
                Operation::GetElementPtr { .. },
                Type::Vector { lanes, .. },
                Type::Int(_) | Type::Ptr(_),
            ) => *lanes as usize,
            _ => 1,
        }
    }

    pub fn leaf(&mut self, ty: &Type, leaf: Leaf) -> Id {
        self.add(ty.clone(), Node::Leaf(leaf))
    }

    pub fn constant(&mut self, ty: &Type, value: &Value) -> Id {
        let is_zero = matches!((ty, value), (Type::Int(_), Value::Zero));
        let value = if is_zero { Value::Bits(SmallVec::new()) } else { value.clone() };
        let text = format!("{ty} {value:?}");
        self.constant_by_text.get(&text).copied().unwrap_or_else(|| {
            let id = self.add(ty.clone(), Node::Constant(value));
            *self.constant_by_text.entry(text).or_insert(id)
        })
    }

    pub fn form(&mut self, ty: &Type, mut operation: Operation) -> Form {
        operation.each_operand_mut(|operand| operand.value = Value::Poison);
        *self.form_by_text.entry(format!("{ty} {operation:?}")).or_insert_with(|| {
            self.forms.push((ty.clone(), operation));
            Form(self.forms.len() as u32 - 1)
        })
    }

    pub fn apply(&mut self, form: Form, operands: Ids) -> Id {
        let key = (form, operands);
        self.applications.get(&key).copied().unwrap_or_else(|| {
            let ty = self.forms[form.0 as usize].0.clone();
            let id = self.add(ty, Node::Apply(form, key.1.clone()));
            *self.applications.entry(key).or_insert(id)
        })
    }

    pub fn truth(&mut self, holds: bool) -> Id {
        self.constant(&Type::Int(1), &Value::Bits(holds.then_some(1).into_iter().collect()))
    }

    pub fn negation(&mut self, condition: Id) -> Id {
        let (left, right) = (blank(&Type::Int(1)), blank(&Type::Int(1)));
        let xor = Operation::Binary { op: BinaryOp::Xor, flags: Flags::NONE, left, right };
        let (form, ones) = (self.form(&Type::Int(1), xor), self.truth(true));
        self.apply(form, [condition, ones].into_iter().collect())
    }

    /// Whether two integers are equal.
    pub fn equation(&mut self, a: Id, b: Id) -> Id {
        if self.bits(a).is_some() && self.bits(b).is_some() {
            return self.truth(a == b);
        }
        let (left, right) = (blank(self.ty(a)), blank(self.ty(a)));
        let test = Operation::ICmp { predicate: IntPredicate::Eq, flags: Flags::NONE, left, right };
        let form = self.form(&Type::Int(1), test);
        self.apply(form, [a, b].into_iter().collect())
    }

    /// The words of an integer constant.
    pub fn bits(&self, id: Id) -> Option<&[u64]> {
        if let Node::Constant(Value::Bits(words)) = self.node(id) { Some(words) } else { None }
    }

    /// What is known of a leaf.
    pub fn attributes(&self, id: Id) -> &[Attribute] {
        if let Node::Leaf(leaf) = self.node(id) { &leaf.attributes } else { &[] }
    }

    pub fn origin(&self, id: Id) -> Origin {
        if let Node::Leaf(leaf) = self.node(id) { leaf.origin } else { Origin::Other }
    }

    /// The pointer whose provenance this one has, and the distance from it if that is constant.
    pub fn root(&self, mut pointer: Id, layout: &DataLayout) -> (Id, Option<i64>) {
        let mut distance = Some(0i64);
        while let Some((form, operands)) = self.application(pointer)
            && let Operation::GetElementPtr { source, .. } = self.operation(form)
        {
            let indices = operands[1..].iter().map(|it| signed(self.ty(*it), self.bits(*it)?));
            distance = distance.and_then(|it| it.checked_add(offset(layout, source, indices)?));
            pointer = operands[0];
        }
        (pointer, distance)
    }
}

pub fn signed(ty: &Type, words: &[u64]) -> Option<i64> {
    let Type::Int(width @ ..=64) = ty else { return None };
    Some((words.first().copied().unwrap_or(0) as i64) << (64 - width) >> (64 - width))
}

/// What a `getelementptr` with these indices adds, as a whole number that has not wrapped.
pub fn offset(
    layout: &DataLayout,
    source: &Type,
    mut indices: impl Iterator<Item = Option<i64>>,
) -> Option<i64> {
    let stride = |ty, index: i64| index.checked_mul(layout.alloc_size(ty, 1)?.try_into().ok()?);
    let (mut ty, mut total) = (source, stride(source, indices.next().unwrap_or(Some(0))?)?);
    for index in indices {
        let step;
        (ty, step) = match ty {
            Type::Array { element, .. } => (&**element, stride(element, index?)?),
            Type::Struct(body) => {
                let field = usize::try_from(index?).ok()?;
                let start = *layout.field_offsets(body, 1)?.get(field)?;
                (&body.fields[field], start.try_into().ok()?)
            }
            _ => return None,
        };
        total = total.checked_add(step)?;
    }
    Some(total)
}

/// Whether two rows of bytes near one pointer are apart, however the addresses wrap.
pub fn are_apart(layout: &DataLayout, space: u32, a: (i64, u64), b: (i64, u64)) -> bool {
    let half = 1i128 << (layout.index_bits(space).clamp(1, 64) - 1);
    let [a, b] =
        [a, b].map(|(start, size)| i128::from(start)..i128::from(start) + i128::from(size));
    let fits = |it: &std::ops::Range<i128>| -half <= it.start && it.end <= half;
    fits(&a) && fits(&b) && (a.end <= b.start || b.end <= a.start)
}
