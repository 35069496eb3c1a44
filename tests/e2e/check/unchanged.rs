//! What counts as a change of a function. Each case is one module, in which `{{a|b}}` stands for `a`
//! before and for `b` after.

use super::column;
use crate::support::{Run, Sandbox};

fn check(case: &str, flags: &[&str]) -> Run {
    let side = |index: usize| {
        let mut parts = case.split("{{");
        let head = parts.next().unwrap().to_owned();
        parts.fold(head, |text, part| {
            let (choice, rest) = part.split_once("}}").unwrap();
            text + choice.split('|').nth(index).unwrap() + rest
        })
    };
    let sandbox = Sandbox::new();
    sandbox.write("a.ll", side(0)).write("b.ll", side(1));
    sandbox.irlaw(&[&["check", "a.ll", "b.ll", "--json", "--func=f"], flags].concat())
}

/// `@f` with this code, and the rest of the module.
fn module(code: &str, rest: &str) -> String {
    let unwinds = "ret void\nok:\nret void\npad:\nlandingpad {ptr, i32} cleanup\nret void";
    let (code, unwinds) = match code.starts_with("invoke") {
        true => (format!("{code} to label %ok unwind label %pad"), &unwinds["ret void".len()..]),
        false => (code.to_owned(), unwinds),
    };
    format!(
        "define void @f(ptr %p, i8 %x, i8 %y) personality ptr @p {{\n{code}\n{unwinds}\n}}\ndeclare void @p()\n{rest}"
    )
}

fn assert_changed(expected: bool, cases: &[(&str, &str)]) {
    for (code, rest) in cases {
        let run = check(&module(code, rest), &[]);
        assert_eq!(column(&run, "changed"), [expected.to_string()], "{code} {rest} {}", run.stderr);
    }
}

#[test]
fn each_part_of_an_instruction_counts() {
    assert_changed(
        true,
        &[
            (
                "{{%a = add i8 %x, 1 %b|%b = add i8 %x, 1 %a}} = add i8 %x, 2 atomicrmw xchg ptr %p, i8 %a seq_cst",
                "",
            ),
            ("atomicrmw {{add|sub}} ptr %p, i8 %x seq_cst", ""),
            ("atomicrmw {{volatile|}} add ptr %p, i8 %x seq_cst", ""),
            ("atomicrmw add ptr %p, i8 %x seq_cst, align {{1|2}}", ""),
            ("cmpxchg {{|weak}} ptr %p, i8 %x, i8 %y seq_cst seq_cst", ""),
            ("cmpxchg ptr %p, i8 %x, i8 %y seq_cst {{seq_cst|monotonic}}", ""),
            ("fence {{|syncscope(\"a\")}} seq_cst", ""),
            ("load atomic i8, ptr %p {{acquire|monotonic}}, align 1", ""),
            ("store atomic i8 0, ptr %p syncscope(\"{{a|b}}\") release, align 1", ""),
            ("alloca inalloca {{i8|i16}}", ""),
            ("va_arg ptr {{%p|null}}, i8", ""),
            ("invoke void @p(i8 {{%x|%y}})", ""),
            ("invoke void @p() #0", "attributes #0 = { {{cold|nounwind}} }"),
            ("call void asm \"{{nop|hlt}}\", \"\"()", ""),
            ("call void asm {{sideeffect|}} \"nop\", \"\"()", ""),
            ("store ptr getelementptr inrange(0, {{8|16}}) (i8, ptr @p, i64 1), ptr %p", ""),
            ("store ptr ptrauth (ptr @p, i32 {{0|1}}), ptr %p", ""),
            (
                "store ptr blockaddress(@f, %a), ptr %p br label %{{a a|b b}}: br label %{{b b|a a}}:",
                "",
            ),
        ],
    );
}

#[test]
fn all_that_a_function_refers_to_counts() {
    let (uses, scopes) =
        ("store ptr @g, ptr %p", "load i8, ptr %p, !noalias !{!0}, !alias.scope !{!1}");
    assert_changed(
        true,
        &[
            ("invoke void @p(ptr @g)", "@g = constant i8 {{1|2}}"),
            ("store ptr no_cfi @g, ptr %p", "declare {{|extern_weak}} void @g()"),
            (uses, "declare {{|extern_weak}} void @g()"),
            (uses, "{{declare void @g()|define void @g() { ret void } }}"),
            (uses, "define void @g() prefix i8 {{1|2}} { ret void }"),
            (
                uses,
                "define void @g() personality ptr @h { ret void } declare void @h() {{|nounwind}}",
            ),
            (uses, "@g = alias i8, ptr @h @h = constant i8 {{1|2}}"),
            (uses, "@g = constant ptr @h @h = constant i8 {{1|2}}"),
            (uses, "@g = external global i8, !absolute_symbol !0 !0 = !{i64 0, i64 {{8|9}} }"),
            (uses, "@g = global i8 0, section \"{{a|b}}\""),
            (uses, "@g = global i8 0, align {{2|1}}"),
            ("call void %p(), !callees !{ptr @g}", "declare void @g() {{|noreturn}}"),
            ("call void @0()", "define internal void @0() { {{ret void|unreachable}} }"),
            ("call void @llvm.mine()", "declare void @llvm.mine() {{|noreturn}}"),
            ("call void @p() memory({{target_mem0|target_mem1}}: read)", ""),
            ("call void @p() [\"a\"(metadata !0)]", "!0 = !{i8 {{1|2}} }"),
            (scopes, "!0 = {{distinct|}} !{!\"a\", !2} !1 = !{!\"a\", !2} !2 = !{!\"domain\"}"),
            ("", "target triple = \"{{x86_64|aarch64}}\""),
        ],
    );
}

#[test]
fn names_numbers_and_debug_information_do_not_count() {
    assert_changed(
        false,
        &[
            ("%{{a|b}} = add i8 %x, 1 atomicrmw xchg ptr %p, i8 %{{a|b}} seq_cst", ""),
            ("invoke void @p(i8 %x) #{{0|1}}", "attributes #{{0|1}} = { cold }"),
            ("call void @p(ptr blockaddress(@f, %{{a|b}})) br label %{{a a|b b}}:", ""),
            ("load i8, ptr %p, !range !{{0|7}}", "!{{0|7}} = !{i8 0, i8 2}"),
            ("fence seq_cst, !dbg !0", "!0 = !DILocation(line: {{1|2}})"),
            ("call void @g()", "define void @g() { {{|add i8 1, 1}} ret void }"),
            ("call i8 @llvm.ctpop.i8(i8 %x)", "declare i8 @llvm.ctpop.i8(i8) {{|nounwind}}"),
            ("store i8 0, ptr @g", "@g = global i8 0, align {{1|2}}"),
        ],
    );
}

#[test]
fn a_raised_alignment_is_a_change_in_reverse() {
    let case = module("store i8 0, ptr @g", "@g = global i8 0, align {{1|2}}");
    assert_eq!(column(&check(&case, &["--bidirectional"]), "changed"), ["true"]);
}
