//! The report for people, and its JSON.

use super::{NOT_MODELLED, SHIFT, TRIPLE, assert_reproduces, column, function, pair};
use crate::support::{Sandbox, irlaw, irlaw_on};
use insta::assert_snapshot;

/// The report on `text`, once its commands have reproduced it.
fn refutation(text: &str, reason: &str) -> String {
    let sandbox = Sandbox::new();
    let run = sandbox.write("a.ll", text).irlaw(&["check", "a.ll", "--json"]).exits(1);
    assert_eq!(column(&run, "reason"), [reason]);
    assert_reproduces(&sandbox.path(""), &run.json()[0]);
    sandbox.irlaw(&["check", "a.ll"]).exits(1).stdout
}

fn example(name: &str) -> String {
    std::fs::read_to_string(crate::support::root().join(format!("examples/{name}.ll"))).unwrap()
}

#[test]
fn both_byte_orders() {
    assert_snapshot!(
        irlaw(&["check", "examples/first-lane.ll", "--endian", "both"]).exits(1).stdout
    );
}

#[test]
fn poison() {
    assert_snapshot!(refutation(&example("select-to-and"), "target is more poisonous"));
}

#[test]
fn memory() {
    assert_snapshot!(refutation(&example("store-one-bit"), "memory mismatch"));
}

#[test]
fn undefined_behaviour_and_an_input_that_does_not_matter() {
    let text = function("src", "and i8 0, 0") + &function("tgt", "udiv i8 0, %x");
    let text = text.replace("%x)", "%x, i32 %unused)");
    assert_snapshot!(refutation(&text, "target has undefined behaviour"));
}

#[test]
fn a_long_vector_and_a_long_trace_are_shortened() {
    let steps =
        (0..40).map(|step| format!("  %v{} = add <99 x i8> %v{step}, zeroinitializer\n", step + 1));
    let (head, steps) = ("(<99 x i8> noundef %v0) {\n", String::from_iter(steps));
    let text = format!(
        "define <99 x i8> @src{head}  ret <99 x i8> %v0\n}}\ndefine <99 x i8> @tgt{head}{steps}\
         %r = insertelement <99 x i8> %v40, i8 -7, i32 57\n  ret <99 x i8> %r\n}}\n"
    );
    assert_snapshot!(refutation(&text, "value mismatch"));
}

#[test]
fn choices_and_negative_arguments_are_reproduced() {
    let frozen = function("src", "and i8 0, 0") + &function("tgt", "freeze i8 poison");
    assert!(refutation(&frozen, "value mismatch").contains("--set"));
    let negative = function("src", "and i8 0, 0") + &function("tgt", "lshr i8 %x, 7");
    assert!(refutation(&negative, "value mismatch").contains("--arg -"));
}

/// Each file of `tests/cases/reports` says what its report must get right.
#[test]
fn counterexamples_add_up() {
    let expected = [
        ("array-global", "value mismatch", "ptr %p = @table+", ".size"),
        (
            "branch-on-poison",
            "target has undefined behaviour",
            "the poison that leads to it",
            "is here",
        ),
        ("call-dropped", "effects mismatch", "call @note(i8 2, ptr null)  (line 7)", "i8 3"),
        ("null-argument", "value mismatch", "ptr %p = null\n", "obj1"),
        ("null-from-an-object", "value mismatch", "returns ptr null:obj1", "obj1-"),
        ("poison-store-among-others", "memory mismatch", "12 |   %wraps", "14 |"),
        ("provenance-stored", "memory mismatch", ":obj1 ", "obj3"),
        ("select-to-branch", "target has undefined behaviour", "%c = undef", "choices= "),
        ("freeze-dropped", "target is more undefined", "when it is used again", "begins here"),
        ("undef-beside-the-fault", "value mismatch", "lane 1 of the result", "lane 0"),
        ("undef-used-twice", "value mismatch", "  (here %a is ", "undef,"),
    ];
    for (name, reason, shown, absent) in expected {
        let path = crate::support::root().join(format!("tests/cases/reports/{name}.ll"));
        let report = refutation(&std::fs::read_to_string(path).unwrap(), reason);
        assert!(report.contains(shown) && !report.contains(absent), "{name}: {report}");
    }
}

#[test]
fn json() {
    let run = irlaw(&["check", "examples/select-to-and.ll", "--json"]).exits(1);
    assert_snapshot!(format!("{:#}", run.json()[0]));
}

#[test]
fn unsupported_shows_the_line() {
    assert_snapshot!(irlaw_on(&pair("", NOT_MODELLED), &["check", "-"]).exits(3).stdout);
}

#[test]
fn the_other_byte_order_gets_a_warning_unless_one_is_named() {
    let check = |flag| irlaw(&["check", "examples/first-lane.ll", "--timeout=600", flag]).exits(0);
    check("--quiet").says("warning: this holds on little-endian targets only");
    assert!(!check("--endian=little").stdout.contains("warning"));
    let big =
        format!("target datalayout = \"E\"\n{}", example("first-lane").replace("i32 0", "i32 3"));
    irlaw_on(&big, &["check", "-", "--timeout=600"]).exits(0).says("`--endian little` refutes it");
}

#[test]
fn another_padding_policy_gets_a_note() {
    let file = "tests/cases/vectors/padding-read-as-zero.ll";
    let check = |flag| irlaw(&["check", file, "--timeout=600", "--endian=little", flag]);
    check("--padding=poison").says("the verdict depends on padding");
    check("--padding=zero").says("`--padding poison`");
}

#[test]
fn a_vacuous_proof_says_so() {
    let text = function("src", "udiv i8 %x, 0") + &function("tgt", TRIPLE);
    irlaw_on(&text, &["check", "-"]).exits(0).says("the proof is vacuous");
    assert_eq!(column(&irlaw_on(&text, &["check", "-", "--json"]), "vacuous"), ["true"]);
}

#[test]
fn quiet_keeps_what_needs_attention_and_stats_stay_off_standard_output() {
    let run = irlaw_on(&(pair("1", SHIFT) + &pair("2", TRIPLE)), &["check", "-", "-q", "--stats"]);
    let expected =
        "refuted: @src2 => @tgt2 in <stdin>: value mismatch\n2 checks: 1 proved, 1 refuted\n";
    assert_eq!(run.stdout, expected);
    run.says("reading").says("obligations");
}

#[test]
fn a_rewrite_through_memory_that_needs_one_byte_order_gets_a_warning() {
    let function = |name: &str, ty: &str, result: &str| {
        format!(
            "define {ty} @{name}(i32 %x, ptr %p) {{\nstore i32 %x, ptr %p\n%r = {result}\nret {ty} %r\n}}\n"
        )
    };
    for ty in ["i8", "i16"] {
        let bodies = [format!("load {ty}, ptr %p"), format!("trunc i32 %x to {ty}")];
        let text = function("src", ty, &bodies[0]) + &function("tgt", ty, &bodies[1]);
        let run = irlaw_on(&text, &["check", "-", "--timeout=600"]);
        run.exits(0).says("this holds on little-endian targets only");
    }
}

#[test]
fn zero_padding_is_reported_where_it_lies() {
    let words = ["check", "examples/first-lane.ll", "--json", "--padding=zero", "--padding-at=low"];
    assert_eq!(irlaw(&words).exits(0).json()[0]["padding_at"], "high");
}

#[test]
fn a_refutation_is_printed_for_a_function_that_was_rewritten_before_the_check() {
    for (file, function) in [
        ("control", "src_loop_with_two_entries_wrongly_refuted"),
        ("library", "src_inlined_wrongly_refuted"),
    ] {
        let path = format!("tests/cases/semantics/{file}.ll");
        crate::support::irlaw(&["check", &path, "--func", function]).exits(1).says("to reproduce");
    }
}

#[test]
fn an_atomic_access_is_not_called_a_call() {
    let words =
        ["check", "tests/cases/semantics/threads.ll", "--func", "src_ordering_is_weakened_refuted"];
    crate::support::irlaw(&words).exits(1).says("makes no access like the target's");
}
