//! The Check view: what `irlaw check --endian both` says of one file.

mod counterexample;
mod sweep;
mod values;
mod verdict;

use crate::{Emit, by_name, problem, source};
use irlaw_checker::modules::{Brief, Judge, NamedPair, Pairing, Stems, global};
use irlaw_checker::refine::{Cache, Options};
use irlaw_ir::template::Template;
use irlaw_ir::{Error, Level, Module, Name, printable};
use irlaw_smt::Room;
use irlaw_smt::solver::Backend;
use irlaw_spec::layout::{Endian, Padding, PaddingAt};
use irlaw_spec::targets::verified;
use serde_json::{Value, json};
use std::collections::HashSet;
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
    /// How many pairs have had their turn in a worker that is gone.
    #[serde(default)]
    skip: usize,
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
        Some(template) => sweep::run(template, &brief, request.skip, emit),
        None => each_pair(&Module::parse(source).and_then(verified)?, &brief, request.skip, emit),
    }
}

fn each_pair(module: &Module, brief: &Brief, skip: usize, emit: Emit) -> Result<(), Error> {
    let (pairs, cache, mut solver) = (pair_up(module)?.pairs, Cache::default(), Backend::Sat);
    if skip == 0 {
        announce(module, &pairs, emit);
    }
    for (index, named) in pairs.iter().enumerate().skip(skip) {
        emit(progress(index, (index, pairs.len()), "pair"));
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

/// Tells which pairs will be checked, and which functions look like half of one and will not.
fn announce(module: &Module, pairs: &[NamedPair], emit: Emit) {
    let titles = Vec::from_iter(pairs.iter().map(|named| title(named.names)));
    emit(json!({"kind": "plan", "titles": titles}));
    let paired = HashSet::<_>::from_iter(pairs.iter().flat_map(|named| named.names));
    let has_stem =
        |name: &Name| name.starts_with(Stems::USUAL.src) || name.starts_with(Stems::USUAL.tgt);
    for function in module.functions.iter().filter(|it| it.body.is_some()) {
        if has_stem(&function.name) && !paired.contains(&function.name) {
            let name = global(&function.name);
            let message = format!("{name} is not checked: a pair is @src_NAME with @tgt_NAME");
            let place = problem::place(&module.source, function.span);
            emit(problem::event(Level::Warning, &message, Some(place)));
        }
    }
}

/// It also tells the page that the engine is not stuck, and which pair to blame if it dies.
fn progress(pair: usize, (done, total): (usize, usize), unit: &str) -> Value {
    json!({"kind": "progress", "pair": pair, "done": done, "total": total, "unit": unit})
}

fn pair(names: [&Name; 2], verdicts: Vec<Value>) -> Value {
    json!({"kind": "pair", "title": title(names), "verdicts": verdicts})
}

fn title([src, tgt]: [&Name; 2]) -> String {
    printable(&format!("{} => {}", global(src), global(tgt)))
}
