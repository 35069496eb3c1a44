//! The `RUN` lines of a lit test, as far as they run opt. No shell sees them: irlaw reads each
//! command, and follows the few that only move a module from place to place.

mod obey;
mod script;
mod shell;

pub use obey::{OptRun, invocations, obey};
