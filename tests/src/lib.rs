//! Case generators, benchmarks and comparisons with real LLVM.

pub mod alive2;
pub mod bench;
pub mod census;
mod corpus;
mod hardware;
pub mod hints;
pub mod hunt;
pub mod intrinsics;
pub mod measure;
pub mod mutants;
mod oracle;
pub mod stand_in;
pub mod survey;
pub mod targets;
pub mod workload;

/// Reads a flag's value.
fn seconds(text: &str) -> Result<std::time::Duration, String> {
    let seconds = text.parse().map_err(|_| "expected a number of seconds")?;
    std::time::Duration::try_from_secs_f64(seconds).map_err(|error| error.to_string())
}

/// The root of the repository.
fn root() -> &'static std::path::Path {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the crate is in a workspace")
}
