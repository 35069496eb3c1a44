//! The files of `tests/cases` in which each `; EXPECT FLAGS: OUTCOME` line is one run, and the
//! examples. An outcome is a verdict, `not VERDICT` or `exit STATUS`. `X.before.ll` is checked
//! with `X.after.ll`.

use super::{assert_reproduces, column};
use crate::support::{Run, Sandbox, irlaw, root};

fn files(folder: &str) -> Vec<(String, String)> {
    let read = |name: String| {
        let path = format!("{folder}/{name}");
        (std::fs::read_to_string(root().join(&path)).unwrap(), path)
    };
    let entries = root().join(folder).read_dir().unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.ends_with(".ll")).map(read).collect()
}

/// Runs each expectation in a folder of `tests/cases`, with `solver` unless it names its own.
fn expectations_hold(folder: &str, solver: &str, least: usize) {
    let (mut runs, mut misses) = (0, Vec::new());
    // A refutation under `--passes` writes a file.
    let sandbox = Sandbox::new();
    let failures = format!("--failures={}", sandbox.path("").display());
    for (text, path) in files(&format!("tests/cases/{folder}")) {
        let after = path.strip_suffix(".before.ll").map(|stem| format!("{stem}.after.ll"));
        for line in text.lines().filter_map(|line| line.strip_prefix("; EXPECT ")) {
            let (flags, expected) = line.split_once(": ").unwrap();
            let mut words = vec!["check", &path];
            words.extend(after.as_deref());
            words.extend(["--json", "--timeout=120", "--solver", solver]);
            words.extend(
                flags.split_whitespace().chain(flags.contains("--passes").then_some(&*failures)),
            );
            let run = irlaw(&words);
            runs += 1;
            if !is_as_expected(&run, expected) {
                misses.push(format!("{path} {line}: {:?} {}", column(&run, "reason"), run.stderr));
            } else if expected == "refuted" {
                assert_reproduces(root(), &run.json()[0]);
            }
        }
    }
    assert!(runs >= least, "only {runs} expectations were found");
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

/// Each pair must have the verdict, or none of them that after `not`. An error is no verdict.
fn is_as_expected(run: &Run, expected: &str) -> bool {
    let verdicts = column(run, "verdict");
    let status = |verdict: &String| match verdict.as_str() {
        "proved" => 0,
        "refuted" => 1,
        _ => 3,
    };
    let has_its_status = verdicts.iter().any(|verdict| run.status == Some(status(verdict)));
    match expected.split_once(' ') {
        Some(("exit", status)) => run.status == Some(status.parse().unwrap()),
        Some(("not", verdict)) => has_its_status && verdicts.iter().all(|it| it != verdict),
        _ => has_its_status && verdicts.iter().all(|it| it == expected),
    }
}

#[test]
fn each_expectation_holds_on_the_embedded_solver() {
    expectations_hold("vectors", "sat", 90);
}

#[test]
#[cfg_attr(not(feature = "z3"), ignore = "needs z3")]
fn each_expectation_holds_on_z3() {
    expectations_hold("vectors", "z3", 90);
}

#[test]
fn each_expectation_on_loops_holds() {
    expectations_hold("loops", "auto", 30);
}

#[test]
fn each_expectation_on_constructs_holds() {
    expectations_hold("constructs", "auto", 20);
}

#[test]
fn each_expectation_on_intrinsics_holds() {
    expectations_hold("intrinsics", "auto", 8);
}

#[test]
fn the_hard_folds_need_no_outside_solver() {
    expectations_hold("hard", "sat", 12);
}

#[test]
fn input_is_accepted_or_refused_as_in_llvm() {
    expectations_hold("input", "sat", 11);
}

#[test]
#[ignore = "needs opt-22 and z3"]
fn wrong_proofs_and_false_alarms_stay_mended() {
    expectations_hold("soundness", "auto", 50);
}

#[test]
fn the_faults_of_llvm_are_refuted() {
    let run = irlaw(&["check", "examples/llvm", "--json", "--timeout=600"]);
    assert_eq!(column(&run, "verdict"), vec!["refuted"; files("examples/llvm").len()]);
}

#[test]
fn the_output_is_the_same_for_any_number_of_jobs() {
    for format in ["human", "json"] {
        let run = |jobs| {
            let flags = ["--endian=both", "--timeout=600", "--format", format, "--jobs", jobs];
            irlaw(&[&["check", "tests/cases/vectors"], &flags[..]].concat()).exits(1).stdout
        };
        let serial = run("1");
        assert!(serial.lines().count() > 50);
        assert_eq!(serial, run("4"));
    }
}

#[test]
fn the_examples_do_what_they_say() {
    let verdicts = |name: &str| {
        let path = format!("examples/{name}.ll");
        column(&irlaw(&["check", &path, "--json", "--endian=both"]), "verdict")
    };
    assert_eq!(verdicts("first-lane"), ["proved", "refuted"]);
    assert_eq!(verdicts("saturating-add"), ["proved", "proved"]);
    assert_eq!(verdicts("select-to-and"), ["refuted", "refuted"]);
    assert_eq!(verdicts("store-one-bit"), ["refuted", "refuted"]);
}

#[test]
fn stacks_leave_room_under_a_limit_on_memory() {
    let mut shell = std::process::Command::new("sh");
    let script = r#"ulimit -v 2097152 && exec "$0" check tests/cases/vectors --jobs=16 --json"#;
    shell.args(["-c", script, env!("CARGO_BIN_EXE_irlaw")]).current_dir(root());
    assert_eq!(Run::of(&mut shell, b"").exits(1).json().len(), files("tests/cases/vectors").len());
}

#[test]
fn the_guide_has_every_flag() {
    let guide = std::fs::read_to_string(root().join("docs/checking.md")).unwrap();
    for command in ["check", "run"] {
        let help = irlaw(&[command, "--help"]).exits(0).stdout;
        let words = help.split(|letter: char| !letter.is_ascii_alphabetic() && letter != '-');
        for flag in words.filter(|word| word.starts_with("--") && *word != "--help") {
            assert!(guide.contains(&format!("`{flag}")), "{command} {flag}");
        }
    }
}
