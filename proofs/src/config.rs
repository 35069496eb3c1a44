//! The configurations for which a law has a verdict.

use irlaw_spec::hints::Dialect;
use irlaw_spec::layout::{Endian, Padding, PaddingAt};
use std::fmt;

pub const ENDIANS: [(&str, Endian); 2] = [("little", Endian::Little), ("big", Endian::Big)];
pub const PADDINGS: [(&str, Padding); 3] =
    [("poison", Padding::Poison), ("undef", Padding::Undef), ("zero", Padding::Zero)];
pub const PLACES: [(&str, PaddingAt); 3] =
    [("any", PaddingAt::Any), ("high", PaddingAt::High), ("low", PaddingAt::Low)];

pub fn named<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
}

pub fn name_of<T: PartialEq>(table: &[(&'static str, T)], value: T) -> &'static str {
    table.iter().find(|entry| entry.1 == value).expect("a table has every value").0
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Config {
    /// With no padding policy, the law does not depend on one.
    Layout(Endian, Option<Padding>),
    Hints(Dialect),
}

impl Config {
    /// In the order of a report.
    pub(crate) fn all() -> impl Iterator<Item = Config> {
        let layouts = ENDIANS.into_iter().flat_map(|(_, endian)| {
            let paddings = [None].into_iter().chain(PADDINGS.map(|entry| Some(entry.1)));
            paddings.map(move |padding| Config::Layout(endian, padding))
        });
        layouts.chain(Dialect::ALL.map(Config::Hints))
    }

    /// Whether a verdict for this is also one for `other`.
    pub(crate) fn covers(self, other: Config) -> bool {
        self == other || matches!(other, Config::Layout(it, _) if self == Config::Layout(it, None))
    }

    pub(crate) fn layout(self) -> Result<(Endian, Option<Padding>), String> {
        match self {
            Config::Layout(endian, padding) => Ok((endian, padding)),
            Config::Hints(_) => Err(NEEDS_ORDER.into()),
        }
    }

    pub(crate) fn dialect(self) -> Result<Dialect, String> {
        match self {
            Config::Hints(dialect) => Ok(dialect),
            Config::Layout(..) => Err(NEEDS_DIALECT.into()),
        }
    }
}

pub const NEEDS_PADDING: &str = "this law needs a verdict for each padding policy";
const NEEDS_ORDER: &str = "this law needs a verdict for each byte order";
const NEEDS_DIALECT: &str = "this law needs a verdict for each dialect";

/// Whether an error says that the law was asked in a configuration of the wrong kind.
pub(crate) fn is_misfit(cause: &str) -> bool {
    [NEEDS_PADDING, NEEDS_ORDER, NEEDS_DIALECT].contains(&cause)
}

impl fmt::Display for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Config::Layout(endian, None) => f.write_str(name_of(&ENDIANS, endian)),
            Config::Layout(endian, Some(padding)) => {
                write!(f, "{}.{}", name_of(&ENDIANS, endian), name_of(&PADDINGS, padding))
            }
            Config::Hints(dialect) => f.write_str(dialect.name()),
        }
    }
}
