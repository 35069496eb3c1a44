//! Drawings of a value in a register, as an integer and in memory, before they take any form.

mod explain;
mod request;
mod strip;
mod subject;
mod trace;

pub use explain::{Drawing, explain};
pub use request::Request;
pub use strip::{Boxed, Panel, Picture, Run, Strip, bits_key, legend};
pub use subject::{Subject, Target};
pub use trace::Owner;
