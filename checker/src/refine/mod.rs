//! Refinement: whether one function may stand for another.

mod additions;
mod bounds;
mod check;
mod encode;
mod enter;
mod export;
mod kernel;
mod linking;
mod numbering;
mod options;
mod ordering;
mod reason;
mod reduction;
mod replay;
mod search;
mod setup;
mod signature;
mod unchanged;
mod verdict;
mod world;

use irlaw_smt::solver::Stop;
use irlaw_spec::environment::{Detail, Target};
use irlaw_spec::fault::{self, Unsupported};
use irlaw_spec::layout::{Endian, Policy};
use setup::{Setup, Variant};

pub use check::check;
pub use export::export;
pub use irlaw_spec::event::Reading;
pub use kernel::{Bounded, Cache, Proved, Step as ProofStep};
pub use options::{Options, Pair, Program, Side};
pub use reason::{Blocks, Bound, Reason, Turns};
pub use replay::{RunError, replay, run};
pub use unchanged::{is_rewritten, is_unchanged, symbols_used};
pub use verdict::*;

fn target(program: Program, options: &Options, vscale: u32, detail: Detail) -> Target {
    let own = if program.module.layout.big_endian { Endian::Big } else { Endian::Little };
    let policy = Policy {
        endian: options.endian.unwrap_or(own),
        padding: options.padding,
        padding_at: options.padding_at,
    };
    Target {
        policy,
        vscale,
        undef_input: options.undef_input,
        poison_input: options.poison_input,
        detail,
    }
}

fn unsupported(side: Side, found: Unsupported) -> Verdict {
    Verdict::Unsupported { what: found.what, place: Place { side, span: found.span } }
}

fn refusal((side, stop): (Side, fault::Stop)) -> Verdict {
    match stop {
        fault::Stop::Unsupported(found) => unsupported(side, found),
        fault::Stop::Interrupted => Verdict::Unknown(
            if world::is_out_of_memory() { Stop::TooLarge } else { Stop::Timeout }.into(),
        ),
    }
}

fn setup<'a>(
    pair: Pair<'a>,
    options: &Options,
    vscale: u32,
    variant: Variant,
) -> Result<Setup<'a>, Verdict> {
    signature::same_types(pair)?;
    let bounds = bounds::Bounds::of(pair, options, vscale);
    Setup::new(pair, target(pair.src, options, vscale, variant.detail), variant, bounds)
        .map_err(|(side, found)| unsupported(side, found))
}
