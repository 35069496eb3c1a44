//! The text of SMT-LIB scripts, and scripts that are written by hand.

use super::*;
use crate::solver::{Outcome, Stop, run_script, smtlib};

fn exported() -> String {
    let [x, y] = variables(&[8, 8])[..] else { unreachable!() };
    let sum = Term::raw(Op::Add, &[x, Term::int(8, 1)]);
    let assertions = [differ(sum, x), equal(Term::raw(Op::Or, &[sum, y]), sum)];
    let describe = |symbol: Symbol| ["a|b)\n(assert false)", "é\r(exit)"][symbol.0 as usize].into();
    smtlib(Query { assertions: &assertions, for_all: &[y] }, "title\n(assert false)", &describe)
}

#[test]
fn names_stay_text() {
    let expected = r"; title
; (assert false)
(set-info :smt-lib-version 2.6)
(set-logic BV)
(declare-fun s0 () (_ BitVec 8)) ; a|b)\n(assert false)
; for all s1: \u{e9}\r(exit)
(define-fun t2 () (_ BitVec 8) (bvadd s0 #x01))
(define-fun t3 () Bool (= t2 s0))
(define-fun t4 () Bool (not t3))
(assert t4)
(assert (forall ((s1 (_ BitVec 8)))
  (let ((t6 (bvor t2 s1)))
  (let ((t7 (= t6 t2)))
  t7))))
(check-sat)
(exit)
";
    assert_eq!(exported(), expected);
}

fn runs_scripts(backend: Backend) {
    let run = |body: &str| {
        let script = format!("(set-logic QF_LIA)(declare-const n Int){body}");
        run_script(backend, &script, never())
    };
    assert_eq!(run_script(backend, &exported(), never()), Outcome::Sat);
    assert_eq!(run("(assert (= (* 2 n) 6))(check-sat)"), Outcome::Sat);
    assert_eq!(run("(assert (= (* 2 n) 7))(check-sat)"), Outcome::Unsat);
    for faulty in ["(assert false)(assert m)(check-sat)", "(assert false)", "(assert"] {
        assert!(matches!(run(faulty), Outcome::Unknown(Stop::Failed(_))), "{faulty}");
    }
    let twice = run("(check-sat)(assert false)(check-sat)");
    assert!(matches!(twice, Outcome::Unknown(Stop::Failed(_))), "{twice:?}");
}

#[test]
#[cfg_attr(not(feature = "z3"), ignore = "needs z3")]
fn z3_runs_scripts() {
    runs_scripts(Backend::Z3);
}

#[test]
#[ignore = "needs cvc5"]
fn cvc5_runs_scripts() {
    runs_scripts(Backend::Cvc5);
}

#[test]
fn no_script_leaves_a_remainder_to_the_solver() {
    let operands = variables(&[16, 16]);
    let assertions = [equal(float(FloatOp::Rem, Format::Half, &operands), operands[0])];
    for for_all in [&[][..], &operands[1..]] {
        let query = Query { assertions: &assertions, for_all };
        let script = crate::solver::smtlib(query, "", &|_| String::new());
        assert!(script.contains("bvurem") && !script.contains("fp.rem"), "{script}");
    }
}
