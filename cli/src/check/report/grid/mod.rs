//! The grid of a rewrite for many shapes, as text and as SVG.

pub mod svg;
pub mod text;

use irlaw_checker::shapes::{Mark, Square};

/// No two differ in colour alone.
fn symbol(square: Square) -> char {
    match square {
        Square::All(Mark::Proved) => '+',
        Square::All(Mark::Vacuous) => 'v',
        Square::All(Mark::Bounded) => 'b',
        Square::All(Mark::Unknown) => '?',
        Square::All(Mark::Unsupported) => 'u',
        Square::All(Mark::Refuted) => 'x',
        Square::Mixed => '/',
        Square::NoShape => '.',
    }
}
