//! Laws in the user's own files.

use crate::support::{Run, Sandbox, irlaw};

/// The first line of `keys` is line 4.
fn ask(keys: &str, flags: &[&str]) -> Run {
    let text = format!("version = 1\nstatement = \"Mine.\"\nsource = \"A test\"\n{keys}\n");
    Sandbox::new().write("mine.toml", text).irlaw(&[&["prove", "mine.toml"], flags].concat())
}

fn prove(body: &str) -> Run {
    ask(&format!("for = \"N M\"\n{body}\n[expect]\nlittle = \"proved\""), &[])
}

#[test]
fn a_law_needs_no_expectation() {
    for (claim, status, count) in [
        ("(= (reverse (reverse x)) x)", 0, 2),
        ("(= (load N M (with high (store x))) x)", 1, 6),
        ("(accepted (hints (on unroll)))", 0, 7),
    ] {
        let run = ask(&format!("for = 'N = 1..3, M = 1..3'\nclaim = '{claim}'"), &["--json"]);
        let law = run.exits(status).json().remove(0);
        assert!(law["expected"].is_null() && law["as_expected"].is_null());
        assert_eq!(law["configurations"].as_array().unwrap().len(), count);
    }
    ask("migration = { name = 'clean-up', from = 'llvm24', lists = 'ordinary' }", &[]).exits(0);
}

#[test]
fn claims_have_each_comparison_and_or() {
    for (claim, status) in [
        ("(and (>= N 1) (> (+ M 1) M 0) (distinct N 0 (- 1)) (!= M 0))", 0),
        ("(> N 1)", 1),
        ("(distinct 1 2 N)", 1),
        ("(or (is-poison x) (= x (defined x)))", 0),
        ("(or (is-poison x) (distinct x (defined x)))", 1),
        ("(or (= N 1) (refines (lane 1 x) (lane 1 x)))", 0),
    ] {
        ask(&format!("for = 'N = 1..3, M = 1..3'\nclaim = '{claim}'"), &[]).exits(status);
    }
}

#[test]
fn a_rewrite_is_a_template_in_either_notation() {
    let rewrite = "rewrite = '''
define <${N} x i8> @src() {
  ret <${N} x i8> <${EACH i = 1..N: i8 ${(- N -1)}}>
}
define <${N} x i8> @tgt() {
  ret <${N} x i8> splat (i8 ${(N + 1) % 5})
}'''";
    for condition in ["(< N 4)", "N < 4", "(N < 4) || 0"] {
        ask(&format!("for = 'N'\nwhere = '{condition}'\n{rewrite}"), &[]).exits(0);
    }
    ask(&format!("for = 'N'\n{rewrite}"), &[]).exits(1).says("N=4");
    ask(&format!("for = 'N = 0..3'\n{rewrite}"), &[]).exits(2).says("mine.toml:6").says("N=0");
}

#[test]
fn a_law_that_fails_past_the_budget_gets_no_raw_proof() {
    let run = ask("for = 'N M'\nclaim = '(< M 65)'", &["--unsimplified", "--budget", "0"]);
    assert!(!run.exits(1).says("N=3 M=65").stdout.contains("proved"));
}

#[test]
fn a_false_law_fails_with_its_counterexample() {
    prove("claim = '(= (reverse (reverse x)) x)'").exits(0).says("N, M from 1 to 16");
    prove("claim = '(= (reverse x) x)'").exits(1).says("FAILED").says("x[");
}

#[test]
fn the_largest_sizes_are_covered() {
    prove("claim = '(< (* N M) 256)'").exits(1).says("N=16 M=16");
    prove("claim = '(< M 65)'").exits(1).says("N=3 M=65");
}

#[test]
fn a_bad_law_is_an_error_with_its_line() {
    for (body, line, cause) in [
        ("claim = '(= x'", 5, "not closed"),
        ("claim = '(= (frob x) x)'", 5, "no `frob`"),
        ("claim = '(= (bitcast 7 x) x)'", 5, "with N=1 M=1: `x` cannot be cut"),
        ("rewrite = '; FOR N = 1..64'", 5, "with the keys `for`"),
        ("claim = '(= (bitcast 1 x) x)'", 5, "different types"),
        ("claim = '(= (store x) (store x))'", 7, "each padding policy"),
        ("claim = '(= x x)'\nwhere = '(< N 0)'", 6, "no size meets"),
        ("claim = '(= x x)'\nwhere = '(< K 1)'", 6, "`K` has no value"),
        ("claim = '(= x x)'\nwhere = 'M / (N - 2)'", 6, "with N=2 M=1"),
        ("claim = '(= x x)'\nrewrite = ''", 6, "one of"),
        ("rewrite = 'define void @src() { ret void }'", 5, "no @tgt"),
    ] {
        prove(body).exits(2).says(cause).says(&format!("mine.toml:{line}:"));
    }
    for range in ["A B C D E", "N = 1..", "N = 1..99999999"] {
        ask(&format!("for = '{range}'\nclaim = 'true'\nwhere = 'true'"), &[])
            .exits(2)
            .says("mine.toml:4:");
    }
    irlaw(&["prove", "no-such-law"]).exits(2).says("--list");
}

#[test]
#[ignore = "needs z3"]
fn a_law_for_all_sizes_can_fail_and_cannot_be_vacuous() {
    prove("positions = '(< (* N M) 1000000)'").exits(1).says("refuted");
    prove("positions = '(= (foo N) 0)'").exits(2).says("foo").says("mine.toml:5:");
    prove("positions = 'true'\nwhere = '(foo N)'").exits(2).says("foo").says("mine.toml:6:");
    prove("positions = 'false'\nwhere = '(< N N)'").exits(2).says("no integers meet");
}
