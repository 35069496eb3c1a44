//! Tests that run the `irlaw` binary. Those that need LLVM or another tool are `#[ignore]`d with
//! the tool's name, and fail without it.

mod check;
mod docs;
mod hints;
mod integration;
mod layout;
mod opt;
mod proofs;
mod run;
mod simd;
mod support;
mod workload;
