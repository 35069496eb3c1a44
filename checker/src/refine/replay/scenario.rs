//! Inputs as the words of `irlaw run`.

use super::inputs::{Key, plain_value};
use super::text::{Namer, number};
use crate::refine::world::owner;
use crate::refine::{Scenario, Side};
use irlaw_ir::{Function, Operand, Type, Value};
use irlaw_smt::{BitVec, Bits};
use irlaw_spec::memory::{FIRST_LOCAL, OBJECT_BITS};
use irlaw_spec::shape::Kind;
use irlaw_spec::value::{Cell, Lane};
use irlaw_spec::world::{Deed, Input, Part};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

const PARTS: [(Part, &str); 5] = [
    (Part::Bits, ""),
    (Part::Poison, ".poison"),
    (Part::Undef, ".undef"),
    (Part::Object, ".object"),
    (Part::Tag, ".parameter"),
];

pub const PROPERTIES: [(Input, &str); 5] = [
    (Input::Size, "size"),
    (Input::Base, "address"),
    (Input::Dead, "dead"),
    (Input::ReadOnly, "readonly"),
    (Input::OnHeap, "heap"),
];

pub fn scalar_bits(operand: &Operand, width: u32) -> Option<BitVec> {
    match &operand.value {
        Value::Bits(words) => Some(BitVec::from_words(width, words)),
        Value::Zero => Some(BitVec::zero(width)),
        _ => None,
    }
}

fn deed_name(deed: Deed) -> String {
    let verb = |write: bool| if write { "writes" } else { "reads" };
    match deed {
        Deed::Argument(index, write) => format!("{}-pointer{}", verb(write), index + 1),
        Deed::Captures(index) => format!("captures-pointer{}", index + 1),
        Deed::Retains(index) => format!("retains-pointer{}", index + 1),
        Deed::Foreign(write) => format!("{}-foreign", verb(write)),
        Deed::FreesOld => "frees-old".into(),
        Deed::Other(write) => format!("{}-other", verb(write)),
        Deed::Inaccessible(write) => format!("{}-inaccessible", verb(write)),
        Deed::FindsNews => "finds-other-bytes".into(),
        Deed::FailsSpuriously => "fails-spuriously".into(),
        Deed::IsCaught(clause) => format!("is-caught-by-{clause:x}"),
        _ => format!("{deed:?}").to_lowercase(),
    }
}

impl Namer<'_> {
    /// The name of an input that is neither an argument nor a part of an object.
    pub fn key(&self, input: Input, operands: &[BitVec]) -> String {
        let suffix =
            |part: Part| PARTS.iter().find(|entry| entry.0 == part).map_or("", |entry| entry.1);
        let call = || format!("call{}", u64::from(number(&operands[0])) + 1);
        let list = |values: &mut dyn Iterator<Item = &BitVec>| {
            values.map(|value| format!("{value:x}")).collect::<Vec<_>>().join(".")
        };
        match input {
            Input::PaddingPosition(bits) => format!("padding.i{bits}"),
            Input::Placement(object) => format!(
                "local{}.address.{}",
                object - FIRST_LOCAL + 1,
                if owner(operands) == Side::Src { "src" } else { "tgt" }
            ),
            Input::Does(deed) => format!("{}.{}", call(), deed_name(deed)),
            Input::Result { lane, part } => format!(
                "{}.result{}{}",
                call(),
                if lane == 0 { String::new() } else { lane.to_string() },
                suffix(part)
            ),
            Input::Freed => format!("{}.frees.{}", call(), self.object(number(&operands[1]))),
            Input::Touches(write) => {
                format!("{}.{}.{:#x}", call(), if write { "writes" } else { "reads" }, operands[2])
            }
            Input::Written(part) => format!("{}.byte.{:#x}{}", call(), operands[2], suffix(part)),
            Input::Contested => "input.contested-address".into(),
            Input::ContestedByCopy => "input.contested-by-copy".into(),
            Input::MemoryIsShort => "input.memory-is-short".into(),
            Input::ObjectAt => format!("input.object-at.{:#x}.object", operands[0]),
            Input::State(site) => {
                format!(
                    "input.state.{site:x}.{}",
                    if owner(operands) == Side::Src { "src" } else { "tgt" }
                )
            }
            Input::Identity => {
                let plain = operands[1..].iter().filter(|operand| operand.width() != OBJECT_BITS);
                format!(
                    "input.call.{}.{}",
                    self.object(number(&operands[0])),
                    list(&mut plain.into_iter())
                )
            }
            Input::Exception(part) => format!("{}.exception{}", call(), suffix(part)),
            Input::Contended => format!("input.contended.{:#x}", operands[1]),
            Input::Shift(space) => {
                format!("input.shift-of-space{space}.{}", list(&mut operands.iter()))
                    .trim_end_matches('.')
                    .into()
            }
            Input::Setting(name) => {
                format!("input.{name}.{}", list(&mut operands.iter())).trim_end_matches('.').into()
            }
            Input::Opaque(name, variant) => {
                format!("input.{name}.{variant}.{}", list(&mut operands.iter()))
            }
            _ => String::new(),
        }
    }

    fn argument(&self, index: u32, ty: &Type) -> String {
        let lanes = self.setup.env.shapes.lanes(ty).into_iter().flatten().zip(0..).map(
            |((width, kind), lane)| {
                let part = |part: Part, width: u32| {
                    self.inputs.get(Input::Argument { index, lane, part }, &[], width)
                };
                let provenance = (kind == Kind::Pointer).then(|| part(Part::Object, 32));
                match (part(Part::Poison, 1).bit(0), part(Part::Undef, 1).all_set()) {
                    (poison, true) if poison.is_surely(false) => "undef".into(),
                    (poison, _) => self.lane(
                        &Lane { bits: part(Part::Bits, width), poison, provenance },
                        kind,
                        &|_| None,
                    ),
                }
            },
        );
        self.value(ty, &mut lanes.into_iter())
    }

    /// The arguments, and a setting for each other input that the runs asked for.
    pub fn scenario(&self, function: &Function, vscale: Option<u32>) -> Scenario {
        let arguments: Vec<String> = function
            .parameters
            .iter()
            .zip(0..)
            .map(|(parameter, index)| self.argument(index, &parameter.ty))
            .collect();
        let mut settings: Vec<String> =
            vscale.map(|vscale| format!("vscale={vscale}")).into_iter().collect();
        let (mut seen, mut bytes) = (FxHashSet::<&Key>::default(), BTreeMap::new());
        let asked = self.inputs.asked.borrow();
        for ((input, operands), value) in asked.iter().filter(|entry| seen.insert(&entry.0)) {
            let object = operands.first().map_or(0, number);
            let is_plain = *value == plain_value(*input, operands, value.width());
            if let Some((_, name)) = PROPERTIES.iter().find(|property| property.0 == *input) {
                let global = self.setup.env.globals.get((object as usize).wrapping_sub(1));
                // The module says all else of a global, and no object has nothing to say.
                let is_open = global.is_none_or(|global| {
                    let is_larger = value.to_u64().is_none_or(|size| size > global.least_size);
                    *input == Input::Size && global.size.is_none() && is_larger
                });
                match input {
                    _ if object == 0 => {}
                    Input::Base => settings.push(format!(
                        "{}.address={:#x}",
                        self.object(object),
                        self.base(object)
                    )),
                    Input::Size if global.is_some_and(|it| it.size.is_none()) && !is_open => {
                        let least = global.map_or(0, |global| global.least_size);
                        settings.push(format!("{}.size={least}", self.object(object)))
                    }
                    _ if is_open && (*input == Input::Size || !is_plain) => {
                        settings.push(format!("{}.{name}={value}", self.object(object)))
                    }
                    _ => {}
                }
            } else if let Input::Initial(_) = input {
                let part =
                    |part: Part, width: u32| self.inputs.get(Input::Initial(part), operands, width);
                let cell = Cell {
                    poison: part(Part::Poison, 8),
                    provenance: Some(part(Part::Object, 32)),
                    ..Cell::new(part(Part::Bits, 8))
                };
                bytes.insert((object, operands[1].clone()), self.byte(&cell));
            } else if !is_plain || *input == Input::ObjectAt {
                let key = self.key(*input, operands);
                settings.push(format!(
                    "{key}={}",
                    if key.ends_with(".object") {
                        self.object(number(value))
                    } else {
                        value.to_string()
                    }
                ));
            }
        }
        // An object that no run looked at still gives its pointers their addresses.
        let named = self.objects.borrow().clone();
        for object in named.into_iter().chain(1..=self.setup.env.globals.len() as u32) {
            let (name, base) = (format!("{}.address=", self.object(object)), self.base(object));
            let is_named = |text: &String| text.contains(&name[..name.len() - ".address=".len()]);
            if arguments.iter().chain(&settings).any(is_named)
                && !settings.iter().any(|setting| setting.starts_with(&name))
            {
                settings.push(format!("{name}{base:#x}"));
            }
        }
        let bytes: Vec<_> = bytes.into_iter().collect();
        for row in bytes.chunk_by(|(a, _), (b, _)| a.0 == b.0 && a.1.add(&a.1.like(1)) == b.1) {
            // Bytes that are not given are zero.
            let is_set = |entry: &(_, String)| entry.1 != "00";
            if let Some((first, last)) =
                row.iter().position(is_set).zip(row.iter().rposition(is_set))
            {
                let texts: Vec<&str> = row[first..=last].iter().map(|entry| &*entry.1).collect();
                settings.push(format!(
                    "{}={}",
                    self.location(row[first].0.0, &row[first].0.1, &|_| None),
                    texts.join(" ")
                ));
            }
        }
        Scenario { arguments, settings }
    }
}
