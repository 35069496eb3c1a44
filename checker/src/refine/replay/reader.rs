//! Reads the arguments and settings of `irlaw run`.

use super::inputs::Inputs;
use super::scenario::{PROPERTIES, scalar_bits};
use super::text::Namer;
use crate::refine::Scenario;
use crate::refine::setup::Setup;
use irlaw_ir::{Function, Type};
use irlaw_smt::{BitVec, Bits, Bool};
use irlaw_spec::layout::Endian;
use irlaw_spec::memory::{FIRST_LOCAL, OBJECT_BITS, WILDCARD};
use irlaw_spec::shape::Kind;
use irlaw_spec::world::{Input, Part};
use std::collections::BTreeMap;

/// Reads a [`Scenario`].
pub struct Reader<'a> {
    setup: &'a Setup<'a>,
    pub inputs: Inputs,
    /// The settings that [`Namer::key`] names.
    pub others: BTreeMap<String, BitVec>,
    /// The objects by the number in their names, and then any globals that the function lacks.
    objects: Vec<u32>,
    strangers: Vec<String>,
}

/// The most objects that a scenario may name.
const MOST_OBJECTS: u32 = 4096;

pub fn read_number(text: &str, width: u32) -> Result<BitVec, String> {
    let read = irlaw_ir::parse_value(text.trim(), &Type::Int(width)).ok();
    read.and_then(|read| scalar_bits(&read, width))
        .ok_or_else(|| format!("`{text}` is not a number of {width} bits"))
}

/// The parts of a list between its commas, outside any brackets or quotes.
fn members(text: &str) -> Vec<&str> {
    let (mut depth, mut quoted) = (0, false);
    let is_comma = |c: char| {
        quoted ^= c == '"';
        depth +=
            i32::from(!quoted && "<[{(".contains(c)) - i32::from(!quoted && ">]})".contains(c));
        c == ',' && depth == 0 && !quoted
    };
    text.split(is_comma).map(str::trim).filter(|part| !part.is_empty()).collect()
}

impl<'a> Reader<'a> {
    pub fn read(
        setup: &'a Setup<'a>,
        function: &Function,
        scenario: &Scenario,
    ) -> Result<Self, String> {
        let mut reader = Reader {
            setup,
            inputs: Inputs::default(),
            others: BTreeMap::new(),
            objects: Vec::new(),
            strangers: Vec::new(),
        };
        let settings = scenario.settings.iter().map(|setting| {
            setting
                .rsplit_once('=')
                .ok_or_else(|| format!("the setting `{setting}` is not KEY=VALUE"))
        });
        let mut settings: Vec<(&str, &str)> = settings.collect::<Result<_, _>>()?;
        // Offsets count from addresses, so those come first.
        settings.sort_by_key(|setting| !setting.0.ends_with(".address"));
        for (key, value) in settings {
            reader
                .setting(key.trim(), value.trim())
                .map_err(|cause| format!("in the setting `{key}={value}`: {cause}"))?;
        }
        let (wanted, given) = (function.parameters.len(), scenario.arguments.len());
        if wanted != given {
            return Err(format!(
                "@{} takes {wanted} argument{}, and --arg was given {given} time{}",
                function.name,
                if wanted == 1 { "" } else { "s" },
                if given == 1 { "" } else { "s" }
            ));
        }
        for ((parameter, text), index) in
            function.parameters.iter().zip(&scenario.arguments).zip(0..)
        {
            reader.argument(index, &mut 0, &parameter.ty, text).map_err(|cause| {
                format!("in the argument for %{} of type {}: {cause}", parameter.name, parameter.ty)
            })?;
        }
        Ok(reader)
    }

    /// Names objects as the scenario does.
    pub fn namer(&self) -> Namer<'_> {
        let first = self.setup.env.globals.len() as u32 + MOST_OBJECTS + 1;
        let strangers = (first..).zip(self.strangers.iter().cloned()).collect();
        Namer {
            objects: self.objects.clone().into(),
            strangers,
            ..Namer::new(self.setup, &self.inputs)
        }
    }

    fn object(&mut self, name: &str) -> Result<u32, String> {
        let first = self.setup.env.globals.len() as u32;
        let numbered = |prefix: &str| {
            name.strip_prefix(prefix)?
                .parse::<u32>()
                .ok()
                .filter(|index| (1..=MOST_OBJECTS).contains(index))
        };
        if let Some(index) = numbered("obj") {
            self.objects = (first + 1..=first + index.max(self.objects.len() as u32)).collect();
            return Ok(first + index);
        } else if let Some(global) = name.strip_prefix('@') {
            let known = self
                .setup
                .env
                .globals
                .iter()
                .position(|known| irlaw_ir::quote(&known.name) == global);
            let stranger = self
                .strangers
                .iter()
                .position(|other| other == global)
                .unwrap_or(self.strangers.len());
            self.strangers.extend((stranger == self.strangers.len()).then(|| global.into()));
            return Ok(
                known.map_or(first + MOST_OBJECTS + stranger as u32, |index| index as u32) + 1
            );
        }
        let other = [("none", 0), ("any", WILDCARD)]
            .into_iter()
            .find(|entry| entry.0 == name)
            .map(|entry| entry.1);
        other
            .or(numbered("local").map(|index| FIRST_LOCAL + index - 1))
            .ok_or_else(|| format!("`{name}` is no object: write obj1, obj2, ... or @global"))
    }

    /// `obj1+4`, `@g`, `null`, `null:obj1`: the object and the address.
    fn location(&mut self, text: &str) -> Result<(u32, BitVec), String> {
        self.location_in(text, self.setup.env.shapes.pointer_bits())
    }

    fn location_in(&mut self, text: &str, width: u32) -> Result<(u32, BitVec), String> {
        if text == "null" {
            return Ok((
                if self.setup.env.null_is_valid { WILDCARD } else { 0 },
                BitVec::zero(width),
            ));
        }
        if let Some(name) = text.strip_prefix("null:") {
            return Ok((self.object(name)?, BitVec::zero(width)));
        }
        let sign = text.rfind(['+', '-']).filter(|at| read_number(&text[at + 1..], 65).is_ok());
        let (name, offset) = sign.map_or((text, "0"), |at| text.split_at(at));
        let object = self.object(name)?;
        Ok((
            object,
            Namer::new(self.setup, &self.inputs)
                .base(object)
                .zext(width)
                .add(&read_number(offset.trim_start_matches('+'), width)?),
        ))
    }

    fn setting(&mut self, key: &str, text: &str) -> Result<(), String> {
        let property = key.rsplit_once('.').and_then(|(name, word)| {
            Some((name, PROPERTIES.iter().find(|property| property.1 == word)?.0))
        });
        if matches!(key, "vscale" | "choices" | "enter.src" | "enter.tgt") {
        } else if key == "probe" {
            let (object, address) = self.location(text)?;
            self.inputs.probes.push((BitVec::int(OBJECT_BITS, object.into()), address));
        } else if ["call", "input.", "local", "padding.i"]
            .iter()
            .any(|prefix| key.starts_with(prefix))
        {
            let value = if key.ends_with(".object") {
                BitVec::int(32, self.object(text)?.into())
            } else {
                read_number(text, irlaw_ir::limits::INTEGER_BITS)?
            };
            self.others.insert(key.into(), value);
        } else if let Some((name, input)) = property {
            let bits = self.setup.env.shapes.pointer_bits();
            let (object, width) = (
                self.object(name)?,
                if input == Input::Base {
                    bits
                } else if input == Input::Size {
                    bits - 1
                } else {
                    1
                },
            );
            self.inputs.values.insert(
                (input, vec![BitVec::int(OBJECT_BITS, object.into())]),
                read_number(text, width)?,
            );
        } else {
            let (object, start) = self.location(key).map_err(|_| "the keys are OBJECT+OFFSET, OBJECT.size, OBJECT.address, padding.iN, vscale, choices and those that `irlaw check` prints")?;
            for (byte, at) in text.split_whitespace().zip(0..) {
                for (part, value) in self.byte(byte)? {
                    self.inputs.values.insert(
                        (
                            Input::Initial(part),
                            vec![
                                BitVec::int(OBJECT_BITS, object.into()),
                                start.add(&start.like(at)),
                            ],
                        ),
                        value,
                    );
                }
            }
        }
        Ok(())
    }

    fn byte(&mut self, text: &str) -> Result<[(Part, BitVec); 3], String> {
        let (digits, object) = text.split_once(':').map_or(Ok((text, 0)), |(digits, name)| {
            self.object(name).map(|object| (digits, object))
        })?;
        let mask =
            |mark: u8| digits.bytes().fold(0, |mask, digit| mask << 1 | u8::from(digit == mark));
        let (bits, poison) = match digits.len() {
            _ if digits == "poison" => (0, 0xff),
            8 if digits.bytes().all(|digit| b"01p".contains(&digit)) => (mask(b'1'), mask(b'p')),
            _ => (u8::from_str_radix(digits, 16).map_err(|_| format!("`{text}` is no byte: write two hex digits, `poison`, or eight of 0, 1 and p"))?, 0),
        };
        Ok([
            (Part::Bits, BitVec::int(8, bits.into())),
            (Part::Poison, BitVec::int(8, poison.into())),
            (Part::Object, BitVec::int(32, object.into())),
        ])
    }

    fn argument(
        &mut self,
        index: u32,
        lane: &mut u32,
        ty: &Type,
        text: &str,
    ) -> Result<(), String> {
        let (shapes, spelled) = (self.setup.env.shapes, format!("{ty} "));
        let text = text.trim().strip_prefix(&spelled).unwrap_or(text).trim();
        let types: Vec<&Type> = match ty {
            Type::Vector { element, .. } => vec![&**element; shapes.elements(ty)],
            Type::Array { .. } | Type::Struct(_) => {
                shapes.fields(ty)?.into_iter().map(|field| field.1).collect()
            }
            _ => return self.scalar(index, lane, ty, text),
        };
        let splat = text
            .strip_prefix("splat")
            .map(|rest| rest.trim().trim_start_matches('(').trim_end_matches(')'));
        let inside = [("<{", "}>"), ("<", ">"), ("[", "]"), ("{", "}")]
            .iter()
            .find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close));
        let texts = match (splat, inside) {
            _ if matches!(text, "poison" | "undef" | "zeroinitializer") => vec![text; types.len()],
            (Some(element), _) => vec![element; types.len()],
            (_, Some(inside)) => members(inside),
            _ => return Err(format!("`{text}` is not a list in brackets")),
        };
        if texts.len() != types.len() {
            return Err(format!(
                "{} elements are needed, and there are {}",
                types.len(),
                texts.len()
            ));
        }
        types.into_iter().zip(texts).try_for_each(|(ty, text)| self.argument(index, lane, ty, text))
    }

    fn scalar(&mut self, index: u32, lane: &mut u32, ty: &Type, text: &str) -> Result<(), String> {
        let (piece, yes) = (self.setup.env.shapes.piece(ty)?, Bool::<BitVec>::yes().bits());
        let mut lanes: Vec<Vec<(Part, BitVec)>> = match (text, piece.kind, text.strip_prefix("0b"))
        {
            ("poison", ..) => vec![vec![(Part::Poison, yes)]; piece.count as usize],
            ("undef", ..) => vec![vec![(Part::Undef, yes)]; piece.count as usize],
            ("zeroinitializer", ..) => vec![Vec::new(); piece.count as usize],
            (_, Kind::Pointer, _) => {
                let (object, address) = self.location_in(text, piece.width)?;
                vec![vec![(Part::Bits, address), (Part::Object, BitVec::int(32, object.into()))]]
            }
            (_, Kind::Bit, Some(digits))
                if digits.len() == piece.count as usize
                    && digits.bytes().all(|digit| b"01pu".contains(&digit)) =>
            {
                let part = |digit: char| {
                    [('1', Part::Bits), ('p', Part::Poison), ('u', Part::Undef)]
                        .into_iter()
                        .filter(move |entry| entry.0 == digit)
                };
                digits
                    .chars()
                    .rev()
                    .map(|digit| part(digit).map(|entry| (entry.1, yes.clone())).collect())
                    .collect()
            }
            _ => {
                let read = irlaw_ir::parse_value(text, ty).map_err(|error| error.to_string())?;
                let bits = scalar_bits(&read, piece.count * piece.width)
                    .ok_or_else(|| format!("`{text}` is not a plain constant"))?;
                (0..piece.count)
                    .map(|at| vec![(Part::Bits, bits.extract(at * piece.width, piece.width))])
                    .collect()
            }
        };
        if self.setup.env.target.policy.endian == Endian::Big {
            lanes.reverse();
        }
        for parts in lanes {
            self.inputs.values.extend(parts.into_iter().map(|(part, value)| {
                ((Input::Argument { index, lane: *lane, part }, Vec::new()), value)
            }));
            *lane += 1;
        }
        Ok(())
    }
}
