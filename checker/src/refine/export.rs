//! The question as one formula, for other solvers.

use super::encode::encode;
use super::kernel::{Cache, Problem, Question, Tools};
use super::setup::Variant;
use super::world::Symbolic;
use super::{Basis, enter, reduction};
use super::{Options, Pair, Side, Verdict, refusal, search, setup, signature, unsupported};
use irlaw_smt::solver::{Backend, Query, Solver, smtlib};
use irlaw_smt::{Mode, scope};
use std::time::Instant;

/// The question as SMT-LIB, in one script for each vscale. Each is unsatisfiable exactly if the
/// rewrite holds there, within the loop bounds.
pub fn export(
    pair: Pair,
    options: &Options,
    mode: Mode,
    basis: Basis,
) -> Result<Vec<(String, String)>, Box<Verdict>> {
    let work = || scripts(pair, options, mode, basis);
    irlaw_smt::limit::within(Instant::now() + options.timeout, options.room, work)
        .map_err(|stop| Verdict::Unknown(stop.into()))?
}

fn scripts(
    pair: Pair,
    options: &Options,
    mode: Mode,
    basis: Basis,
) -> Result<Vec<(String, String)>, Box<Verdict>> {
    let [src, tgt] = [pair.src, pair.tgt].map(|it| enter::with_single_entries(it.function));
    let pair = pair.with_functions([src.as_ref(), tgt.as_ref()]);
    let reductions = basis.adds_integers.then(|| reduction::in_integers(pair)).flatten();
    let pair = reductions.as_ref().map_or(pair, |it| pair.with_functions(it.each_ref().map(Some)));
    let entered = basis.enters_callees.then(|| enter::both(pair)).flatten();
    let pair = entered.as_ref().map_or(pair, |it| enter::in_pair(pair, it));
    let vscales = signature::vscales(pair, options.max_vscale).0;
    let named = |vscale: &u32| {
        let name = if vscales.len() > 1 { format!("vscale{vscale}") } else { "refinement".into() };
        Ok((
            name,
            scope(mode, || {
                script(
                    pair,
                    options,
                    *vscale,
                    Variant { detail: basis.detail, ..Variant::default() },
                )
            })?,
        ))
    };
    vscales.iter().map(named).collect()
}

fn script(pair: Pair, options: &Options, vscale: u32, variant: Variant) -> Result<String, Verdict> {
    let deadline = Instant::now() + options.timeout;
    let (world, setup) = (Symbolic::new(None, deadline), setup(pair, options, vscale, variant)?);
    let encoding = encode(&world, &setup, pair, 0).map_err(refusal)?;
    if encoding.repeats_calls {
        let variant = Variant { tells_calls_apart: true, ..variant };
        return script(pair, options, vscale, variant);
    } else if let Some((_, found)) = encoding.src.events.unmodelled.first() {
        return Err(unsupported(Side::Src, found.clone()));
    }
    let solve = |query: Query, deadline| Backend::Sat.solve(query, deadline);
    let cache = Cache::default();
    let tools = Tools::new(&solve, &cache, deadline);
    let question = Question::new(&world, &setup, &encoding, &tools);
    let problem = Problem::new(&question, &search::widest(&question));
    let (assertions, for_all) = problem.map_err(|it| Verdict::Unknown(it.into()))?.formula();
    let policy = setup.env.target.policy;
    let comments = format!(
        "Does @{} refine @{}? It does if this is unsat.\nByte order: {:?}. Padding: {:?}, at {:?}. vscale: {vscale}.\n\
         The assertions say that the source is defined, and that the target is not or gives something else,\n\
         whatever the source chooses.",
        pair.tgt.function.name,
        pair.src.function.name,
        policy.endian,
        policy.padding,
        policy.padding_at
    );
    let describe = |symbol| world.describe(symbol, pair.src.function);
    Ok(smtlib(Query { assertions: &assertions, for_all: &for_all }, &comments, &describe))
}
