//! The walk by itself, on pairs of any size. Beside each pair that it must refuse stands one that it proves.

use crate::refine::kernel::tests::{CASE, pair};
use crate::refine::kernel::{Cache, Cases, Tools};
use crate::refine::search::{self, Finding};
use crate::refine::{Blocks, Options, Pair, Program, Verdict, check};
use irlaw_ir::{Module, Source};
use irlaw_smt::solver::{Backend, Query, Solver};
use std::path::Path;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(3600);

fn is_proved(pair: Pair) -> bool {
    let (options, cache) = (Options::default(), Cache::default());
    let solve = |query: Query, deadline| Backend::Sat.solve(query, deadline);
    let tools = Tools::new(&solve, &cache, Instant::now() + PATIENCE);
    let prover = |lemma: &Cases| match lemma.enter(&CASE, &tools, search::prove) {
        Ok(Finding::Holds(holds, _)) => Some(holds),
        _ => None,
    };
    let mut cases = Cases::new(pair, &options);
    cases.in_lockstep(&prover, &|| false).is_ok()
        && matches!(cases.finish(false, Blocks::default()), Ok(Verdict::Proved(_)))
}

const AROUND: &str = "
@g = global i32 0
declare void @use(...)
declare i32 @next()
declare void @keep(ptr)
declare void @borrow(ptr captures(none))
declare i32 @personality(...)
!0 = distinct !{!0, !1}
!1 = !{!\"llvm.loop.mustprogress\"}
!2 = !{i32 0, i32 8}
!3 = !{}
!4 = distinct !{!4}
!5 = distinct !{!5, !4}
!6 = !{!5}
";

/// `<>` marks the one place where the bodies differ: the source has `old` there, and the target `new`.
/// A `;` parts lines.
fn holds(parameters: &str, body: &str, [old, new]: [&str; 2]) -> bool {
    let define = |name: &str, part: &str| {
        let body = body.replace("<>", part).replace(';', "\n");
        format!(
            "define i32 @{name}{parameters} personality ptr @personality {{\nentry:\n{body}\n}}\n"
        )
    };
    let text = define("src", old) + &define("tgt", new) + AROUND;
    is_proved(pair(&Module::parse(Source::new("test", text)).unwrap()))
}

#[track_caller]
fn only_the_first_holds(body: &str, old: &str, [right, wrong]: [&str; 2]) {
    let parameters = "(i32 %x, i32 %y, i1 %c, ptr %p, ptr %q)";
    assert!(holds(parameters, body, [old, right]), "no proof of `{right}`");
    assert!(!holds(parameters, body, [old, wrong]), "a proof of `{wrong}`");
}

#[test]
fn a_leaf_may_be_partly_undef() {
    let body = "%v = call i32 @next(); <>; ret i32 %r";
    only_the_first_holds(body, "%r = mul i32 %v, 2", ["%r = shl i32 %v, 1", "%r = add i32 %v, %v"]);
    let zero = "%z = sub i32 %v, %v; %r = add i32 %v, %z";
    only_the_first_holds(body, "%r = add i32 %v, 0", ["%r = or i32 %v, 0", zero]);
}

#[test]
fn each_lane_that_repeats_a_value_is_a_use() {
    let body = "%v = bitcast i32 %x to <2 x i16>; %w = bitcast i32 %y to <2 x i16>; <>; %n = bitcast <2 x i16> %r to i32; ret i32 %n";
    let splat = "%o = insertelement <2 x i1> poison, i1 %c, i32 0; %m = shufflevector <2 x i1> %o, <2 x i1> poison, <2 x i32> zeroinitializer";
    let (whole, by_lane) = (
        "%r = select i1 %c, <2 x i16> %v, <2 x i16> %w",
        format!("{splat}; %r = select <2 x i1> %m, <2 x i16> %v, <2 x i16> %w"),
    );
    only_the_first_holds(body, whole, [whole, &by_lane]);
    let body = "<>; call void (...) @use(<2 x ptr> %r); ret i32 0";
    let spread = "%r = getelementptr i8, ptr %p, <2 x i64> zeroinitializer";
    let once = "%w = ptrtoint ptr %p to i64; %z = zext i64 %w to i128; %d = mul i128 %z, 18446744073709551617; %r = bitcast i128 %d to <2 x i64>";
    let as_numbers =
        format!("{}; %r = ptrtoint <2 x ptr> %s to <2 x i64>", spread.replace("%r", "%s"));
    only_the_first_holds(&body.replace("<2 x ptr>", "<2 x i64>"), once, [once, &as_numbers]);
}

#[test]
fn a_fact_holds_only_on_its_way() {
    let body =
        "%t = icmp ult i32 %x, 9; br i1 %t, label %a, label %b; a:; <>; ret i32 %u; b:; ret i32 0";
    only_the_first_holds(
        body,
        "%u = add i32 %x, -9",
        ["%u = add nuw i32 %x, -9", "%u = sub nuw i32 %x, 9"],
    );
    let body = "%t = icmp ult i32 %x, 9; br i1 %t, label %a, label %b; a:; br label %b; b:; <>; ret i32 %u";
    only_the_first_holds(
        body,
        "%u = add i32 %x, 1",
        ["%u = add i32 1, %x", "%u = add nuw i32 %x, 1"],
    );
}

#[test]
fn a_load_is_repeated_only_while_nothing_may_have_changed_it() {
    let loads = |between: &str, last: &str| format!("%a = load i32, ptr %p; {between}; {last}");
    let (again, reused) = ("%b = load i32, ptr %p; ret i32 %b", "ret i32 %a");
    let beside = "%n = getelementptr i8, ptr %p, i64 4; store i32 1, ptr %n";
    only_the_first_holds("<>", &loads(beside, again), [&loads(beside, reused), &loads("", reused)]);
    let overlapping = "%n = getelementptr i8, ptr %p, i64 3; store i32 1, ptr %n";
    for between in
        [overlapping, "store i32 1, ptr %q", "store i32 1, ptr @g", "call void @keep(ptr null)"]
    {
        only_the_first_holds(
            "<>",
            &loads(between, again),
            [&loads(between, again), &loads(between, reused)],
        );
    }
    let ranged = |last: &str| format!("%a = load i32, ptr %p, !range !2; {last}");
    only_the_first_holds("<>", &ranged(again), [&ranged(again), &ranged(reused)]);
}

#[test]
fn the_target_loads_only_what_the_source_does() {
    let body = "%s = alloca i32, align 4; call void @keep(ptr %s); <>; ret i32 0";
    only_the_first_holds(body, "", ["%a = load i32, ptr %s", "%a = load i32, ptr %p"]);
    only_the_first_holds(body, "", ["%a = load i16, ptr %s", "%a = load i64, ptr %s, align 4"]);
    let old = "%a = load i32, ptr %p, align 4, !noundef !3";
    only_the_first_holds(
        body,
        old,
        ["%a = load i32, ptr %p, align 2", "%a = load i32, ptr %p, align 8"],
    );
    only_the_first_holds(body, old, [old, "%a = load i32, ptr %p, align 4, !range !2"]);
}

#[test]
fn a_choice_of_the_source_is_made_once() {
    let body = "<>; call void (...) @use(i32 %a, i32 %b); ret i32 0";
    let (once, twice) =
        ("%a = freeze i32 %x; %b = add i32 %a, 0", "%a = freeze i32 %x; %b = freeze i32 %x");
    only_the_first_holds(body, twice, [once, "%a = freeze i32 %y; %b = freeze i32 %x"]);
    only_the_first_holds(body, once, [once, twice]);
}

#[test]
fn a_slot_is_a_variable_through_a_loop() {
    let old = "%s = alloca i32; store i32 %x, ptr %s; br label %h; h:; %i = load i32, ptr %s; %n = add i32 %i, 1; store i32 %n, ptr %s";
    let body = "<>; %t = icmp ult i32 %n, %y; br i1 %t, label %h, label %e; e:; ret i32 %i";
    let new = |next: &str| {
        format!("br label %h; h:; %i = phi i32 [%x, %entry], [{next}, %h]; %n = add i32 %i, 1")
    };
    only_the_first_holds(body, old, [&new("%n"), &new("%i")]);
}

#[test]
fn a_value_that_parts_only_in_a_later_turn_is_no_match() {
    let body = "br label %h; h:; %a = phi i32 [0, %entry], [%b, %h]; %b = phi i32 [0, %entry], [%d, %h]; %d = phi i32 [0, %entry], [<>, %h]; \
                call void (...) @use(i32 %a); br i1 %c, label %h, label %e; e:; ret i32 0";
    only_the_first_holds(body, "%x", ["%x", "%y"]);
}

#[test]
fn neither_side_may_outlast_the_other() {
    let (spins, ends) = ("br label %h; h:; br i1 %c, label %h, label %e", "br label %e");
    let body = "<>; e:; ret i32 0";
    only_the_first_holds(body, spins, [spins, ends]);
    only_the_first_holds(body, spins, [spins, &format!("{spins}, !llvm.loop !0")]);
    let tested = "br i1 %c, label %e, label %e";
    only_the_first_holds(body, tested, [ends, spins]);
}

#[test]
fn the_target_branches_only_on_what_is_defined() {
    let body = "%f = freeze i1 %c; <>; e:; ret i32 0";
    let branch = |on: &str| format!("br i1 {on}, label %e, label %e");
    only_the_first_holds(body, "br label %e", [&branch("%f"), &branch("%c")]);
}

#[test]
fn a_pointer_keeps_its_provenance() {
    let body = "%t = icmp eq ptr %p, %q; br i1 %t, label %a, label %b; a:; <>; store i32 1, ptr %r; ret i32 0; b:; ret i32 1";
    let from = |base: &str| format!("%r = getelementptr i32, ptr {base}, i64 1");
    only_the_first_holds(body, "%r = getelementptr i8, ptr %p, i64 4", [&from("%p"), &from("%q")]);
}

#[test]
fn tail_needs_a_stack_that_the_callee_cannot_reach() {
    let calls = |first: &str, last: &str| {
        format!("%s = alloca i32; {first}(ptr %s); {last} void @keep(ptr %p); ret i32 0")
    };
    let (borrows, keeps) = ("call void @borrow", "call void @keep");
    only_the_first_holds(
        "<>",
        &calls(borrows, "call"),
        [&calls(borrows, "tail call"), &calls("tail call void @borrow", "call")],
    );
    only_the_first_holds(
        "<>",
        &calls(keeps, "call"),
        [&calls(keeps, "call"), &calls(keeps, "tail call")],
    );
}

#[test]
fn an_attribute_that_a_call_gains_is_a_lemma() {
    let body = "%s = alloca i32; call void (...) @use(<>); ret i32 0";
    only_the_first_holds(
        body,
        "ptr %s, ptr %p",
        ["ptr nonnull %s, ptr %p", "ptr %s, ptr nonnull %p"],
    );
}

#[test]
fn a_call_gains_nounwind_only_where_unwinding_is_undefined() {
    let body = "call void @keep(ptr null) <>; ret i32 0";
    assert!(holds("() nounwind", body, ["", "nounwind"]));
    assert!(!holds("()", body, ["", "nounwind"]));
    let body = "invoke void @keep(ptr null) <> to label %e unwind label %u; u:; %l = landingpad {ptr, i32} cleanup; ret i32 1; e:; ret i32 0";
    assert!(holds("() nounwind", body, ["nounwind", ""]));
    assert!(!holds("() nounwind", body, ["", "nounwind"]));
}

#[test]
fn an_invoke_becomes_a_call_only_if_its_pad_does_nothing() {
    let invoke = |work: &str| {
        format!(
            "invoke void @keep(ptr %p) to label %e unwind label %u; u:; %l = landingpad {{ptr, i32}} cleanup; {work}; resume {{ptr, i32}} %l"
        )
    };
    let (call, store) = ("call void @keep(ptr %p); br label %e", "store i32 0, ptr %q");
    only_the_first_holds("<>; e:; ret i32 0", &invoke(""), [call, &invoke(store)]);
    only_the_first_holds("<>; e:; ret i32 0", &invoke(store), [&invoke(store), call]);
}

#[test]
fn a_scope_is_declared_where_it_keeps_accesses_apart() {
    let declare = "call void @llvm.experimental.noalias.scope.decl(metadata !6)";
    let body =
        "<>; %a = load i32, ptr %p, !alias.scope !6; store i32 1, ptr %q, !noalias !6; ret i32 %a";
    only_the_first_holds(body, declare, [declare, ""]);
    only_the_first_holds(&body.replace(", !noalias !6", ""), declare, ["", "store i32 0, ptr %q"]);
}

#[test]
fn the_target_exposes_what_the_source_does() {
    let body = "%s = alloca i32; <>; call void (...) @use(i64 %n); ret i32 0";
    let old = "%n = ptrtoint ptr %s to i64";
    only_the_first_holds(body, old, [old, "%n = ptrtoaddr ptr %s to i64"]);
    let body = "%s = alloca i32; %h = alloca ptr; call void @borrow(ptr %h); store ptr %s, ptr %h; <>; call void (...) @use(i64 %n); ret i32 0";
    let old = "%v = load i64, ptr %h; %n = and i64 %v, 0";
    only_the_first_holds(
        body,
        old,
        ["%v = load i64, ptr %h; %n = mul i64 %v, 0", "%n = add i64 0, 0"],
    );
}

#[test]
fn align_on_a_predicated_access_is_no_fact_about_the_pointer() {
    let body = "%v = call <2 x i32> @llvm.vp.load.v2i32.p0(ptr <> %p, <2 x i1> splat (i1 true), i32 2); ret i32 0";
    only_the_first_holds(body, "align 1", ["align 1", ""]);
}

#[test]
fn poison_does_not_become_a_marker_or_a_capture() {
    let body = "%s = alloca i32; call void @keep(ptr %s); <>; store i32 0, ptr %s; ret i32 0";
    let end = |of: &str| format!("call void @llvm.lifetime.end.p0(ptr {of})");
    only_the_first_holds(body, &end("%s"), [&end("%s"), &end("poison")]);
    assert!(!holds("(i1 %c)", body, [&end("poison"), &end("%s")]));
    let body = "call void @keep(ptr <>); ret i32 0";
    assert!(holds("(ptr %p)", body, ["poison", "%p"]));
    assert!(!holds("(ptr captures(none) %p)", body, ["poison", "%p"]));
}

#[test]
fn a_start_that_is_never_reached_still_makes_a_local_dead() {
    let body = "%s = alloca i32; call void @keep(ptr %s); ret i32 0; never:; <>; ret i32 0";
    only_the_first_holds(body, "", ["", "call void @llvm.lifetime.start.p0(ptr %s)"]);
}

/// Those cases were written to catch wrong proofs, and most are too small for the walk to get them.
#[test]
fn it_proves_no_case_of_the_project_that_is_refuted() {
    let (cases, mut proved) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/cases"), 0);
    let folders =
        ["semantics", "soundness", "constructs", "loops", "vectors"].map(|it| cases.join(it));
    for path in folders.iter().flat_map(|it| it.read_dir().unwrap()).map(|it| it.unwrap().path()) {
        let source = Source::new("case", std::fs::read_to_string(&path).unwrap_or_default());
        let Ok(module) = Module::parse(source) else { continue };
        for src in module.functions.iter().filter(|it| it.body.is_some()) {
            let name = src.name.strip_prefix("src").map(|rest| format!("tgt{rest}"));
            let Some(tgt) = name.and_then(|it| module.function(&it)) else { continue };
            let [src, tgt] = [src, tgt].map(|function| Program { module: &module, function });
            if is_proved(Pair { src, tgt }) {
                let options = Options { timeout: PATIENCE, ..Options::default() };
                let verdict =
                    check(Pair { src, tgt }, &options, &mut Backend::Sat, &Cache::default())
                        .verdict;
                let is_wrong = matches!(verdict, Verdict::Refuted(_));
                assert!(!is_wrong, "{}: @{}", path.display(), src.function.name);
                proved += 1;
            }
        }
    }
    assert!(proved > 50, "only {proved} were proved");
}
