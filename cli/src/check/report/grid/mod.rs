//! The grid of a rewrite for many shapes, as text and as SVG.

pub mod svg;
pub mod text;
