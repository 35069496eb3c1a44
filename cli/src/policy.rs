//! The flags that choose a byte order and a padding policy, and their spellings.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use irlaw_spec::layout::{Endian, Padding, PaddingAt, Policy};

/// A setting with a few values, each of which has one name on the command line and in JSON.
pub trait Named: Copy + PartialEq + Send + Sync + 'static {
    const ALL: &[(&str, Self)];

    fn name(self) -> &'static str {
        Self::ALL.iter().find(|entry| entry.1 == self).expect("each value is listed").0
    }

    fn values() -> impl Iterator<Item = Self> {
        Self::ALL.iter().map(|entry| entry.1)
    }

    fn parser() -> impl TypedValueParser<Value = Self> {
        let find = |name: String| Self::values().find(|value| value.name() == name);
        PossibleValuesParser::new(Self::values().map(Self::name))
            .map(move |name| find(name).expect("only listed names pass"))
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

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Orders {
    Little,
    Big,
    Both,
}

impl Orders {
    pub fn endians(self) -> Vec<Endian> {
        match self {
            Orders::Little => vec![Endian::Little],
            Orders::Big => vec![Endian::Big],
            Orders::Both => vec![Endian::Little, Endian::Big],
        }
    }
}

#[derive(clap::Args)]
pub struct PaddingArgs {
    /// What a store writes in the bits that fill up its last byte
    #[arg(long, value_name = "POLICY", default_value = "poison", value_parser = Padding::parser())]
    pub padding: Padding,
    /// At which end of the stored integer they lie; `--padding zero` implies `high`
    #[arg(long, value_name = "END", default_value = "any", value_parser = PaddingAt::parser())]
    pub padding_at: PaddingAt,
}

impl PaddingArgs {
    /// Where the padding lies in effect.
    pub fn position(&self) -> PaddingAt {
        if self.padding == Padding::Zero { PaddingAt::High } else { self.padding_at }
    }

    pub fn policy(&self, endian: Endian) -> Policy {
        Policy { endian, padding: self.padding, padding_at: self.padding_at }
    }
}

/// The byte order that a module names, or else little.
pub fn endian_of(module: &irlaw_ir::Module) -> Endian {
    if module.layout.big_endian { Endian::Big } else { Endian::Little }
}

/// The module's data layout, with the other byte order.
pub fn flipped_layout(module: &irlaw_ir::Module) -> String {
    let layout = module.layout_span.map_or("", |span| module.source.slice(span));
    let order = if endian_of(module) == Endian::Big { "e" } else { "E" };
    let rest = layout.split('-').filter(|part| !matches!(*part, "" | "e" | "E"));
    Vec::from_iter([order].into_iter().chain(rest)).join("-")
}
