//! Tests of the reader, through its public interface.

mod cfg;
mod diagnostics;
mod encodings;
mod extract;
mod layout;
mod limits;
mod modules;
mod templates;
mod values;
mod verifier;

use irlaw_ir::{Error, Module, Source};

fn parse(text: &str) -> Result<Module, Error> {
    Module::parse(Source::new("a.ll", text))
}

fn read(text: &str) -> Module {
    parse(text).unwrap_or_else(|error| panic!("{}", error.render(false)))
}
