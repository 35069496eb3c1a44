//! LLVM's `opt`: which one to run, what its command line means, and what it makes of a module.
//! Nothing here judges a rewrite.

mod command_line;
mod dumps;
mod find;
mod log;
pub mod pipeline;
mod program;

pub use command_line::{CommandLine, Invocation};
pub use dumps::{Dump, Dumps, PassRun};
pub use find::is_run_by_irlaw;
pub use program::{Opt, Rewrite};
