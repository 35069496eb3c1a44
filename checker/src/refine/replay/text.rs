//! Values, pointers and bytes as text.

use super::inputs::Inputs;
use crate::refine::setup::Setup;
use irlaw_ir::{FloatKind, Type, quote};
use irlaw_smt::{BitVec, Bits, FloatOp, Format, Op};
use irlaw_spec::layout;
use irlaw_spec::memory::{FIRST_LOCAL, OBJECT_BITS, WILDCARD, align_down};
use irlaw_spec::shape::Kind;
use irlaw_spec::value::{Cell, Lane};
use irlaw_spec::world::Input;
use std::cell::RefCell;

/// Names objects `obj1`, `obj2` and so on, in the order in which they come up.
pub struct Namer<'a> {
    pub setup: &'a Setup<'a>,
    pub inputs: &'a Inputs,
    pub objects: RefCell<Vec<u32>>,
    /// The globals that a scenario names and the function does not, with their objects.
    pub strangers: Vec<(u32, String)>,
}

pub fn number(value: &BitVec) -> u32 {
    value.to_u64().unwrap_or(0) as u32
}

fn integer_text(bits: &BitVec) -> String {
    // A value is shown as signed where that makes it shorter.
    let (signed, unsigned) = (bits.to_big_signed().to_string(), bits.to_string());
    if bits.width() >= 8 && signed.len() < unsigned.len() { signed } else { unsigned }
}

/// A decimal that reads back as the same bits, or else the bits.
fn float_text(kind: FloatKind, bits: &BitVec) -> String {
    let double = |format: Format| {
        BitVec::apply(
            Op::Float(FloatOp::Convert(Format::Double), format),
            std::slice::from_ref(bits),
        )
    };
    let value = |bits: BitVec| f64::from_bits(bits.to_u64().unwrap_or(0));
    let (value, shortest) = match kind {
        FloatKind::Float => (value(double(Format::Single)), Some(f32::from_bits(number(bits)))),
        FloatKind::Double => (value(bits.clone()), None),
        FloatKind::Half => (value(double(Format::Half)), None),
        FloatKind::BFloat => (value(double(Format::BFloat)), None),
        _ => (f64::NAN, None),
    };
    let decimal = shortest.map_or_else(|| format!("{value:?}"), |single| format!("{single:?}"));
    let ty = Type::Float(kind);
    let reads_back = |text: &String| {
        irlaw_ir::parse_value(text, &ty).is_ok_and(|read| {
            super::scenario::scalar_bits(&read, bits.width()).as_ref() == Some(bits)
        })
    };
    let spellings = [
        decimal.to_lowercase(),
        format!("{value:?}"),
        format!("{value:e}").replacen('e', ".0e", 1),
    ];
    spellings
        .into_iter()
        .find(reads_back)
        .unwrap_or_else(|| format!("f0x{:0digits$x}", bits, digits = bits.width() as usize / 4))
}

impl<'a> Namer<'a> {
    pub fn new(setup: &'a Setup<'a>, inputs: &'a Inputs) -> Self {
        Namer { setup, inputs, objects: RefCell::default(), strangers: Vec::new() }
    }

    pub fn object(&self, object: u32) -> String {
        if let Some(global) = self.setup.env.globals.get((object as usize).wrapping_sub(1)) {
            return format!("@{}", quote(&global.name));
        } else if let Some((_, name)) = self.strangers.iter().find(|it| it.0 == object) {
            return format!("@{name}");
        }
        match object {
            0 => "none".into(),
            WILDCARD if self.setup.env.wild_pointers => "any".into(),
            FIRST_LOCAL.. => format!("local{}", object - FIRST_LOCAL + 1),
            _ => {
                let mut objects = self.objects.borrow_mut();
                let index =
                    objects.iter().position(|known| *known == object).unwrap_or_else(|| {
                        objects.push(object);
                        objects.len() - 1
                    });
                format!("obj{}", index + 1)
            }
        }
    }

    pub fn argument_is_poison(&self, index: u32, lanes: usize) -> bool {
        (0..lanes as u32).any(|lane| {
            self.inputs
                .get(Input::Argument { index, lane, part: irlaw_spec::world::Part::Poison }, &[], 1)
                .all_set()
        })
    }

    /// The address of an object from outside.
    pub fn base(&self, object: u32) -> BitVec {
        let width = self.setup.env.shapes.pointer_bits();
        let base = self.inputs.get(Input::Base, &[BitVec::int(OBJECT_BITS, object.into())], width);
        match self.setup.env.globals.get((object as usize).wrapping_sub(1)) {
            _ if object == 0 || (object == WILDCARD && self.setup.env.wild_pointers) => {
                base.like(0)
            }
            global => align_down(&base, global.map_or(1, |global| global.align)),
        }
    }

    /// `obj1+4`. `local_base` gives the address of one of the run's own objects.
    pub fn location(
        &self,
        object: u32,
        address: &BitVec,
        local_base: &dyn Fn(u32) -> Option<BitVec>,
    ) -> String {
        let base = if object >= FIRST_LOCAL {
            local_base(object).unwrap_or(address.like(0))
        } else {
            self.base(object)
        };
        format!(
            "{}{:+}",
            self.object(object),
            address.sub(&base.zext(address.width())).to_big_signed()
        )
    }

    /// Whether null is no place in the object, so that an offset would only hide it.
    fn is_far_from_null(&self, object: u32) -> bool {
        object >= FIRST_LOCAL || !self.base(object).all_clear()
    }

    pub fn lane(
        &self,
        lane: &Lane<BitVec>,
        kind: Kind,
        local_base: &dyn Fn(u32) -> Option<BitVec>,
    ) -> String {
        let object = number(&lane.provenance().extract(0, OBJECT_BITS));
        match kind {
            _ if lane.poison.is_surely(true) => "poison".into(),
            Kind::Int | Kind::Bit => integer_text(&lane.bits),
            Kind::Float(kind) => float_text(kind, &lane.bits),
            Kind::Pointer
                if lane.bits.all_clear()
                    && (object == 0 || (object == WILDCARD && self.setup.env.null_is_valid)) =>
            {
                "null".into()
            }
            Kind::Pointer if lane.bits.all_clear() && self.is_far_from_null(object) => {
                format!("null:{}", self.object(object))
            }
            Kind::Pointer => self.location(object, &lane.bits, local_base),
        }
    }

    /// `2a`, `poison`, or the bits with `p` and `u` among them. A byte of a pointer ends in
    /// `:OBJECT`.
    pub fn byte(&self, cell: &Cell<BitVec>) -> String {
        let (undef, object) =
            (cell.undef_mask(), number(&cell.provenance().extract(0, OBJECT_BITS)));
        let bit = |at: u32| match (cell.poison.test(at), undef.test(at)) {
            (true, _) => 'p',
            (_, true) => 'u',
            _ => char::from(b'0' + u8::from(cell.bits.test(at))),
        };
        let text = match (
            cell.poison.or(&undef).all_clear(),
            cell.poison.all_set(),
            undef.all_set() && cell.poison.all_clear(),
        ) {
            (true, ..) => format!("{:02x}", cell.bits),
            (_, true, _) => return "poison".into(),
            (_, _, true) => return "undef".into(),
            _ => (0..8).rev().map(bit).collect(),
        };
        if object == 0 { text } else { format!("{text}:{}", self.object(object)) }
    }

    /// A whole value from the texts of its lanes.
    pub fn value(&self, ty: &Type, lanes: &mut dyn Iterator<Item = String>) -> String {
        let mut list = |types: Vec<&Type>| {
            types.into_iter().map(|ty| self.value(ty, lanes)).collect::<Vec<_>>().join(", ")
        };
        let members = || {
            self.setup
                .env
                .shapes
                .fields(ty)
                .unwrap_or_default()
                .into_iter()
                .map(|field| field.1)
                .collect()
        };
        match ty {
            Type::Vector { element, .. } => {
                format!("<{}>", list(vec![&**element; self.setup.env.shapes.elements(ty)]))
            }
            Type::Array { .. } => format!("[{}]", list(members())),
            Type::Struct(_) => format!("{{{}}}", list(members())),
            Type::Byte(bits) => {
                let mut bits: Vec<String> =
                    lanes.take(*bits as usize).map(|text| text[..1].into()).collect();
                if self.setup.env.target.policy.endian == layout::Endian::Little {
                    bits.reverse();
                }
                format!("0b{}", bits.concat())
            }
            _ => lanes.next().unwrap_or_default(),
        }
    }
}
