//! The refinement checker and loop hint migration inside irlaw.

pub mod hints;
pub mod modules;
pub mod refine;
pub mod shapes;
