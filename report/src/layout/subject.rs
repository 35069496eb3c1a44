//! What is drawn: a type cut into lanes, with a value if there is one.

use irlaw_ir::{
    DataLayout, Error, FloatKind, Operand, StructType, Type, Value, parse_type, parse_value,
};
use irlaw_smt::{BitVec, Bits};
use irlaw_spec::value::Cell;
use rustc_apfloat::{Float, ieee};
use std::ops::Range;
use std::sync::Arc;

/// The largest store size that is drawn, in bytes.
const LARGEST: u64 = 1 << 17;

#[derive(Clone)]
pub struct Subject {
    pub ty: Type,
    /// Every scalar in the value, in order. They are zero unless `has_value`.
    pub lanes: Vec<Cell<BitVec>>,
    pub has_value: bool,
    pub parts: Vec<Part>,
    pub store_size: u64,
}

/// A scalar or a vector, which one `store` writes.
#[derive(Clone)]
pub struct Part {
    pub offset: u64,
    pub lanes: Range<usize>,
    pub element: Type,
}

/// What sizes depend on.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub layout: &'a DataLayout,
    pub vscale: u32,
}

pub fn is_aggregate(ty: &Type) -> bool {
    matches!(ty, Type::Array { .. } | Type::Struct(_))
}

impl Subject {
    /// With the value as a user writes it.
    pub fn new(ty: &Type, value: Option<&str>, target: Target) -> Result<Subject, Error> {
        let blank = Subject::of_constant(ty, None, target)?;
        let Some(text) = value else { return Ok(blank) };
        Subject::of_constant(ty, Some(&target.value(text, ty)?.value), target)
    }

    pub fn of_constant(ty: &Type, value: Option<&Value>, target: Target) -> Result<Subject, Error> {
        let refuse = |cause: String| Error::in_file("<type>", cause);
        let store_size = match target.layout.store_size(ty, target.vscale) {
            None => return Err(refuse(format!("`{ty}` has no size"))),
            Some(0) => return Err(refuse(format!("`{ty}` has no bits to draw"))),
            Some(size) if size > LARGEST => {
                return Err(refuse(format!("it takes {size} bytes; at most {LARGEST} are drawn")));
            }
            Some(size) => size,
        };
        let (ty, has_value) = (ty.clone(), value.is_some());
        let mut subject = Subject { ty, lanes: vec![], has_value, parts: vec![], store_size };
        subject.add(&subject.ty.clone(), value.unwrap_or(&Value::Zero), 0, target)?;
        Ok(subject)
    }

    fn add(&mut self, ty: &Type, value: &Value, offset: u64, target: Target) -> Result<(), Error> {
        let Target { layout, vscale } = target;
        match ty {
            _ if layout.store_size(ty, vscale) == Some(0) => {}
            Type::Array { len, element } => {
                let stride = layout.alloc_size(element, vscale).unwrap_or(0);
                for index in 0..*len {
                    self.add(element, &item(value, index), offset + index * stride, target)?;
                }
            }
            Type::Struct(body) => {
                let offsets = layout.field_offsets(body, vscale).unwrap_or_default();
                for ((field, at), index) in body.fields.iter().zip(offsets).zip(0..) {
                    self.add(field, &item(value, index), offset + at, target)?;
                }
            }
            _ if *ty.scalar() == Type::Float(FloatKind::PpcFp128) => {
                return Err(Error::in_file("<type>", "the layout of `ppc_fp128` is unsupported"));
            }
            _ => {
                let (first, width) = (self.lanes.len(), target.bits(ty.scalar()));
                for index in 0..target.bits(ty) / width {
                    let is_vector = matches!(ty, Type::Vector { .. });
                    let value = if is_vector { item(value, index.into()) } else { value.clone() };
                    self.lanes.push(cell(&value, width)?);
                }
                let (lanes, element) = (first..self.lanes.len(), ty.scalar().clone());
                self.parts.push(Part { offset, lanes, element });
            }
        }
        Ok(())
    }

    /// A scalar or a vector whose lanes are known already.
    pub fn of_lanes(ty: &Type, lanes: Vec<Cell<BitVec>>) -> Option<Subject> {
        let store_size = lanes.iter().map(|lane| u64::from(lane.width())).sum::<u64>().div_ceil(8);
        let parts = vec![Part { offset: 0, lanes: 0..lanes.len(), element: ty.scalar().clone() }];
        (1..=LARGEST).contains(&store_size).then(|| Subject {
            ty: ty.clone(),
            lanes,
            has_value: true,
            parts,
            store_size,
        })
    }

    /// The same lanes, each stored on its own, `stride` bytes after the one before.
    pub fn spread(&self, stride: u64) -> Result<Subject, Error> {
        let (len, element) = (self.lanes.len() as u64, self.ty.scalar());
        if len * stride > LARGEST {
            let cause = format!("the contrast takes more than the {LARGEST} bytes that are drawn");
            return Err(Error::in_file("<type>", cause));
        }
        let part = |lane: usize| Part {
            offset: lane as u64 * stride,
            lanes: lane..lane + 1,
            element: element.clone(),
        };
        Ok(Subject {
            ty: Type::Array { len, element: Arc::new(element.clone()) },
            parts: (0..self.lanes.len()).map(part).collect(),
            store_size: len * stride,
            ..self.clone()
        })
    }

    /// The type that `text` names, if a `bitcast` leads there.
    pub fn cast_type(&self, text: &str, target: Target) -> Result<Type, Error> {
        let from = &self.ty;
        let to = Subject::new(&parse_type(text)?, None, target)?.ty;
        let is_scalable = |ty: &Type| matches!(ty, Type::Vector { scalable: true, .. });
        let cause = match (target.bits(from), target.bits(&to)) {
            _ if is_aggregate(from) || is_aggregate(&to) => {
                "it takes no array or struct".to_owned()
            }
            _ if is_scalable(from) != is_scalable(&to) => "only one of them is scalable".to_owned(),
            (old, new) if old != new => format!("they have {old} and {new} bits"),
            _ => return Ok(to),
        };
        Err(Error::in_file("--as", format!("no bitcast turns `{from}` into `{to}`: {cause}")))
    }

    pub fn element(&self, lane: usize) -> &Type {
        &self.parts[self.parts.partition_point(|part| part.lanes.end <= lane)].element
    }
}

impl Target<'_> {
    /// The width of a type that is small enough to draw.
    pub fn bits(self, ty: &Type) -> u32 {
        self.layout.bits(ty, self.vscale).unwrap_or(0) as u32
    }

    /// A scalable vector is written with all its lanes. A pointer may be written as its address.
    fn value(self, text: &str, ty: &Type) -> Result<Operand, Error> {
        parse_value(text, &self.spelled(ty, false)).or_else(|error| {
            parse_value(text, ty)
                .or_else(|_| parse_value(&text.replace("null", "0"), &self.spelled(ty, true)))
                .map_err(|_| error)
        })
    }

    fn spelled(self, ty: &Type, addresses: bool) -> Type {
        let inner = |ty: &Type| self.spelled(ty, addresses);
        match ty {
            Type::Ptr(_) if addresses => Type::Int(self.bits(ty)),
            Type::Vector { lanes, scalable, element } => {
                let factor = if *scalable { self.vscale } else { 1 };
                Type::vector(lanes.saturating_mul(factor), inner(element))
            }
            Type::Array { len, element } => {
                Type::Array { len: *len, element: inner(element).into() }
            }
            Type::Struct(body) => {
                let fields = body.fields.iter().map(inner).collect();
                Type::Struct(Arc::new(StructType { packed: body.packed, fields }))
            }
            _ => ty.clone(),
        }
    }
}

fn item(value: &Value, index: u64) -> Value {
    match value {
        Value::Aggregate(items) => items[index as usize].value.clone(),
        Value::String(bytes) => Value::Bits([u64::from(bytes[index as usize])][..].into()),
        Value::Splat(lane) => lane.value.clone(),
        whole => whole.clone(),
    }
}

fn cell(value: &Value, width: u32) -> Result<Cell<BitVec>, Error> {
    match value {
        Value::Bits(words) => Ok(Cell::new(BitVec::from_words(width, words))),
        Value::Zero => Ok(Cell::new(BitVec::zero(width))),
        Value::Poison => Ok(Cell::poison(width)),
        Value::Undef => Ok(Cell::undef(width)),
        _ => Err(Error::in_file("<value>", "a lane must be a number, `null`, `undef` or `poison`")),
    }
}

/// A lane as text. An integer is unsigned, and in hexadecimal if it is large.
pub fn lane_text(element: &Type, cell: &Cell<BitVec>) -> String {
    let undef = cell.undef_mask();
    let partly_poison = matches!(element, Type::Byte(_)) && !cell.poison.all_set();
    let bits = cell.bits.to_u128().unwrap_or(0);
    match element {
        _ if cell.lane().poison.is_surely(true) => {
            if partly_poison { "partly poison" } else { "poison" }.to_owned()
        }
        _ if !undef.all_clear() => {
            if undef.all_set() { "undef" } else { "partly undef" }.to_owned()
        }
        Type::Float(FloatKind::Half) => ieee::Half::from_bits(bits).to_string(),
        Type::Float(FloatKind::BFloat) => ieee::BFloat::from_bits(bits).to_string(),
        Type::Float(FloatKind::Float) => format!("{:?}", f32::from_bits(bits as u32)),
        Type::Float(FloatKind::Double) => format!("{:?}", f64::from_bits(bits as u64)),
        Type::Float(FloatKind::X86Fp80) => ieee::X87DoubleExtended::from_bits(bits).to_string(),
        Type::Float(FloatKind::Fp128) => ieee::Quad::from_bits(bits).to_string(),
        Type::Int(_) if cell.bits.is_below(1 << 16).is_surely(true) => cell.bits.to_string(),
        _ => format!("{:#x}", cell.bits),
    }
}
