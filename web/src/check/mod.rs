//! The Check view: what `irlaw check --endian both` says of one file.

mod counterexample;
mod sweep;
mod values;
mod verdict;

use crate::{Emit, by_name, problem, source};
use irlaw_checker::modules::{Brief, Judge, Pairing, Stems, global};
use irlaw_checker::refine::{Cache, Options};
use irlaw_ir::template::Template;
use irlaw_ir::{Error, Level, Module, Name, printable};
use irlaw_smt::Room;
use irlaw_smt::solver::Backend;
use irlaw_spec::layout::{Endian, Padding, PaddingAt};
use irlaw_spec::targets::verified;
use serde_json::{Value, json};
use std::num::NonZeroU16;
use std::time::Duration;

const ORDERS: [Endian; 2] = [Endian::Little, Endian::Big];
/// Half of the memory that `scripts/playground` lets the engine have.
const MEGABYTES: u32 = 1000;

#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    text: String,
    #[serde(deserialize_with = "by_name")]
    padding: Padding,
    #[serde(deserialize_with = "by_name")]
    padding_at: PaddingAt,
    undef_input: bool,
    poison_input: bool,
    max_vscale: NonZeroU16,
    /// In seconds.
    timeout: NonZeroU16,
}

pub fn answer(request: &Request, emit: Emit) -> Result<(), Error> {
    let options = Options {
        padding: request.padding,
        padding_at: request.padding_at,
        undef_input: request.undef_input,
        poison_input: request.poison_input,
        max_vscale: request.max_vscale.get().into(),
        timeout: Duration::from_secs(request.timeout.get().into()),
        room: Room::of_megabytes(MEGABYTES),
        ..Options::default()
    };
    let brief = Brief { options, bidirectional: false, tries_other_order: false };
    let source = source(&request.text)?;
    match Template::read(&source)? {
        Some(template) => sweep::run(template, &brief, emit),
        None => each_pair(&Module::parse(source).and_then(verified)?, &brief, emit),
    }
}

fn each_pair(module: &Module, brief: &Brief, emit: Emit) -> Result<(), Error> {
    let (pairing, cache, mut solver) = (pair_up(module)?, Cache::default(), Backend::Sat);
    warn_of_strays(module, &pairing, emit);
    for (done, named) in pairing.pairs.iter().enumerate() {
        emit(progress(done, pairing.pairs.len(), "pairs"));
        if let Err(error) = named.require_one_signature() {
            emit(problem::of_error(&error));
            continue;
        }
        let mut judge = Judge::new(brief, &mut solver, &cache);
        let verdicts = judge.judge(named.pair, &ORDERS).into_iter().map(|judgement| {
            let readings = judgement.verdict.readings();
            verdict::json(&mut judge, brief, named.pair, &judgement, readings, Vec::new())
        });
        emit(pair(named.names, verdicts.collect()));
    }
    Ok(())
}

fn pair_up(module: &Module) -> Result<Pairing<'_>, Error> {
    let none = "there is no pair to check: define @src and @tgt, or @src_NAME and @tgt_NAME";
    let none = || Error::in_file(module.source.name(), none);
    Stems::USUAL.within(module).map_err(|why| why.of_half(module).unwrap_or_else(none))
}

fn warn_of_strays(module: &Module, pairing: &Pairing, emit: Emit) {
    for stray in pairing.strays.iter().flat_map(|it| &it.1) {
        let message = format!("{} is not checked, for want of a partner", global(&stray.name));
        let place = problem::place(&module.source, stray.span);
        emit(problem::event(Level::Warning, &message, Some(place)));
    }
}

/// It also tells the page that the engine is not stuck.
fn progress(done: usize, total: usize, unit: &str) -> Value {
    json!({"kind": "progress", "done": done, "total": total, "unit": unit})
}

fn pair([src, tgt]: [&Name; 2], verdicts: Vec<Value>) -> Value {
    let title = printable(&format!("{} => {}", global(src), global(tgt)));
    json!({"kind": "pair", "title": title, "verdicts": verdicts})
}
