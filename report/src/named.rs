//! The names of byte orders, padding policies, solvers and targets.

use irlaw_smt::solver::Backend;
use irlaw_spec::layout::{Endian, Padding, PaddingAt};
use irlaw_spec::targets::Target;

/// A setting with a few values, each of which has one name on the command line and in JSON.
pub trait Named: Copy + PartialEq + Send + Sync + 'static {
    const ALL: &[(&str, Self)];

    fn name(self) -> &'static str {
        Self::ALL.iter().find(|entry| entry.1 == self).expect("each value is listed").0
    }

    fn values() -> impl Iterator<Item = Self> {
        Self::ALL.iter().map(|entry| entry.1)
    }

    fn named(name: &str) -> Option<Self> {
        Self::values().find(|value| value.name() == name)
    }
}

impl Named for Endian {
    const ALL: &[(&str, Self)] = &[("little", Endian::Little), ("big", Endian::Big)];
}

impl Named for Padding {
    const ALL: &[(&str, Self)] =
        &[("poison", Padding::Poison), ("undef", Padding::Undef), ("zero", Padding::Zero)];
}

impl Named for PaddingAt {
    const ALL: &[(&str, Self)] =
        &[("any", PaddingAt::Any), ("high", PaddingAt::High), ("low", PaddingAt::Low)];
}

impl Named for Backend {
    const ALL: &[(&str, Self)] = &[
        ("auto", Backend::Auto),
        ("sat", Backend::Sat),
        ("z3", Backend::Z3),
        ("cvc5", Backend::Cvc5),
        ("bitwuzla", Backend::Bitwuzla),
    ];
}

impl Named for Target {
    const ALL: &[(&str, Self)] = &[
        ("x86", Target::X86),
        ("neon", Target::Neon),
        ("sve", Target::Sve),
        ("s390x", Target::S390x),
        ("powerpc", Target::PowerPc),
    ];
}
