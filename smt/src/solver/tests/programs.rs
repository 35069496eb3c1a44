//! Solvers that are missing or misbehave, played by shell scripts.

use super::*;
use crate::solver::external::External;
use crate::solver::{Stop, choice};
use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// A folder that holds only these programs, each with its name and what it runs.
fn fakes(programs: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, body) in programs {
        let file = folder.path().join(name);
        // Another test's fork could inherit our handle on the file, and a file that is open for
        // writing cannot run. So a child writes it.
        let script = format!("#!/bin/sh\n{body}\n");
        crate::process::run("tee", &[&file], script.as_bytes(), never()).unwrap();
        std::fs::set_permissions(&file, std::fs::Permissions::from_mode(0o755)).unwrap();
    }
    folder
}

/// Answers `query` with a PATH that holds only a program `name`, which runs `body`.
fn with_fake(name: &str, body: &str, backend: Backend, query: Query<'_>, until: Instant) -> Answer {
    let folder = fakes(&[(name, body)]);
    choice::solve(backend, &|| External::on_path(backend, folder.path().as_os_str()), query, until)
}

fn race(programs: &[(&str, &str)], query: Query<'_>) -> Answer {
    let folder = fakes(programs);
    let find = || External::on_path(Backend::Auto, folder.path().as_os_str());
    choice::solve(Backend::Auto, &find, query, never())
}

/// Asks for a byte that is 5.
fn ask(body: &str, deadline: Instant) -> Answer {
    let query = [equal(variables(&[8])[0], Term::int(8, 5))];
    with_fake("bitwuzla", body, Backend::Bitwuzla, Query::new(&query), deadline)
}

#[test]
fn every_syntax_of_a_value_is_read() {
    for value in ["#x05", "#b00000101", "(_ bv5 8)"] {
        let answer = ask(&format!("printf 'sat\\r\\n(\\n  (s0 {value})\\n)\\n'"), never());
        assert!(matches!(answer, Answer::Sat(_)), "{answer:?}");
    }
    assert_eq!(ask("echo unsat; echo '[error] no model' >&2; exit 1", never()), Answer::Unsat);
}

#[test]
fn a_faulty_solver_gives_its_cause() {
    for (body, cause) in [
        ("", "gave no answer"),
        ("echo broken >&2; exit 7", "died (exit status: 7) broken"),
        ("echo unsat; exit 7", "died (exit status: 7)"),
        ("echo unsat; kill -s KILL $$", "died (signal: 9"),
        ("echo unsatisfied", "printed something unexpected: unsatisfied"),
        ("echo unsat or not", "printed something unexpected"),
        ("echo unsat; echo sat", "printed something unexpected"),
        ("printf '\\377\\033[2J'", "printed something unexpected: \u{fffd}?[2J"),
        ("echo '(error \"no\")'; echo unsat", "reported (error \"no\")"),
        ("echo '[error] no bfloat' >&2; exit 1", "reported [error] no bfloat"),
        ("echo unknown", "gave up"),
        ("echo unknown; echo '(:reason-unknown \"memout\")'", "gave up: memout"),
        ("echo sat", "no readable model"),
        ("echo sat; echo '((s0 #b101))'", "no readable model"),
        ("echo sat; yes '(f' | head -n 200000", "no readable model"),
        ("echo sat; echo '((s0 #x06))'", "does not satisfy the query"),
        ("exec yes", "printed too much"),
    ] {
        let answer = ask(body, never());
        let named = matches!(&answer, Answer::Unknown(Stop::Failed(text)) if text.contains(cause));
        assert!(named, "{body}: {answer:?}");
    }
}

#[test]
fn a_hanging_solver_times_out() {
    for body in ["sleep 3000", "exec >&- 2>&-; sleep 3000", "echo unsat; sleep 3000"] {
        let deadline = Instant::now() + Duration::from_millis(100);
        assert_eq!(ask(body, deadline), Answer::Unknown(Stop::Timeout));
    }
    assert_eq!(ask("sleep 3000 & echo unsat", never()), Answer::Unsat);
}

#[test]
fn auto_hands_over_what_it_cannot_decide() {
    let [x, y] = variables(&[128, 128])[..] else { unreachable!() };
    let quantified = Query { assertions: &[differ(x, y)], for_all: &[y] };
    let auto = |name, query| with_fake(name, "echo unsat", Backend::Auto, query, never());
    assert_eq!(auto("cvc5", quantified), Answer::Unsat);
    let Answer::Unknown(Stop::Missing(hint)) = auto("other", quantified) else { panic!() };
    assert!(hint.contains("z3-solver"));
    assert!(matches!(auto("z3", Query::new(quantified.assertions)), Answer::Sat(_)));
    let too_large = [equal(float(FloatOp::Rem, Format::Quad, &[x, y]), Term::int(128, 3))];
    assert_eq!(auto("z3", Query::new(&too_large)), Answer::Unsat);
    assert!(matches!(Backend::Sat.solve(quantified, never()), Answer::Unknown(Stop::Missing(_))));
}

const CRASH: &str = "kill -s SEGV $$";
const HANG: &str = "exec sleep 3000";
const UNSAT: &str = "echo unsat";

#[test]
fn the_first_answer_wins_a_race_whatever_the_others_do() {
    let (hard, bad_model) = (hard_query(), "echo sat; echo '((s0 (_ bv1 100)) (s1 (_ bv1 100)))'");
    let quantified = Query { assertions: &hard, for_all: &variables(&[100]) };
    for programs in [
        &[("z3", UNSAT)][..],
        &[("z3", HANG), ("bitwuzla", UNSAT)],
        &[("z3", bad_model), ("bitwuzla", UNSAT), ("cvc5", CRASH)],
        &[("z3", CRASH), ("bitwuzla", "echo unknown"), ("cvc5", UNSAT)],
    ] {
        assert_eq!(race(programs, Query::new(&hard)), Answer::Unsat, "{programs:?}");
        assert_eq!(race(programs, quantified), Answer::Unsat, "{programs:?}");
    }
    let lost = race(&[("z3", CRASH), ("cvc5", "echo unknown")], quantified);
    assert!(
        matches!(&lost, Answer::Unknown(Stop::Failed(it)) if it.contains("z3 died")),
        "{lost:?}"
    );
}

#[test]
fn the_embedded_solver_goes_on_beside_its_rivals() {
    // No two numbers of 14 bits have this prime as their product.
    let factors = variables(&[14, 14]).into_iter();
    let wide = Vec::from_iter(factors.map(|x| Term::raw(Op::Concat, &[x, Term::zero(14)])));
    let query = [equal(Term::raw(Op::Mul, &wide), Term::int(28, 67_108_859))];
    assert_eq!(race(&[("z3", CRASH), ("bitwuzla", HANG)], Query::new(&query)), Answer::Unsat);
}

#[test]
fn an_easy_query_looks_for_no_other_solver() {
    for (query, expected) in small_queries(40) {
        let find = || panic!("a solver was looked for");
        let answer = choice::solve(Backend::Auto, &find, Query::new(&query), never());
        assert_eq!(matches!(answer, Answer::Sat(_)), expected);
    }
}

/// Runs itself as a second process, which starts a program with a child and is then killed. That
/// child holds a pipe open, so reading to its end finishes only if the child has gone too.
#[test]
#[cfg(target_os = "linux")]
fn no_child_outlives_a_killed_parent() {
    const ROLE: &str = "IRLAW_TEST_PARENT";
    if std::env::var_os(ROLE).is_some() {
        let body = "exec >/proc/$PPID/fd/2; sleep 3000 & echo started; wait";
        crate::process::run("sh", &["-c", body], &[], never()).unwrap();
        return;
    }
    let mut parent = Command::new(std::env::current_exe().unwrap());
    parent.arg("no_child_outlives_a_killed_parent").env(ROLE, "1");
    let mut parent = parent.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut pipe, mut line) = (BufReader::new(parent.stderr.take().unwrap()), String::new());
    pipe.read_line(&mut line).unwrap();
    parent.kill().unwrap();
    parent.wait().unwrap();
    let reader = std::thread::spawn(move || pipe.read_to_string(&mut line).map(|_| line).unwrap());
    assert_eq!(reader.join().unwrap(), "started\n");
}
