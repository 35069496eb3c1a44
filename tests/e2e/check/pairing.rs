//! Which functions are compared, and the exit status of a run.

use super::{DOUBLE, NOT_MODELLED, SHIFT, TRIPLE, column, function, pair};
use crate::support::{Run, Sandbox, irlaw_on};

fn check(text: &str, flags: &[&str]) -> Run {
    irlaw_on(text, &[&["check", "-", "--json"], flags].concat())
}

fn two_modules(before: &str, after: &str, flags: &[&str]) -> Run {
    let words = [&["check", "a.ll", "b.ll"], flags].concat();
    Sandbox::new().write("a.ll", before).write("b.ll", after).irlaw(&words)
}

#[test]
fn suffixes_pair_up() {
    let text = ["", "1", "_x", "ery"].map(|suffix| pair(suffix, SHIFT)).concat();
    let run = check(&(text + &function("src2", DOUBLE)), &[]).exits(0);
    assert_eq!(column(&run, "function"), ["src", "src1", "src_x"]);
    assert_eq!(column(&run, "target_function"), ["tgt", "tgt1", "tgt_x"]);
    run.says("for want of a partner: 1 function of <stdin>: @src2");
}

#[test]
fn flags_choose_the_functions() {
    let text =
        function("old", DOUBLE) + &function("new", TRIPLE) + &pair("1", SHIFT) + &pair("2", TRIPLE);
    check(&text, &["--src-fn", "old", "--tgt-fn", "@new"]).exits(1);
    assert_eq!(column(&check(&text, &["--func", "src1"]).exits(0), "function"), ["src1"]);
    check(&text, &["--func", "src1", "--func", "src9"])
        .exits(2)
        .says("no pair has a function `src9`");
}

#[test]
fn a_file_without_a_pair_says_what_is_missing() {
    check(&function("f", DOUBLE), &[]).exits(2).says("define @src and @tgt");
    check(&function("src7", DOUBLE), &[]).exits(2).says("@tgt7 is not defined").says("<stdin>:1:1");
}

#[test]
fn a_signature_that_differs_spoils_only_its_pair() {
    let odd = function("src1", DOUBLE) + "define i8 @tgt1() {\n  ret i8 0\n}\n";
    let run = check(&(odd + &pair("2", SHIFT)), &[]).exits(2);
    assert_eq!(column(&run, "verdict"), ["error", "proved"]);
    run.says("`i8 (i8)` in the source, `i8 ()` in the target");
}

#[test]
fn two_beats_one_and_one_beats_three() {
    let sandbox = Sandbox::new();
    sandbox.write("0.ll", pair("", SHIFT)).write("1.ll", pair("", TRIPLE));
    sandbox.write("2.ll", "define").write("3.ll", pair("", NOT_MODELLED));
    for (files, status) in [("0", 0), ("03", 3), ("310", 1), ("123", 2), ("09", 2)] {
        let names = Vec::from_iter(files.chars().map(|digit| format!("{digit}.ll")));
        let words = ["check"].into_iter().chain(names.iter().map(String::as_str));
        sandbox.irlaw(&Vec::from_iter(words)).exits(status);
    }
    sandbox
        .irlaw(&["check", "."])
        .exits(2)
        .says("3 checks: 1 proved, 1 refuted, 1 unsupported; 1 error");
}

#[test]
fn two_modules_pair_by_name_and_count_unchanged_functions_apart() {
    let before = ["same", "right", "wrong", "gone"].map(|name| function(name, DOUBLE)).concat();
    let same = function("same", DOUBLE).replace("%r", "%renamed");
    let after =
        function("wrong", TRIPLE) + &function("right", SHIFT) + &same + &function("new", SHIFT);
    let run = two_modules(&before, &after, &["--json"]).exits(1);
    assert_eq!(column(&run, "verdict"), ["proved", "proved", "refuted"]);
    assert_eq!(column(&run, "changed"), ["false", "true", "true"]);
    run.says("a.ll: @gone").says("b.ll: @new");
    two_modules(&before, &after, &[]).says("1 unchanged, 2 changed: 1 proved, 1 refuted");
    two_modules(&before, &after, &["--always-verify"]).says("0 unchanged, 3 changed");
}

#[test]
fn two_modules_need_a_common_function_and_layout() {
    let (f, g) = (function("f", DOUBLE), function("g", SHIFT));
    two_modules(&f, &g, &[]).exits(2).says("no function is defined here and in a.ll");
    two_modules(&f, &g, &["--src-fn=f", "--tgt-fn=g"]).exits(0).says("proved: @f => @g");
    two_modules(&f, &format!("target datalayout = \"E\"\n{f}"), &[])
        .exits(2)
        .says("layout differs");
}

#[test]
fn a_second_module_with_no_layout_takes_that_of_the_first() {
    let size = "ptrtoint (ptr getelementptr (ptr, ptr null, i8 1) to i8)";
    let before = format!(
        "target datalayout = \"E-p:16:16\"\n{}",
        function("f", &format!("add i8 {size}, 0"))
    );
    let note = "note: b.ll names no data layout, so it takes that of a.ll";
    let run = two_modules(&before, &function("f", "add i8 2, 0"), &["--json"]).exits(0).says(note);
    assert_eq!(column(&run, "endian"), ["big"]);
    two_modules(&before, &function("f", "add i8 8, 0"), &[]).exits(1).says(note);
    // This is valid only with an index of 16 bits.
    let address = |layout: &str| {
        format!("{layout}define i16 @f(ptr %p) {{ %a = ptrtoaddr ptr %p to i16 ret i16 %a }}")
    };
    two_modules(&address("target datalayout = \"p:16:16\" "), &address(""), &[])
        .exits(0)
        .says(note);
}

#[test]
fn different_triples_get_a_warning() {
    let module = |triple: &str| format!("target triple = \"{triple}\"\n{}", function("f", DOUBLE));
    let run = two_modules(&module("x86_64"), &module("aarch64"), &[]).exits(0);
    run.says("warning: the target triples differ: `x86_64` in a.ll, and `aarch64` in b.ll");
    for after in [module("x86_64"), function("f", DOUBLE)] {
        assert_eq!(two_modules(&module("x86_64"), &after, &[]).exits(0).stderr, "");
    }
}

#[test]
fn names_like_src_and_tgt_do_not_hide_the_functions_of_two_modules() {
    let before = function("src_a", DOUBLE) + &function("f", DOUBLE);
    let after = function("tgt_a", SHIFT) + &function("f", TRIPLE);
    let run = two_modules(&before, &after, &["--json"]).exits(1);
    assert_eq!(column(&run, "function"), ["f"]);
}

#[test]
fn both_directions_are_required_on_request() {
    let text = function("src", "add nuw i8 %x, 1") + &function("tgt", "add i8 %x, 1");
    check(&text, &[]).exits(0);
    let sandbox = Sandbox::new();
    let run = sandbox.write("a.ll", text).irlaw(&["check", "a.ll", "--json", "--bidirectional"]);
    assert_eq!(column(&run, "reverse"), ["true"]);
    assert_eq!(column(&run, "reason"), ["target is more poisonous"]);
    super::assert_reproduces(&sandbox.path(""), &run.exits(1).json()[0]);
    check(&pair("", SHIFT), &["--bidirectional"]).exits(0);
}

#[test]
fn shards_cover_each_pair_once_in_any_folder() {
    let text = String::from_iter((0..30).map(|number| pair(&number.to_string(), SHIFT)));
    let sandbox = Sandbox::new();
    sandbox.write("a.ll", &text).write("deep/a.ll", &text);
    let share = |file, shard| {
        column(&sandbox.irlaw(&["check", file, "--json", "--shard", shard]).exits(0), "function")
    };
    let shares = ["1/3", "2/3", "3/3"].map(|shard| share("a.ll", shard));
    assert!(shares.iter().all(|share| !share.is_empty()));
    assert_eq!(shares.concat().len(), 30);
    assert_eq!(std::collections::BTreeSet::from_iter(shares.concat()).len(), 30);
    assert_eq!(share("deep/a.ll", "2/3"), shares[1]);
}

#[test]
fn fail_fast_stops_at_the_first_refutation() {
    let text = pair("1", SHIFT) + &pair("2", TRIPLE) + &pair("3", TRIPLE);
    assert_eq!(column(&check(&text, &["--fail-fast"]).exits(1), "function"), ["src1", "src2"]);
}

#[test]
fn numbers_past_their_limits_are_bad_usage() {
    let times = ["--timeout=0", "--timeout=nan", "--timeout=1e30", "--timeout=-1"];
    let others = ["--jobs=0", "--max-vscale=0", "--max-vscale=1025", "--src-unroll=65537"];
    for flag in [times, others].concat().into_iter().chain(["--shard=0/2", "--shard=3/2"]) {
        check(&pair("", SHIFT), &[flag]).exits(2).says(flag.split('=').next().unwrap());
    }
}

#[test]
fn a_query_that_no_solver_can_finish_ends_as_unknown() {
    let half =
        |name, body| format!("define i1 @{name}(i64 noundef %x, i64 noundef %y) {{\n{body}\n}}\n");
    // To refute this is to factor the product of two 64-bit primes.
    let factors = "%a = zext i64 %x to i128\n%b = zext i64 %y to i128\n%p = mul i128 %a, %b
        %r = icmp eq i128 %p, PRODUCT\nret i1 %r";
    let product = 18_446_744_073_709_551_557_u128 * 9_223_372_036_854_775_783;
    let factors = factors.replace("PRODUCT", &product.to_string());
    let text = half("src", factors.as_str()) + &half("tgt", "ret i1 false");
    assert_eq!(column(&check(&text, &["--timeout=0.2"]).exits(3), "verdict"), ["unknown"]);
}
