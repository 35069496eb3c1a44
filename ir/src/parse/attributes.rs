//! Reads attributes.

use super::verify::{self, Position};
use super::{Fault, Parser, Result, effects, ensure, keywords};
use crate::lexer::Kind;
use crate::{Attribute, Attributes, Name, Span, Type};
use rustc_hash::FxHashSet;

/// Of two attributes of one kind, LLVM keeps the later.
fn without_overridden(mut list: Vec<Attribute>) -> Attributes {
    let mut seen = FxHashSet::default();
    let is_last = |it| seen.insert((std::mem::discriminant(it), Attribute::keyword(it)));
    let mut kept: Vec<bool> = list.iter().rev().map(is_last).collect();
    list.retain(|_| kept.pop() == Some(true));
    Attributes::new(list)
}

impl Parser<'_> {
    /// The attributes that stand here. An undefined group is empty.
    pub fn attributes(&mut self, position: Position) -> Result<Attributes> {
        if !self.at_attribute() {
            return Ok(Attributes::default());
        }
        let start = self.span();
        let mut list = std::mem::take(&mut self.shared.attribute_buffer);
        let mut groups = smallvec::SmallVec::<[u32; 2]>::new();
        let takes_groups = matches!(position, Position::Function | Position::Anywhere);
        while self.at_attribute() {
            match self.kind() {
                Kind::Group if !takes_groups => return Err(self.expected("an attribute by name")),
                Kind::Group => groups.push(self.id(Kind::Group, "a group")?),
                _ => list.push(self.attribute()?),
            }
        }
        // Only a spelling that is new is copied and checked.
        let span = self.since(start);
        let key = (self.slice(span), position);
        let attributes = match self.shared.attributes.get(&key) {
            Some(known) => known.clone(),
            None => {
                let attributes = self.with_groups(&list, &groups, span)?;
                verify::attribute_list(&attributes, position, span)?;
                self.shared.attributes.insert(key, attributes.clone());
                attributes
            }
        };
        list.clear();
        self.shared.attribute_buffer = list;
        Ok(attributes)
    }

    fn with_groups(&mut self, list: &[Attribute], ids: &[u32], span: Span) -> Result<Attributes> {
        let context = self.context;
        if let ([], [id]) = (list, ids) {
            return Ok(context.groups.get(id).cloned().unwrap_or_default());
        }
        let mut all = list.to_vec();
        for group in ids.iter().filter_map(|id| context.groups.get(id)) {
            self.spend(size_of_val(group.iter().as_slice()), span)?;
            all.extend(group.iter().cloned());
        }
        Ok(without_overridden(all))
    }

    fn at_attribute(&self) -> bool {
        match self.kind() {
            Kind::Word => keywords::is_attribute(self.word()),
            kind => kind == Kind::String || kind == Kind::Group,
        }
    }

    fn attribute(&mut self) -> Result<Attribute> {
        if self.kind() == Kind::String {
            let key = self.string()?;
            let value = if self.eat(b'=') { self.string()? } else { Name::default() };
            return Ok(Attribute::String(key, value));
        }
        let word = self.word();
        self.advance();
        Ok(match word {
            _ if self.at(b'(') => self.attribute_with_argument(word)?,
            "align" => {
                self.eat(b'=');
                Attribute::Align(self.alignment()?)
            }
            "alignstack" if self.eat(b'=') => {
                Attribute::Other(word.into(), self.alignment()?.to_string().into())
            }
            _ => Attribute::Word(word.into()),
        })
    }

    fn attribute_with_argument(&mut self, word: &str) -> Result<Attribute> {
        match word {
            "align" => self.in_parentheses(Self::alignment).map(Attribute::Align),
            "dereferenceable" => {
                self.in_parentheses(Self::byte_count).map(Attribute::Dereferenceable)
            }
            "dereferenceable_or_null" => {
                self.in_parentheses(Self::byte_count).map(Attribute::DereferenceableOrNull)
            }
            "range" => self.in_parentheses(Self::range),
            "nofpclass" => self.in_parentheses(Self::float_classes).map(Attribute::NoFpClass),
            "vscale_range" => self.in_parentheses(Self::vscale_range),
            "initializes" => self.initializes(),
            "captures" => self.effects(word, effects::captures),
            "memory" => self.effects(word, effects::memory),
            "alignstack" => Ok(Attribute::Other(
                word.into(),
                self.in_parentheses(Self::alignment)?.to_string().into(),
            )),
            "byval" | "byref" | "inalloca" | "preallocated" => {
                Ok(Attribute::Typed(word.into(), self.in_parentheses(Self::sized_type)?))
            }
            "sret" | "elementtype" => {
                Ok(Attribute::Typed(word.into(), self.in_parentheses(Self::any_type)?))
            }
            _ => self.other_attribute(word),
        }
    }

    pub fn other_attribute(&mut self, word: &str) -> Result<Attribute> {
        Ok(Attribute::Other(word.into(), self.parenthesized()?.into()))
    }

    fn byte_count(&mut self) -> Result<u64> {
        let (span, bytes) = (self.span(), self.number()?);
        ensure!(bytes > 0, span, "the number of dereferenceable bytes cannot be 0");
        Ok(bytes)
    }

    fn range(&mut self) -> Result<Attribute> {
        let start = self.span();
        let Type::Int(bits) = self.ty()? else {
            return Err(Fault::new(start, "`range` needs an integer type"));
        };
        let low = self.fitting_integer(bits)?;
        self.expect(b',')?;
        let high = self.fitting_integer(bits)?;
        let valid = low != high || low.is_empty();
        ensure!(valid, self.since(start), "the ends of a range can be equal only if both are 0");
        Ok(Attribute::Range { bits, low, high })
    }

    fn float_classes(&mut self) -> Result<u32> {
        let span = self.span();
        let mut mask = if self.kind() == Kind::Number { self.number()? } else { 0 };
        while let Some(class) = self.eat_with(float_class) {
            mask |= class;
        }
        ensure!((1..=0x3FF).contains(&mask), span, "expected classes of floats, such as `nan inf`");
        Ok(mask)
    }

    fn vscale_range(&mut self) -> Result<Attribute> {
        let start = self.span();
        let min: u32 = self.number()?;
        let max = Some(if self.eat(b',') { self.number()? } else { min }).filter(|max| *max != 0);
        // LLVM reads `vscale_range(0)` as no bound at all.
        let min = if min == 0 && max.is_none() { 1 } else { min };
        let valid =
            min.is_power_of_two() && max.is_none_or(|max| max.is_power_of_two() && max >= min);
        ensure!(valid, self.since(start), "`vscale_range` needs powers of two, the smaller first");
        Ok(Attribute::VScaleRange { min, max })
    }

    fn initializes(&mut self) -> Result<Attribute> {
        let start = self.span();
        self.expect(b'(')?;
        let ranges: Vec<(i64, i64)> = self.list(b')', |parser| {
            parser.in_parentheses(|parser| {
                let low = parser.number()?;
                parser.expect(b',')?;
                Ok((low, parser.number()?))
            })
        })?;
        let valid = !ranges.is_empty()
            && ranges.iter().all(|(low, high)| low < high)
            && ranges.is_sorted_by(|first, second| first.1 < second.0);
        ensure!(
            valid,
            self.since(start),
            "`initializes` needs rising ranges that are not empty and do not touch"
        );
        Ok(Attribute::Initializes(ranges.into()))
    }
}

/// The bits are those of `llvm.is.fpclass`.
fn float_class(word: &str) -> Option<u32> {
    const SINGLE: [&str; 10] =
        ["snan", "qnan", "ninf", "nnorm", "nsub", "nzero", "pzero", "psub", "pnorm", "pinf"];
    match word {
        "all" => Some(0x3FF),
        "nan" => Some(0x003),
        "inf" => Some(0x204),
        "norm" => Some(0x108),
        "sub" => Some(0x090),
        "zero" => Some(0x060),
        _ => SINGLE.iter().position(|class| *class == word).map(|bit| 1 << bit),
    }
}
