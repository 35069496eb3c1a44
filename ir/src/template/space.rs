//! The shapes that `FOR` and `WHERE` describe.

use super::cursor::Cursor;
use super::formula::Formula;
use super::{Fault, Values, with_order};
use crate::{Name, Span, limits};
use std::fmt;
use std::ops::RangeInclusive;

/// A value for each variable, in the order of `FOR`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape(pub Vec<(Name, i64)>);

impl Shape {
    pub fn values(&self) -> Vec<(&str, i64)> {
        self.0.iter().map(|(name, value)| (name.as_str(), *value)).collect()
    }

    /// What makes one shape smaller than another: the product of its values, which for lanes and a
    /// width is the number of bits. A 0 counts as 1.
    pub fn size(&self) -> u64 {
        self.0.iter().fold(1, |size, entry| size.saturating_mul(entry.1.unsigned_abs().max(1)))
    }

    /// The same values, with `separator` between them: `N=3,M=7`.
    pub fn joined(&self, separator: &str) -> String {
        Vec::from_iter(self.0.iter().map(|(name, value)| format!("{name}={value}"))).join(separator)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.joined(" "))
    }
}

impl std::str::FromStr for Shape {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shape, Self::Err> {
        let words = Vec::from_iter(text.split([',', ' ', '=']).filter(|word| !word.is_empty()));
        let entry = |pair: &[&str]| Some((pair[0].into(), pair.get(1)?.parse().ok()?));
        let entries: Option<_> = words.chunks(2).map(entry).collect();
        entries.map(Shape).ok_or("give a number for each variable, such as N=3,M=7")
    }
}

#[derive(Clone)]
pub(super) struct Variable {
    pub name: Name,
    /// The first and the last value of each range.
    pub ranges: Vec<[Formula; 2]>,
    pub span: Span,
}

impl Variable {
    /// Its values in the order in which they are written, unless there are more than `most`.
    pub fn values(&self, outer: &Values, most: usize) -> Result<Option<Vec<i64>>, Fault> {
        let mut values = Vec::new();
        for [first, last] in &self.ranges {
            let (first, last) = (first.small_value(outer)?, last.small_value(outer)?);
            if i128::from(last) - i128::from(first) >= (most - values.len()) as i128 {
                return Ok(None);
            }
            values.extend(first..=last);
        }
        Ok(Some(values))
    }
}

/// Variables with their ranges, and conditions on them.
#[derive(Clone, Default)]
pub struct Space {
    pub(super) variables: Vec<Variable>,
    pub conditions: Vec<Formula>,
}

impl Space {
    /// Variables that have the same range.
    pub fn uniform(names: &[Name], range: RangeInclusive<i64>, span: Span) -> Space {
        let ranges = vec![[*range.start(), *range.end()].map(Formula::constant)];
        let variable = |name: &Name| Variable { name: name.clone(), ranges: ranges.clone(), span };
        Space { variables: names.iter().map(variable).collect(), conditions: Vec::new() }
    }

    pub fn names(&self) -> Vec<Name> {
        self.variables.iter().map(|variable| variable.name.clone()).collect()
    }

    /// Adds the variables at `span` of `text`: `N = 1..16, I = 0..N-1`.
    pub fn read_variables(&mut self, text: &str, span: Span) -> Result<(), Fault> {
        let mut cursor = Cursor::new(text, span);
        loop {
            let variable = cursor.variable(&self.names())?;
            if self.variables.len() == limits::VARIABLES {
                return Err((
                    variable.span,
                    format!("the limit is {} variables", limits::VARIABLES),
                ));
            }
            self.variables.push(variable);
            if !cursor.eat(",") {
                return cursor.finish();
            }
        }
    }

    /// Adds the condition at `span` of `text`.
    pub fn read_condition(&mut self, text: &str, span: Span) -> Result<(), Fault> {
        let mut cursor = Cursor::new(text, span);
        self.conditions.push(cursor.formula(&super::scope(&self.names()))?);
        cursor.finish()
    }

    /// The shapes of one byte order whose first values are `start`, by rising values. They are
    /// counted before any is tested.
    pub fn shapes(&self, start: &[i64], is_big: bool, most: usize) -> Result<Vec<Shape>, Fault> {
        let names = self.names();
        let mut values = Vec::from_iter(names.iter().map(Name::as_str).zip(start.iter().copied()));
        let (mut left, mut shapes) = (limits::COMBINATIONS, Vec::new());
        self.walk(&names, &mut values.clone(), &mut left, None)?;
        let mut keep = |values: &Values| {
            if self.admits(values, is_big)? {
                shapes.push(Shape(values.iter().map(|it| (it.0.into(), it.1)).collect()));
            }
            let cause = || format!("there are more shapes than the limit of {most}");
            if shapes.len() > most { Err((self.span(), cause())) } else { Ok(()) }
        };
        self.walk(&names, &mut values, &mut { limits::COMBINATIONS }, Some(&mut keep))?;
        Ok(shapes)
    }

    /// The conditions after one that does not hold are not evaluated.
    fn admits(&self, values: &Values, is_big: bool) -> Result<bool, Fault> {
        let values = with_order(values, is_big);
        self.conditions.iter().try_fold(true, |all, condition| Ok(all && condition.holds(&values)?))
    }

    /// Where the first variable is written.
    pub(super) fn span(&self) -> Span {
        self.variables.first().map(|variable| variable.span).unwrap_or_default()
    }

    fn walk<'n>(
        &self,
        names: &'n [Name],
        values: &mut Vec<(&'n str, i64)>,
        left: &mut usize,
        mut visit: Option<&mut Visit>,
    ) -> Result<(), Fault> {
        let Some(variable) = self.variables.get(values.len()) else {
            return visit.map_or(Ok(()), |visit| visit(values));
        };
        let Some(mut own) = variable.values(values, *left)? else {
            let limit = limits::COMBINATIONS;
            let cause = format!("the ranges have more combinations than the limit of {limit}");
            return Err((variable.span, cause));
        };
        *left -= own.len();
        own.sort_unstable();
        own.dedup();
        for value in own {
            values.push((&names[values.len()], value));
            self.walk(names, values, left, visit.as_deref_mut())?;
            values.pop();
        }
        Ok(())
    }
}

type Visit<'v> = dyn FnMut(&Values) -> Result<(), Fault> + 'v;
