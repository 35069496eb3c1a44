//! `irlaw run`.

use crate::support::{Run, irlaw, irlaw_on};
use serde_json::json;

const DIVIDE: &str = "define i8 @f(i8 %x, i8 %y) {\n  %q = sdiv i8 %x, %y\n  ret i8 %q\n}\n";

fn run(text: &str, flags: &[&str]) -> Run {
    irlaw_on(text, &[&["run", "-"], flags].concat())
}

#[test]
fn values_may_be_negative_and_may_have_types() {
    assert_eq!(run(DIVIDE, &["--arg", "-9", "--arg", "i8 2"]).exits(0).stdout, "returns i8 -4\n");
    let trace = run(DIVIDE, &["--arg", "poison", "--arg=1", "--trace"]).exits(0).stdout;
    assert_eq!(trace, "i8 %x = poison\ni8 %y = 1\ni8 %q = poison\nreturns i8 poison\n");
}

#[test]
fn the_byte_order_decides_a_bitcast() {
    for (order, vector, lane) in
        [("little", "<1, 2, 3, 4>", "1"), ("big", "<i8 1, i8 2, i8 3, i8 4>", "4")]
    {
        let flags = ["--func", "tgt", "--arg", vector, "--endian", order, "--json"];
        let run = irlaw(&[&["run", "examples/first-lane.ll"], &flags[..]].concat()).exits(0);
        assert_eq!(run.json()[0]["value"], lane);
    }
}

#[test]
fn memory_is_set_and_writes_are_shown() {
    let text = "define void @f(ptr %p) {\n  %v = load i16, ptr %p, align 1\n  %w = add i16 %v, 257
        store i16 %w, ptr %p, align 1\n  ret void\n}";
    let flags = ["--arg", "obj1+0", "--set", "obj1.size=2", "--set", "obj1+0=21 43", "--json"];
    let writes = json!([{"location": "obj1+0", "bytes": ["22", "44"]}]);
    assert_eq!(run(text, &flags).exits(0).json()[0]["writes"], writes);
}

#[test]
fn each_end_has_its_status() {
    run(DIVIDE, &["--arg=1", "--arg=0"]).exits(1).says("undefined behaviour on line 2");
    run("define void @f() {\n  %v = va_arg ptr null, i8\n  ret void\n}", &[])
        .exits(3)
        .says("va_arg");
    let endless = "define void @f() {\n  br label %l\nl:\n  br label %l\n}";
    run(endless, &["--unroll=3"]).exits(3).says("past its bound");
}

#[test]
fn bad_input_is_an_error() {
    for flags in
        [&["--arg=1"][..], &["--arg=1", "--arg=<1>"], &["--arg=1", "--arg=1", "--set=what=1"]]
    {
        run(DIVIDE, flags).exits(2).says("<stdin>");
    }
    run(DIVIDE, &["--func=g"]).exits(2).says("`g` is not defined here; there is @f");
    irlaw(&["run", "examples/first-lane.ll"]).exits(2).says("`--func`: @src, @tgt");
}

#[test]
fn the_later_of_two_accesses_breaks_noalias() {
    for [first, second] in [["%p", "%q"], ["%q", "%p"]] {
        let stores =
            format!("store i8 0, ptr %r\nstore i8 1, ptr {first}\nstore i8 2, ptr {second}");
        let text =
            format!("define void @f(ptr noalias %p, ptr %q, ptr %r) {{\n{stores}\nret void\n}}");
        run(&text, &["--arg=obj1+0", "--arg=obj1+0", "--arg=obj1+8"])
            .says("on line 4: the promise of `noalias`");
    }
}

#[test]
fn a_branch_on_undef_is_undefined_with_no_choices_given() {
    let text = "define void @f(i1 %c) {\n  br i1 %c, label %end, label %end\nend:\n  ret void\n}\n";
    let run = |value| irlaw_on(text, &["run", "-", "--func", "f", "--arg", value]);
    assert!(run("undef").exits(1).stdout.contains("the branch condition is poison or undef"));
    run("1").exits(0);
}
