//! Claims: one query for the small sizes, and one for each number of lanes among the rest.

use super::{Case, Decision};
use crate::claim::{POSITION, fails};
use crate::config::is_misfit;
use crate::expr::Expr;
use crate::integer::Bindings;
use crate::law::Verdict;
use crate::sizes::is_small;
use irlaw_ir::template::Shape;
use irlaw_smt::solver::{Answer, Query, Solver, smtlib};
use irlaw_smt::{BitVec, Bits, Bool, Mode, Model, Symbol, Term, scope};
use irlaw_spec::layout::padding_bits;
use std::collections::BTreeMap;

/// The symbol of each input, by its name and width. Sizes share them, and so share terms.
#[derive(Default)]
struct Inputs(BTreeMap<(String, u32), Symbol>);

impl Inputs {
    fn symbol(&mut self, name: &str, width: u32) -> Symbol {
        let next = Symbol(self.0.len() as u32);
        *self.0.entry((name.to_owned(), width)).or_insert(next)
    }

    fn failure(
        &mut self,
        case: &Case,
        claim: &Expr,
        size: &Bindings,
    ) -> Result<Bool<Term>, String> {
        fails(claim, case.config, size, &mut |name, width| {
            Term::variable(self.symbol(name, width), width)
        })
    }

    /// The failure at each position of the padding of the first padded type. With that position a
    /// constant, the simplifier can follow each bit, and little is left for the solver.
    fn cases(
        &mut self,
        case: &Case,
        claim: &Expr,
        size: &Bindings,
    ) -> Result<Vec<Bool<Term>>, String> {
        let (mut cases, mut padded, mut below) = (Vec::new(), None, 0);
        while below <= padded.map_or(0, padding_bits) {
            let mut fixed = Bool::yes();
            let failure = fails(claim, case.config, size, &mut |name, width| {
                let variable = Term::variable(self.symbol(name, width), width);
                let bits = name.strip_prefix(POSITION).and_then(|bits| bits.parse().ok());
                if !bits.is_some_and(|bits| {
                    padding_bits(bits) > 0 && *padded.get_or_insert(bits) == bits
                }) {
                    return variable;
                }
                fixed = variable.is(below.into());
                variable.like(below.into())
            })?;
            cases.push(failure.and(&fixed));
            below += 1;
        }
        Ok(cases)
    }

    fn describe(&self, symbol: Symbol) -> String {
        self.0
            .iter()
            .find(|entry| *entry.1 == symbol)
            .map(|entry| entry.0.0.clone())
            .unwrap_or_default()
    }

    /// Runs the claim on concrete bits. If it fails, gives the inputs that are not zero.
    fn replay(
        &self,
        case: &Case,
        claim: &Expr,
        size: &Shape,
        model: &Model,
    ) -> Result<Decision, String> {
        let mut shown = Vec::from_iter((!size.0.is_empty()).then(|| size.to_string()));
        let mut input = |name: &str, width| {
            let value = self.0.get(&(name.to_owned(), width)).and_then(|it| model.get(*it, &[]));
            let line = value.filter(|it| !it.all_clear()).map(|it| format!("{name} = 0x{it:x}"));
            let line = line.filter(|line| !shown.contains(line));
            shown.extend(line);
            value.cloned().unwrap_or_else(|| BitVec::zero(width))
        };
        if !fails(claim, case.config, &size.values(), &mut input)?.is_surely(true) {
            return Ok(Decision::new(
                Verdict::Unknown,
                "the solver's counterexample does not replay",
            ));
        }
        shown.push("other inputs are 0".into());
        Ok(Decision {
            witness: Some(size.clone()),
            ..Decision::new(Verdict::Refuted, shown.join("\n"))
        })
    }
}

pub(super) fn decide(case: &mut Case, claim: &Expr, sizes: &[Shape]) -> Result<Decision, String> {
    if case.is_raw() {
        return scope(Mode::Verbatim, || search(case, claim, sizes));
    }
    let (mut small, large): (Vec<_>, Vec<_>) = sizes.iter().cloned().partition(is_small);
    let mut decision = Decision::new(Verdict::Proved, "");
    for sizes in [&small[..]].into_iter().chain(large.chunk_by(|a, b| a.0[0] == b.0[0])) {
        if decision.verdict == Verdict::Proved && !sizes.is_empty() {
            decision = scope(Mode::Simplify, || search(case, claim, sizes))?;
        }
    }
    if case.exports() {
        small.extend(decision.witness.clone().filter(|size| !is_small(size)));
        small.extend(large.first().filter(|_| small.is_empty()).cloned());
        scope(Mode::Fold, || export(case, claim, &small, decision.verdict))?;
    }
    Ok(decision)
}

fn search(case: &mut Case, claim: &Expr, sizes: &[Shape]) -> Result<Decision, String> {
    let (mut inputs, deadline) = (Inputs::default(), case.oracle.deadline);
    let failures = sizes.iter().map(|size| {
        let failure = match case.is_raw() {
            true => inputs.failure(case, claim, &size.values()),
            false => inputs.cases(case, claim, &size.values()).map(Bool::any),
        };
        failure.map_err(|it| if is_misfit(&it) { it } else { size.before(&it) })
    });
    let failures = failures.collect::<Result<Vec<_>, _>>()?;
    match case.oracle.solve(Query::new(&[Bool::any(failures.clone()).bits()]), deadline) {
        Answer::Unsat => Ok(Decision::new(Verdict::Proved, "")),
        Answer::Unknown(stop) => Ok(Decision::new(Verdict::Unknown, stop)),
        Answer::Sat(model) => {
            let mut values = model.evaluator();
            let size = &sizes[failures.iter().position(|it| values.holds(it.bits())).unwrap_or(0)];
            inputs.replay(case, claim, size, &model)
        }
    }
}

fn export(case: &mut Case, claim: &Expr, sizes: &[Shape], verdict: Verdict) -> Result<(), String> {
    let mut inputs = Inputs::default();
    let failures = sizes.iter().map(|size| inputs.failure(case, claim, &size.values()));
    let failure = [Bool::any(failures.collect::<Result<Vec<_>, _>>()?).bits()];
    let script = smtlib(Query::new(&failure), "", &|symbol| inputs.describe(symbol));
    let sizes = Vec::from_iter(sizes.iter().map(Shape::to_string));
    let about = format!("Can it fail? Sizes: {}", sizes.join(", "));
    case.export("small", verdict == Verdict::Refuted, about.trim_end_matches(" Sizes: "), &script);
    Ok(())
}
