//! The words and drawings that the command and the browser page share. They have no styles and no
//! markup, and nothing here prints.
//!
//! This crate is internal to irlaw, and its items change without notice.

pub mod counterexample;
pub mod execution;
pub mod hints;
pub mod layout;
mod named;
pub mod shapes;
pub mod triage;
pub mod verdict;

pub use named::Named;

/// "1 loop", "2 loops".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
