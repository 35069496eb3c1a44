//! Evidence that a query with no quantifier is unsatisfiable: a CNF, and an LRAT proof for it.
//!
//! [`prove`] writes both. To recheck them with no solver, require that [`dimacs`] gives the same
//! CNF from the query and the stored [`Refinements`], and run [`crate::lrat::check`].

use super::trace::Trace;
use super::{Stop, embedded, sat};
pub use crate::blast::Style;
use crate::blast::{Circuit, Encoder, Lit, Refinement};
use crate::limit::Charge;
use crate::{Model, Term};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::cell::RefCell;
use std::fmt::{self, Write};
use std::hash::BuildHasher;
use std::rc::Rc;
use std::time::Instant;

/// The facts about functions and floats that a proof needs in its CNF. They need no trust: every
/// list that fits the query is true of it. As text, each is a line: `congruent 3 7`, `plausible 2` or
/// `exact 2`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Refinements(Vec<Refinement>);

impl fmt::Display for Refinements {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|refinement| writeln!(f, "{refinement}"))
    }
}

impl std::str::FromStr for Refinements {
    type Err = String;

    fn from_str(text: &str) -> Result<Refinements, String> {
        let parse = |(line, number): (&str, usize)| {
            let expected =
                || format!("line {number}: expected `congruent A B`, `plausible A` or `exact A`");
            Refinement::parse(line).ok_or_else(expected)
        };
        text.lines().zip(1..).map(parse).collect::<Result<_, _>>().map(Refinements)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    pub refinements: Refinements,
    /// In DIMACS form.
    pub cnf: String,
    /// As text, with no RAT step, and with no step that the empty clause does not need.
    pub lrat: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Evidence {
    Unsat(Proof),
    /// The model has been evaluated, and makes each assertion true.
    Sat(Model),
}

/// The CNF of `assertions`, which is satisfiable if they are. This runs no solver.
pub fn dimacs(
    assertions: &[Term],
    style: Style,
    refinements: &Refinements,
    deadline: Instant,
) -> Result<String, Stop> {
    Ok(encode(assertions, style, refinements, deadline, |_| {})?.2)
}

/// Decides `assertions` with the embedded solver. The same terms give the same bytes.
pub fn prove(assertions: &[Term], style: Style, deadline: Instant) -> Result<Evidence, Stop> {
    let first =
        if style == Style::Plain { likely(assertions, deadline)? } else { Default::default() };
    if let Some(evidence) = attempt(assertions, style, first, deadline)? {
        return Ok(evidence);
    }
    let mut refinements = Refinements::default();
    if let Some(model) =
        embedded::search(assertions, style, deadline, &mut refinements.0, &mut || Ok(()))?
    {
        return Ok(Evidence::Sat(model));
    }
    attempt(assertions, style, refinements, deadline)?.ok_or_else(|| super::bad_model("CaDiCaL"))
}

/// Raw terms spell one address in several ways. These are the applications whose arguments are equal
/// on an arbitrary input, and so most likely on all.
fn likely(assertions: &[Term], deadline: Instant) -> Result<Refinements, Stop> {
    let circuit = Circuit::new(assertions, Style::Plain, deadline)?;
    let arbitrary = |lit: Lit| FxBuildHasher.hash_one(lit).count_ones() % 2 == 1;
    let values = circuit.gates.evaluate(|lit| Some(lit) == circuit.truth || arbitrary(lit));
    Ok(Refinements(circuit.congruences(&values)))
}

fn encode(
    assertions: &[Term],
    style: Style,
    refinements: &Refinements,
    deadline: Instant,
    mut sink: impl FnMut(&[i32]),
) -> Result<(Circuit, Encoder, String), Stop> {
    let mut circuit = Circuit::new(assertions, style, deadline)?;
    refinements.0.iter().try_for_each(|refinement| circuit.refine(*refinement))?;
    let (mut encoder, mut text, mut count) = (Encoder::default(), String::new(), 0);
    encoder.require(&circuit.gates, &circuit.required, &mut |clause| {
        if let Some(clause) = tidy(clause) {
            sink(&clause);
            write_numbers(&mut text, &clause);
            text.push('\n');
            count += 1;
        }
    })?;
    text.insert_str(0, &format!("p cnf {} {count}\n", encoder.variable_count));
    Ok((circuit, encoder, text))
}

/// The clause with each literal once, unless it is always true. Some checkers take no other.
fn tidy(clause: &[i32]) -> Option<SmallVec<[i32; 8]>> {
    let mut clause = SmallVec::from_slice(clause);
    clause.sort_unstable_by_key(|literal: &i32| (literal.abs(), *literal));
    clause.dedup();
    clause.windows(2).all(|pair| pair[0] != -pair[1]).then_some(clause)
}

/// How many clauses a CNF says that it has.
pub fn clause_count(cnf: &str) -> usize {
    let header = cnf.lines().find(|line| line.starts_with("p cnf "));
    header.and_then(|it| it.split_whitespace().nth(3)?.parse().ok()).unwrap_or(0)
}

/// Whether the question was settled before the CNF was made, so that its proof shows nothing.
pub fn is_trivial(cnf: &str) -> bool {
    clause_count(cnf) <= 2
}

/// A list as DIMACS and LRAT write it, with a 0 at its end.
pub(super) fn write_numbers(text: &mut String, numbers: &[i32]) {
    for number in numbers {
        // Writing to a string cannot fail.
        let _ = write!(text, "{number} ");
    }
    text.push('0');
}

/// Gives nothing if the CNF has a model that the assertions do not.
fn attempt(
    assertions: &[Term],
    style: Style,
    refinements: Refinements,
    deadline: Instant,
) -> Result<Option<Evidence>, Stop> {
    let (mut solver, trace) =
        (sat::cadical(deadline, Default::default()), Rc::new(RefCell::new(Trace::default())));
    solver.connect_proof_tracer1(trace.clone(), true, false);
    let (mut charge, mut clauses) = (Charge::default(), 0);
    let add = |clause: &[i32]| {
        clauses += 1;
        charge.set(clauses * sat::BYTES_OF_A_CLAUSE);
        solver.clause6(clause);
    };
    let (circuit, encoder, cnf) = encode(assertions, style, &refinements, deadline, add)?;
    if sat::is_satisfiable(solver.solve())? {
        let model = circuit.model(&sat::values(&mut solver, &circuit.gates, &encoder));
        return Ok(super::satisfies(&model, assertions).then_some(Evidence::Sat(model)));
    }
    let lrat = trace.borrow().lrat()?;
    Ok(Some(Evidence::Unsat(Proof { refinements, cnf, lrat })))
}
