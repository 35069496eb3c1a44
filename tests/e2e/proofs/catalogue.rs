//! The whole catalogue.

use super::contents;
use crate::support::{Run, Sandbox, irlaw, root};
use irlaw_smt::solver::{Backend, Outcome, run_script};
use rayon::prelude::*;
use std::time::{Duration, Instant};

#[test]
#[ignore = "needs z3 and cvc5"]
fn every_law_has_its_verdict_its_evidence_and_a_second_opinion() {
    let sandbox = Sandbox::new();
    let laws = sandbox.irlaw(&["prove", "--json", "--out", "out"]).exits(0).json();
    assert!(laws.len() >= 30 && laws.iter().all(|law| law["verdict"] == law["expected"]));
    assert!(laws.iter().filter(|law| law["scope"] == "all sizes").count() >= 5);

    let files = contents(&sandbox.path("out"));
    let mut recheck = sandbox.command(&["recheck", "out"]);
    Run::of(recheck.env("PATH", ""), b"").exits(0).says("rest on Z3");
    super::outside::check_proofs(&sandbox.path("out")).exits(0).says("CNF confirmed");

    let unsimplified = Vec::from_iter(files.iter().filter(|file| file.1.contains("; Can it fail")));
    for law in laws.iter().filter(|law| law["scope"] != "all sizes") {
        for it in law["configurations"].as_array().unwrap() {
            let [law, config] = [&law["law"], &it["configuration"]].map(|it| it.as_str().unwrap());
            let stem = format!("laws/{law}/{config}.");
            let (_, script) =
                unsimplified.iter().find(|file| file.0.starts_with(&stem)).expect(&stem);
            assert_eq!(script.starts_with("; expect: sat"), it["expected"] == "refuted", "{stem}");
        }
    }
    unsimplified.par_iter().for_each(|(path, script)| {
        let expected =
            if script.starts_with("; expect: sat") { Outcome::Sat } else { Outcome::Unsat };
        // cvc5 is far quicker if it blasts the whole formula first, except on migrations.
        let logic = "(set-logic QF_BV)";
        let eager = script.replace(logic, &format!("(set-option :bitblast eager)\n{logic}"));
        let tuned = if path.contains("migration-") { *script } else { &eager };
        for (backend, script) in [(Backend::Z3, *script), (Backend::Cvc5, tuned)] {
            let outcome = run_script(backend, script, Instant::now() + Duration::from_secs(600));
            assert_eq!(outcome, expected, "{backend:?} on {path}");
        }
    });
}

#[test]
#[ignore = "needs z3, jq and lrat-trim"]
fn every_finite_law_has_a_proof_of_its_raw_formula() {
    let sandbox = Sandbox::new();
    let laws =
        sandbox.irlaw(&["prove", "--json", "--out", "out", "--unsimplified"]).exits(0).json();
    for law in laws.iter().filter(|law| law["scope"] != "all sizes") {
        for it in law["configurations"].as_array().unwrap() {
            let ground = if it["verdict"] == "refuted" { "counterexample" } else { "raw-formula" };
            assert!(it["rests_on"] == ground && it["up_to"].as_i64().unwrap_or(8) >= 8, "{law}");
        }
    }
    let committed = std::fs::read_to_string(root().join("docs/results.md")).unwrap();
    let advice = "run `irlaw prove --unsimplified --page docs/results.md`";
    assert!(committed == sandbox.read("out/results.md"), "{advice}");
    let run = Run::of(sandbox.command(&["recheck", "out"]).env("PATH", ""), b"").exits(0);
    assert!(!run.stdout.contains("simplifier"));
    super::outside::check_proofs(&sandbox.path("out")).exits(0).says("CNF confirmed");
}

#[test]
fn the_results_page_states_each_law_as_its_file_does() {
    let page = std::fs::read_to_string(root().join("docs/results.md")).unwrap();
    let laws = irlaw(&["prove", "--list", "--json"]).exits(0).json();
    assert_eq!(page.matches("\n### ").count(), laws.len());
    for (law, key) in
        laws.iter().flat_map(|law| ["statement", "source", "scope"].map(|it| (law, it)))
    {
        assert!(page.contains(law[key].as_str().unwrap()), "the {key} of {} is stale", law["law"]);
    }
}

#[test]
fn two_runs_give_the_same_folder_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    for threads in ["1", "3"] {
        let laws = ["wrong-mask-bit", "wrong-signed-lane-index", "migration-by-bitcode-upgrade"];
        let mut command = sandbox.command(&["prove", "--out", threads]);
        Run::of(command.args(laws).env("RAYON_NUM_THREADS", threads), b"").exits(0);
    }
    assert!(contents(&sandbox.path("1")) == contents(&sandbox.path("3")));
    sandbox.irlaw(&["recheck", "1"]).exits(0);
}

#[test]
#[cfg(not(feature = "z3"))]
fn without_z3_a_law_for_all_sizes_is_unknown() {
    let mut command = crate::support::command(&["prove", "bitcast-is-store-load", "--json"]);
    let run = Run::of(command.env("PATH", ""), b"").exits(3).says("pip install z3-solver");
    assert_eq!(run.json()[0]["verdict"], "unknown");
}
