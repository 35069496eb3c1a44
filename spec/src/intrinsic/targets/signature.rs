//! The types of a row, written as `RESULT(OPERAND,OPERAND)`.
//!
//! A type is spelled as at the end of an intrinsic's name (`v4i32`, `nxv2f64`, `i8`, `ptr`), or is
//! derived from `T`, which is each of the row's types in turn. For `T` = `v8i16`:
//!
//! | Word | Type | Word | Type |
//! |---|---|---|---|
//! | `W`, wide | `v8i32` | `D`, doubled lanes | `v4i32` |
//! | `N`, narrow | `v8i8` | `H`, halved lanes | `v16i8` |
//! | `[f32]` | `v8f32` | `{i64}` | `v2i64` |
//! | `I`, integers | `v8i16` | `Q`, quartered lanes | `v32i4` |
//! | `P`, predicate | `v8i1` | `M`, x86's mask | `i8` |
//! | `E`, element | `i16` | `X`, 128 bits of those | `v8i16` |
//!
//! After an operand, `#VALUES` says that LLVM wants a constant, and `=VALUES` that the row does.
//! Other values are not modelled. Before a type, `~` says that LLVM takes others there too. Forms
//! that LLVM upgrades follow after `or`.

use irlaw_ir::{Call, FloatKind, Operand, Type, Value};
use std::sync::{Arc, OnceLock};

const ALIGNMENTS: &str = "0|1|2|4|8|16|32|64";

pub struct Signature {
    template: &'static str,
    types: &'static str,
    /// How often the lanes of those types are doubled.
    doublings: u32,
    /// Whether LLVM takes any `T`.
    pub is_overloaded: bool,
    forms: OnceLock<Vec<Form>>,
}

/// A signature for one `T`.
#[derive(Clone)]
pub struct Form {
    /// More than one are the fields of a struct.
    pub results: Vec<Slot>,
    pub operands: Vec<Slot>,
}

#[derive(Clone)]
pub struct Slot {
    pub ty: Type,
    /// If it must be a constant or a splat of one, the values that are modelled.
    pub constants: Option<Vec<i64>>,
    is_immarg: bool,
    is_loose: bool,
}

pub enum Fit {
    /// With the value of each operand that must be a constant.
    Modelled(Vec<i64>),
    /// LLVM may accept the call. The words say what the row lacks.
    Unmodelled(String),
    /// LLVM rejects the call, for this reason.
    Wrong(String),
}

impl Signature {
    pub fn new(
        template: &'static str,
        types: &'static str,
        doublings: u32,
        is_overloaded: bool,
    ) -> Self {
        Signature { template, types, doublings, is_overloaded, forms: OnceLock::new() }
    }

    pub fn forms(&self) -> &[Form] {
        self.forms.get_or_init(|| {
            let types = self.types.split(' ').map(|it| {
                let ty = spelled(it).unwrap_or(Type::Void);
                with_lanes(&ty, count(&ty) << self.doublings, ty.scalar().clone())
            });
            let forms = types.flat_map(|t| self.template.split(" or ").map(move |it| form(it, &t)));
            forms.map(|it| it.expect("the signature of a row is well formed")).collect()
        })
    }

    pub fn fit(&self, call: &Call, result: &Type) -> Fit {
        let results = match result {
            Type::Void => Vec::new(),
            Type::Struct(it) if it.fields.len() > 1 && !it.packed => it.fields.iter().collect(),
            _ => vec![result],
        };
        let operands = Vec::from_iter(call.arguments.iter().map(|it| &it.0.ty));
        let has = |form: &Form, is_exempt: fn(&Slot) -> bool| {
            [(&form.results, &results), (&form.operands, &operands)].iter().all(|(slots, types)| {
                slots.len() == types.len()
                    && slots.iter().zip(*types).all(|(slot, ty)| slot.ty == **ty || is_exempt(slot))
            })
        };
        if call.fixed_arguments.is_some() {
            return Fit::Wrong("takes no `...`".into());
        } else if let Some(form) = self.forms().iter().find(|it| has(it, |_| false)) {
            return form.constants(call);
        }
        let expected = match self.is_overloaded {
            true => self.form_for(&results, &operands),
            false => Some(self.forms()[0].clone()),
        };
        match expected.filter(|it| !has(it, |slot| slot.is_loose)) {
            Some(form) => Fit::Wrong(format!("must have the type `{form}`")),
            None => Fit::Unmodelled("with these types".into()),
        }
    }

    /// The form with the call's own `T`, if there can be one.
    fn form_for(&self, results: &[&Type], operands: &[&Type]) -> Option<Form> {
        let (before, after) = self.template.split_once('(')?;
        let words = words(before).zip(results).chain(words(after).zip(operands));
        match words.into_iter().find(|it| it.0 == "T") {
            // What LLVM derives from a float type is another float type.
            Some((_, t))
                if !matches!(t.scalar(), Type::Int(_))
                    && self.template.contains(['W', 'N', 'H', 'Q']) =>
            {
                None
            }
            Some((_, t)) => form(self.template, t),
            None => self.forms().first().cloned(),
        }
    }
}

impl Form {
    pub fn result(&self) -> Type {
        match &self.results[..] {
            [] => Type::Void,
            [only] => only.ty.clone(),
            all => {
                let fields = all.iter().map(|it| it.ty.clone()).collect();
                Type::Struct(Arc::new(irlaw_ir::StructType { packed: false, fields }))
            }
        }
    }

    fn constants(&self, call: &Call) -> Fit {
        let mut values = Ok(Vec::new());
        for (number, (slot, (operand, _))) in (1..).zip(self.operands.iter().zip(&call.arguments)) {
            let given = uniform(operand);
            let mask = u64::MAX >> (64 - width(&slot.ty).clamp(1, 64));
            let value = match &slot.constants {
                Some(_) if slot.is_immarg && given.is_none() => {
                    return Fit::Wrong(format!("needs a constant as argument {number}"));
                }
                Some(all) => all.iter().copied().find(|it| Some(*it as u64 & mask) == given),
                None => Some(0),
            };
            match (&mut values, value) {
                (Ok(values), Some(value)) => values.push(value),
                (Ok(_), None) => values = Err(format!("with this value of argument {number}")),
                (Err(_), _) => {}
            }
        }
        values.map_or_else(Fit::Unmodelled, Fit::Modelled)
    }
}

impl std::fmt::Display for Form {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let operands = Vec::from_iter(self.operands.iter().map(|it| it.ty.to_string()));
        write!(f, "{} ({})", self.result(), operands.join(", "))
    }
}

/// The integer that an operand is, or has in every lane.
fn uniform(operand: &Operand) -> Option<u64> {
    match &operand.value {
        Value::Zero => Some(0),
        Value::Bits(words) => Some(words.first().copied().unwrap_or(0)),
        Value::Splat(element) => uniform(element),
        Value::Aggregate(parts) => {
            uniform(parts.first()?).filter(|it| parts.iter().all(|part| uniform(part) == Some(*it)))
        }
        _ => None,
    }
}

fn words(list: &str) -> impl Iterator<Item = &str> {
    list.trim_end_matches(')').split(',').filter(|it| !it.is_empty())
}

fn form(template: &str, t: &Type) -> Option<Form> {
    let (results, operands) = template.split_once('(')?;
    let slots = |list| words(list).map(|word| slot(word, t)).collect::<Option<Vec<_>>>();
    Some(Form { results: slots(results)?, operands: slots(operands)? })
}

fn slot(word: &str, t: &Type) -> Option<Slot> {
    let (ty, values) = word.split_once(['#', '=']).unzip();
    Some(Slot {
        ty: derived(ty.unwrap_or(word).trim_start_matches('~'), t)?,
        constants: values
            .map(|it| if it == "align" { ALIGNMENTS } else { it })
            .map(|it| it.split('|').flat_map(|it| range(it, t)).collect()),
        is_immarg: word.contains('#'),
        is_loose: word.starts_with('~'),
    })
}

/// A number, `LEAST..GREATEST`, a lane of `T`, or an amount by which its lanes can be shifted.
fn range(word: &str, t: &Type) -> std::ops::RangeInclusive<i64> {
    let width = i64::from(width(t).min(128));
    let number = |it: &str| it.parse().expect("a row's constants are numbers");
    match word {
        "lane" => 0..=i64::from(count(t).min(256)) - 1,
        "left" => 0..=width - 1,
        "right" => 1..=width,
        "-right" => -width..=-1,
        _ => {
            let (least, greatest) = word.split_once("..").unwrap_or((word, word));
            number(least)..=number(greatest)
        }
    }
}

fn derived(word: &str, t: &Type) -> Option<Type> {
    let (lanes, bits) = (count(t), width(t));
    let ints = |bits: u32| (bits > 0).then_some(Type::Int(bits));
    let same_size = |element: Type| {
        let lanes = lanes.checked_mul(bits)?.checked_div(width(&element))?;
        Some(with_lanes(t, lanes, element))
    };
    let inner = || spelled(word.get(1..word.len() - 1)?);
    Some(match word.chars().next()? {
        'T' => t.clone(),
        'E' => t.scalar().clone(),
        'I' => with_lanes(t, lanes, ints(bits)?),
        'P' => with_lanes(t, lanes, Type::Int(1)),
        'W' => with_lanes(t, lanes, ints(bits * 2)?),
        'N' => with_lanes(t, lanes, ints(bits / 2)?),
        'D' => same_size(ints(bits * 2)?)?,
        'H' => same_size(ints(bits / 2)?)?,
        'Q' => same_size(ints(bits / 4)?)?,
        'M' => Type::Int(lanes.max(8)),
        'X' => with_lanes(t, 128u32.checked_div(bits)?, t.scalar().clone()),
        '[' => with_lanes(t, lanes, inner()?),
        '{' => same_size(inner()?)?,
        _ => spelled(word)?,
    })
}

pub fn spelled(word: &str) -> Option<Type> {
    if let Some(rest) = word.trim_start_matches("nx").strip_prefix('v') {
        let (lanes, element) = rest.split_at(rest.find(|it: char| !it.is_ascii_digit())?);
        let (scalable, element) = (word.starts_with("nx"), Arc::new(spelled(element)?));
        return Some(Type::Vector { lanes: lanes.parse().ok()?, scalable, element });
    }
    Some(match word {
        "ptr" => Type::Ptr(0),
        "bf16" => Type::Float(FloatKind::BFloat),
        "f16" => Type::Float(FloatKind::Half),
        "f32" => Type::Float(FloatKind::Float),
        "f64" => Type::Float(FloatKind::Double),
        _ => Type::Int(word.strip_prefix('i')?.parse().ok()?),
    })
}

/// A vector that is scalable if `like` is, or a scalar if `like` is one.
fn with_lanes(like: &Type, lanes: u32, element: Type) -> Type {
    match like {
        &Type::Vector { scalable, .. } => Type::Vector { lanes, scalable, element: element.into() },
        _ => element,
    }
}

fn count(ty: &Type) -> u32 {
    if let Type::Vector { lanes, .. } = ty { *lanes } else { 1 }
}

/// Of each lane. It is zero if that is no number.
pub fn width(ty: &Type) -> u32 {
    match ty.scalar() {
        Type::Int(width) => *width,
        Type::Float(kind) => kind.bits(),
        _ => 0,
    }
}
