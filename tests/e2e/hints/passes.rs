//! `hints audit --passes`, with the real opt.

use crate::support::{Run, Sandbox, root};
use irlaw_tests::hints::tools::run;
use std::process::Command;

/// `passes` may be followed by more flags.
fn audit(sandbox: &Sandbox, file: &str, passes: &str) -> Run {
    let words = ["hints", "audit", file, "--json", "--opt", "opt-22", "--passes"].into_iter();
    sandbox.irlaw(&Vec::from_iter(words.chain(passes.split(' ').map(|it| it.trim_matches('\'')))))
}

/// Each example begins with the line `; A loop hint is FAULT by PASS.`, and then its command.
#[test]
#[ignore = "needs opt-22"]
fn each_fault_of_llvm_is_found_blamed_and_reproduced() {
    let examples = Vec::from_iter(
        root().join("examples/hint-faults").read_dir().unwrap().map(|it| it.unwrap().path()),
    );
    assert!(examples.len() >= 6);
    for example in examples {
        let (sandbox, text) = (Sandbox::new(), std::fs::read_to_string(&example).unwrap());
        let claim = |text: &str| {
            let words = Vec::from_iter(text.split([' ', '.']).take(8).map(str::to_owned));
            let passes = text.split_once("--passes ").unwrap().1.lines().next().unwrap();
            (words[5].clone(), words[7].clone(), passes.to_owned())
        };
        let shows = |file: &str, (fault, pass, passes): (String, String, String)| {
            let loops = audit(&sandbox, file, &passes).exits(1).json();
            let found = loops.into_iter().find(|it| it["verdict"] == fault && it["pass"] == pass);
            found.unwrap_or_else(|| panic!("{} is not {fault} by {pass}", example.display()))
        };
        sandbox.write("a.ll", &text);
        let reproducer = shows("a.ll", claim(&text))["reproducer"].as_str().unwrap().to_owned();
        shows(&reproducer, claim(&sandbox.read(&reproducer)));
    }
}

#[test]
#[ignore = "needs clang-22 and opt-22"]
fn o2_keeps_clangs_pragmas_step_by_step_and_as_a_whole() {
    for debug in ["-g0", "-g"] {
        let sandbox = Sandbox::new();
        let flags =
            "--target=x86_64-linux-gnu -O2 -Xclang -disable-llvm-passes -S -emit-llvm -o before.ll";
        let source = root().join("tests/cases/hints/pragmas.c");
        run(Command::new("clang-22")
            .args(flags.split(' '))
            .arg(debug)
            .arg(source)
            .current_dir(sandbox.path("")))
        .unwrap();
        run(Command::new("opt-22")
            .args(["-O2", "-S", "before.ll", "-o", "after.ll"])
            .current_dir(sandbox.path("")))
        .unwrap();
        let whole = sandbox.irlaw(&["hints", "audit", "before.ll", "after.ll", "--json"]);
        for loops in [whole.exits(0).json(), audit(&sandbox, "before.ll", "O2").exits(0).json()] {
            assert!(loops.len() >= 16 && loops.iter().all(|it| it["verdict"] == "kept"));
            let hints = Vec::from_iter(loops.iter().flat_map(|it| it["hints"].as_array().unwrap()));
            assert!(hints.iter().any(|it| it["hint"] == "vectorize.enable, i1 true" && it["fate"] == "consumed"));
        }
    }
}

#[test]
#[ignore = "needs opt-22"]
fn an_inlined_loop_is_followed_and_a_flattened_one_consumes_its_request() {
    let callee = super::module(&["unroll.full"]).replace("define void", "define internal void");
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.ll",
        callee + "define void @g(ptr %a) {\n  call void @f(ptr %a, i64 4)\n  ret void\n}\n",
    );
    let inlined = audit(&sandbox, "a.ll", "inline").exits(0).json().remove(0);
    assert_eq!(
        [&inlined["after"][0]["function"], &inlined["after"][0]["missed"][0]],
        ["g", "unroll"]
    );
    let hint = audit(&sandbox, "a.ll", "O2").exits(0).json()[0]["hints"][0].clone();
    assert_eq!([&hint["fate"], &hint["pass"]], ["consumed", "loop-unroll-full"]);
    audit(&sandbox, "a.ll", "no-such-pass").exits(2).says("no-such-pass");
}

/// A nest that can be jammed, two loops that can be fused, and one that can be distributed.
const LOOPS: &str = "
void nest(int *restrict a, int *restrict b, unsigned long n) {
  #pragma unroll_and_jam(4)
  for (unsigned long i = 0; i <= n / 2; i++) {
    int sum = 0;
    for (long j = 0; j < 100; j++) sum += b[j];
    a[i] = sum;
  }
}
void row(int *restrict a, int *restrict b) {
  #pragma clang loop vectorize(disable)
  for (long i = 0; i < 100; i++) a[i] = i;
  for (long i = 0; i < 100; i++) b[i] = b[i] * b[i] + 3 * i;
}
void split(long n, int *a, int *b, int *c, int *d, int *e) {
  #pragma clang loop distribute(enable) vectorize(enable)
  for (long i = 0; i < n; i++) { a[i + 1] = a[i] * b[i]; c[i] = d[i] * e[i]; }
}";

#[test]
#[ignore = "needs clang-22 and opt-22"]
fn jamming_and_distribution_pay_their_debts_and_fusion_is_not_called_kept() {
    let sandbox = Sandbox::new();
    let flags =
        "--target=x86_64-linux-gnu -O2 -Xclang -disable-llvm-passes -S -emit-llvm a.c -o a.ll";
    run(Command::new("clang-22")
        .args(flags.split(' '))
        .current_dir(sandbox.write("a.c", LOOPS).path("")))
    .unwrap();
    let after = |pass: &str, status| {
        let passes = format!(
            "function(sroa,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(loop-rotate,licm,indvars),simplifycfg,{pass})"
        );
        let flags = ["--opt=opt-22", "--opt-arg=-allow-unroll-and-jam", "--passes", &passes];
        sandbox.irlaw(&[&["hints", "audit", "a.ll"], &flags[..]].concat()).exits(status)
    };
    after("loop(loop-unroll-and-jam)", 0)
        .says("as unroll_and_jam.outer")
        .says("as unroll_and_jam.remainder_outer");
    after("loop-simplify,loop-distribute", 0)
        .says("consumed   `distribute.followup_all`")
        .says("as distribute.fallback");
    after("loop-fusion", 1).says("`vectorize.width, i32 1` by loop-fusion").says("1 unmatched");
}
