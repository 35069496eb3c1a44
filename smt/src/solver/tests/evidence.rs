//! Proofs are reproducible, and stand just as they were written.

use super::*;
use crate::solver::Stop;
use crate::solver::evidence::{Evidence, Proof, Refinements, Style, dimacs, is_trivial, prove};
use crate::{Mode, lrat, scope};

fn checked_proof(query: &[Term]) -> Option<Proof> {
    in_style(query, Style::Clever)
}

fn in_style(query: &[Term], style: Style) -> Option<Proof> {
    let Evidence::Unsat(proof) = prove(query, style, never()).unwrap() else { return None };
    let stored = proof.refinements.to_string().parse().unwrap();
    assert_eq!(dimacs(query, style, &stored, never()).unwrap(), proof.cnf);
    assert_eq!(lrat::check(&proof.cnf, &proof.lrat), Ok(()));
    Some(proof)
}

/// This takes thousands of conflicts, so CaDiCaL's inprocessing has its part in the proof.
fn division_law() -> Proof {
    scope(Mode::Fold, || {
        let [x, y] = variables(&[8, 8])[..] else { unreachable!() };
        let law = x.udiv(&y).mul(&y).ule(&x);
        checked_proof(&[law.not().bits()]).unwrap()
    })
}

#[test]
fn small_queries_get_a_proof_or_a_model() {
    let mut refined = 0;
    for (query, satisfiable) in small_queries(1000) {
        let proof = checked_proof(&query);
        assert_eq!(proof.is_none(), satisfiable, "{query:?}");
        assert_eq!(in_style(&query, Style::Plain).is_none(), satisfiable, "{query:?}");
        refined += proof.iter().filter(|proof| proof.refinements != Refinements::default()).count();
    }
    assert!(refined > 10);
}

#[test]
fn floats_get_a_proof() {
    let x = variables(&[16])[0];
    let half = |op, other| float(op, Format::Half, &[x, other]);
    let query = [differ(half(FloatOp::Add, x), half(FloatOp::Mul, Term::int(16, 0x4000)))];
    assert!(checked_proof(&query).unwrap().refinements.to_string().contains("exact"));
    assert!(in_style(&query, Style::Plain).is_some());
}

#[test]
fn a_proof_is_reproducible_and_cannot_be_changed() {
    let Proof { cnf, lrat: text, .. } = division_law();
    assert_eq!(division_law().lrat, text);
    let steps: Vec<&str> = text.lines().collect();
    assert!(steps.len() > 2000, "{}", steps.len());
    for cut in [0, steps.len() / 2, steps.len() - 1] {
        let cut = (cut..).find(|line| !steps[*line].contains('d')).unwrap();
        assert!(
            lrat::check(&cnf, &[&steps[..cut], &steps[cut + 1..]].concat().join("\n")).is_err()
        );
    }
    // The first step's last hint is an original clause, and all of it is false there.
    let hint: usize = steps[0].rsplit(' ').nth(1).unwrap().parse().unwrap();
    let mut clauses: Vec<String> = cnf.lines().map(String::from).collect();
    clauses[hint] = format!("-{}", clauses[hint]).replace("--", "");
    assert!(lrat::check(&clauses.join("\n"), &text).is_err());
}

#[test]
fn refinements_that_do_not_fit_are_refused() {
    let [x, y] = variables(&[8, 8])[..] else { unreachable!() };
    for line in ["congruent 0 1", "congruent 0 2", "exact 0", "exact 9"] {
        let refusal = Stop::Failed(format!("`{line}` does not fit this query"));
        assert_eq!(
            dimacs(&[differ(x, y)], Style::Clever, &line.parse().unwrap(), never()),
            Err(refusal)
        );
    }
    assert!("exact 1\nexact".parse::<Refinements>().unwrap_err().starts_with("line 2"));
}

#[test]
fn the_plain_style_leaves_all_reasoning_to_the_proof() {
    scope(Mode::Verbatim, || {
        let [x, y] = variables(&[4, 4])[..] else { unreachable!() };
        let laws = [
            (Term::concat(&[x, y]).extract(4, 4), y),
            (x.add(&y).sub(&y), x),
            (x.and(&x.not()), x.like(0)),
            (x.like(2).add(&x.like(3)), x.like(5)),
        ];
        for (a, b) in laws {
            let is_trivial = |style| is_trivial(&in_style(&[differ(a, b)], style).unwrap().cnf);
            assert_eq!([Style::Clever, Style::Plain].map(is_trivial), [true, false], "{a:?}");
        }
    });
}
