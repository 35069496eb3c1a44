//! The catalogue of laws, what runs it, and the certificates that anyone can recheck.
//!
//! This crate is internal to irlaw, and its items change without notice.

mod certificate;
mod claim;
mod config;
mod decide;
mod expectation;
mod expr;
mod ground;
mod integer;
mod law;
mod oracle;
mod page;
mod rewrite;
mod sizes;
mod support;

pub use certificate::{Certificate, Certified, Recheck, Standing, draft, recheck};
pub use config::Config;
pub use decide::{Evidence, Finding, Report, prove};
pub use ground::Ground;
pub use law::{Law, Verdict, catalogue};
pub use page::page;
pub use support::Support;

/// The text of each file, by its path in a certificate.
type Files = std::collections::BTreeMap<String, std::sync::Arc<str>>;

/// The SHA-256 of `text`, in hexadecimal.
fn digest(text: &str) -> String {
    use sha2::Digest;
    format!("{:x}", sha2::Sha256::digest(text))
}

fn one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// Runs `work` on threads whose stacks are deep enough for the checker.
fn on_deep_stacks<R: Send>(work: impl FnOnce() -> R + Send) -> Result<R, irlaw_ir::Error> {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(irlaw_smt::limit::stack_bytes());
    let failed =
        |error| irlaw_ir::Error::in_file("irlaw", format!("cannot start a thread: {error}"));
    Ok(pool.build().map_err(failed)?.install(work))
}
