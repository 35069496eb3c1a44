//! The flags that choose a byte order and a padding policy.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use irlaw_report::Named;
use irlaw_spec::layout::{Endian, Padding, PaddingAt, Policy};

pub fn parser<T: Named>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::values().map(T::name))
        .map(|name| T::named(&name).expect("only listed names pass"))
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
    #[arg(long, value_name = "POLICY", default_value = "poison", value_parser = parser::<Padding>())]
    pub padding: Padding,
    /// At which end of the stored integer they lie; `--padding zero` implies `high`
    #[arg(long, value_name = "END", default_value = "any", value_parser = parser::<PaddingAt>())]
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

/// The module's data layout, with the other byte order.
pub fn flipped_layout(module: &irlaw_ir::Module) -> String {
    let layout = module.layout_span.map_or("", |span| module.source.slice(span));
    let order = if Endian::of(module) == Endian::Big { "e" } else { "E" };
    let rest = layout.split('-').filter(|part| !matches!(*part, "" | "e" | "E"));
    Vec::from_iter([order].into_iter().chain(rest)).join("-")
}
