//! The evaluator must find each kind of difference, and none in the right rewrite beside it.

use super::{Comparison, Difference, Inputs, compare};
use fastrand::Rng;
use irlaw_checker::refine::{Options, Pair, Program};
use irlaw_ir::{Module, Source};

const SURROUNDINGS: &str = "
@g = global i64 0
@c = constant [4 x i8] c\"abcd\"
declare void @any(ptr)
declare void @tick()
declare void @step() nounwind willreturn
declare void @inspect(ptr readonly)
declare void @emit(ptr captures(none)) nounwind willreturn memory(argmem: readwrite)
declare i8 @peek(ptr captures(none)) nounwind willreturn memory(argmem: read)
declare i8 @look() nounwind memory(read)
declare i8 @fold(i8) nounwind willreturn memory(none)
declare i8 @weigh(i8) speculatable nounwind
declare i8 @relay(i8 returned)
declare ptr @malloc(i64)
declare void @free(ptr)
declare i8 @llvm.ctpop.i8(i8 range(i8 0, 2))
define i8 @pick() memory(none) { %x = freeze i1 poison  %y = zext i1 %x to i8  ret i8 %y }
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
";

/// `text` defines `@f` without `define`. In `«a|b»`, the source has `a` and the target `b`.
fn sides(text: &str) -> [Module; 2] {
    [0, 1].map(|side| {
        let part = |(at, part): (usize, &'_ str)| match at % 2 {
            0 => part.to_owned(),
            _ => part.split('|').nth(side).unwrap().to_owned(),
        };
        let function = String::from_iter(text.split(['«', '»']).enumerate().map(part));
        let text = format!("{SURROUNDINGS}define {function}");
        Module::parse(Source::new("pair.ll", &text)).unwrap_or_else(|error| panic!("{error}"))
    })
}

fn pair(modules: &[Module; 2]) -> Pair<'_> {
    let [src, tgt] = modules
        .each_ref()
        .map(|module| Program { module, function: module.function("f").unwrap() });
    Pair { src, tgt }
}

fn comparisons(text: &str) -> Vec<Comparison> {
    let (modules, options) = (sides(text), &Options { undef_input: false, ..Options::default() });
    let Pair { src, tgt } = pair(&modules);
    let (inputs, rng) = (Inputs { program: src, options }, &mut Rng::with_seed(1));
    (0..400).filter_map(|_| compare(Pair { src, tgt }, &inputs.sample(rng)?)).collect()
}

#[track_caller]
fn differs(difference: Difference, text: &str) {
    assert!(comparisons(text).contains(&Comparison::Differs(difference)));
}

#[track_caller]
fn breaks(promise: &'static str, text: &str) {
    differs(Difference::Undefined(Some(promise)), text);
}

#[track_caller]
fn refines(text: &str) {
    let comparisons = comparisons(text);
    assert_eq!(comparisons.iter().find_map(|it| it.difference()), None);
    assert!(comparisons.contains(&Comparison::Refines));
}

#[test]
fn a_local_lies_apart_from_live_objects() {
    let text = "i8 @f(ptr noundef nonnull align 8 %p) {
        «%a = alloca i32  %c = icmp ne ptr %a, %p  call void @llvm.assume(i1 %c)  ret i8 1|ret i8 2» }";
    differs(Difference::Result, text);
    refines(&text.replace("i8 2", "i8 1"));
}

#[test]
fn a_local_may_lie_at_any_free_place() {
    let low_bits = "i3 @f() { %a = alloca i8, align 2  %i = ptrtoint ptr %a to i3  ret i3 ";
    refines(&format!("{low_bits} «%i|2» }}"));
    differs(Difference::Result, &format!("{low_bits} «%i|1» }}"));
    differs(Difference::Result, &format!("{low_bits} «0|%i» }}"));
    let neighbours = "i1 @f() { %a = alloca i8  %b = alloca i8
        %end = getelementptr i8, ptr %a, i64 1  «|%c = icmp eq ptr %end, %b»  ret i1 «false|%c» }";
    differs(Difference::Result, neighbours);
}

#[test]
fn a_pointer_is_captured_wherever_the_caller_can_find_it() {
    let text = "ptr @f(ptr «|captures(none)» %p) {
        %m = call ptr @malloc(i64 8)  store ptr %p, ptr %m  ret ptr %m }";
    differs(Difference::LostProvenance, text);
    refines(&text.replace("ret ptr %m", "ret ptr null"));
    let text = "void @f(ptr «|captures(none)» %p) { call void @any(ptr %p)  ret void }";
    differs(Difference::LostProvenance, text);
    refines(&text.replace("@any", "@emit"));
    refines("ptr @f(ptr «|captures(ret: address, provenance)» %p) { ret ptr %p }");
}

#[test]
fn noalias_binds_only_the_bytes_that_are_accessed_through_it() {
    let text = "i8 @f(ptr noalias dereferenceable(1) %p) {
        «%c = icmp eq ptr %p, @g  call void @llvm.assume(i1 %c)  %a = load i8, ptr @g|»
        call void @step()  «|%a = load i8, ptr %p»  ret i8 %a }";
    breaks("noalias", text);
    refines(&text.replace("load i8, ptr @g", "load i8, ptr %p"));
}

#[test]
fn a_store_may_be_introduced_only_where_it_is_writable() {
    let text = "void @f(i1 noundef %c, ptr %x) {
        «|%t = alloca ptr  call void @llvm.memcpy.p0.p0.i64(ptr %t, ptr @g, i64 8, i1 false)»
        br i1 %c, label %y, label %e
        y: store ptr %x, ptr «@g|%t»  br label %e
        e: «|call void @llvm.memcpy.p0.p0.i64(ptr @g, ptr %t, i64 8, i1 false)»  ret void }";
    differs(Difference::NewStore, text);
    let body = "dereferenceable(1) %p) { «|%v = load i8, ptr %p  store i8 %v, ptr %p»  ret void }";
    differs(Difference::NewStore, &format!("void @f(ptr {body}"));
    refines(&format!("void @f(ptr writable {body}"));
}

#[test]
fn each_call_makes_its_own_choices() {
    let text = "i8 @f() { %a = call i8 @pick()  «|%b = call i8 @pick()»
        %r = sub i8 %a, «%a|%b»  ret i8 %r }";
    differs(Difference::Result, text);
    refines(&text.replace("@pick()", "@fold(i8 1)"));
}

#[test]
fn a_scope_begins_anew_only_where_its_declaration_runs() {
    let text = "i8 @f(ptr %p, ptr %q, i1 noundef %c) {
        store i8 1, ptr %p«|, !alias.scope !2»  br i1 %c, label %t, label %e
        t: «|call void @llvm.experimental.noalias.scope.decl(metadata !2)»  br label %e
        e: %v = load i8, ptr %q«|, !noalias !2»  ret i8 %v }";
    breaks("an alias scope", text);
    refines(&text.replace("br i1 %c", "br i1 true"));
}

#[test]
fn a_function_keeps_its_own_promises() {
    let text = "void @f(i1 %c) «|norecurse» { br i1 %c, label %t, label %e
        t: call void @f(i1 false)  br label %e
        e: ret void }";
    breaks("norecurse", text);
    refines(&text.replace("@f(i1 false)", "@tick()"));
    for (attribute, promise) in [
        ("nounwind", "nounwind"),
        ("willreturn", "willreturn"),
        ("nofree", "nofree"),
        ("memory(argmem: readwrite)", "memory"),
    ] {
        let text = format!("void @f(ptr %p) «|{attribute}» {{ call void @any(ptr %p)  ret void }}");
        breaks(promise, &text);
        refines(&text.replace("call void @any", "call i8 @peek"));
    }
    breaks("readonly", "void @f(ptr %p) { call void @emit(ptr «|readonly» %p)  ret void }");
}

#[test]
fn the_declaration_of_an_intrinsic_says_nothing() {
    let text = "i8 @f(i8 %x) { «%r = call i8 @llvm.ctpop.i8(i8 %x)  ret i8 %r|ret i8 %x» }";
    differs(Difference::Result, text);
}

#[test]
fn a_callee_uses_what_it_was_given_and_no_more() {
    let text = "i8 @f() { %a = alloca i8  call void @any(ptr %a)  store i8 1, ptr %a
        call void @tick()  %v = load i8, ptr %a  ret i8 «%v|1» }";
    differs(Difference::Result, text);
    refines(&text.replace("@any", "@emit"));
    let text = "i8 @f() { %a = alloca i8  store i8 1, ptr %a  call void @inspect(ptr %a)
        %v = load i8, ptr %a  ret i8 «%v|1» }";
    refines(text);
    differs(Difference::Result, &text.replace("@inspect", "@emit"));
}

#[test]
fn calls_with_effects_are_compared_in_order() {
    differs(Difference::Calls, "void @f() { «call void @step()|»  ret void }");
    let text =
        "void @f() { «store i8 1, ptr @g|»  call void @step()  store i8 2, ptr @g  ret void }";
    differs(Difference::Calls, text);
    differs(Difference::Exit, "void @f() { «call i8 @look()|»  ret void }");
    refines("void @f() { «call i8 @fold(i8 1)|»  ret void }");
}

#[test]
fn only_a_speculatable_call_may_be_added() {
    let text = "void @f(i8 %x) { «|call i8 @fold(i8 %x)»  ret void }";
    differs(Difference::Undefined(None), text);
    refines(&text.replace("@fold", "@weigh"));
}

#[test]
fn an_uncaptured_object_may_be_swapped_for_another() {
    refines(
        "i8 @f() { «%a = alloca i32  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr @c, i64 4, i1 false)|»
        %r = call i8 @peek(ptr «%a|@c»)  ret i8 %r }",
    );
    refines(
        "void @f(ptr noalias writable align 8 dereferenceable(8) %p) { «%t = alloca i64, align 8|»
        store i64 513, ptr «%t|%p»  call void @emit(ptr «%t|%p»)
        «call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %t, i64 8, i1 false)|»  ret void }",
    );
    refines("i8 @f(i8 %x) { %r = call i8 @relay(i8 %x)  ret i8 «%r|%x» }");
}

#[test]
fn an_object_is_used_only_while_it_lives() {
    let undefined = Difference::Undefined(None);
    let (start, end) =
        ("call void @llvm.lifetime.start.p0(ptr %a)", "call void @llvm.lifetime.end.p0(ptr %a)");
    let body = |body: String| format!("void @f() {{ %a = alloca i8  {body}  ret void }}");
    differs(undefined, &body(format!("{start} «|{end}» store i8 1, ptr %a")));
    differs(undefined, &body(format!("«{start}|» store i8 1, ptr %a «|{start}»")));
    refines(&body(format!("«{start}|» store i8 1, ptr %a {end}")));
    differs(Difference::Freed, "void @f(ptr %p) { call void @free(ptr «null|%p»)  ret void }");
    let text = "void @f() { %m = call ptr @malloc(i64 1)  «|call void @free(ptr %m)»
        store i8 1, ptr %m  «call void @free(ptr %m)|»  ret void }";
    differs(undefined, text);
}

#[test]
fn undef_and_poison_are_told_apart_on_every_input() {
    let holds = |src: &str, tgt: &str| {
        let modules = sides(&format!("i2 @f(i2 %x) {{ %r = «{src}|{tgt}»  ret i2 %r }}"));
        let Pair { src, tgt } = pair(&modules);
        let inputs = Inputs { program: src, options: &Options::default() }.all().unwrap();
        inputs.iter().all(|it| compare(Pair { src, tgt }, it).unwrap().difference().is_none())
    };
    for (loose, tight) in [
        ("add i2 %x, %x", "shl i2 %x, 1"),
        ("add nsw i2 %x, 1", "add i2 %x, 1"),
        ("or i2 undef, 0", "freeze i2 poison"),
        ("udiv i2 0, %x", "and i2 0, 0"),
    ] {
        assert!(holds(loose, tight) && !holds(tight, loose), "{loose} => {tight}");
    }
}

#[test]
fn a_writeonly_pointer_may_read_what_was_written() {
    let read = "%v = load i8, ptr %p  ret i8 %v }";
    refines(&format!("i8 @f(ptr «|writeonly» %p) {{ store i8 1, ptr %p  {read}"));
    let unwritten = comparisons(&format!("i8 @f(ptr «|writeonly» %p) {{ {read}"));
    assert!(unwritten.iter().any(|it| matches!(it, Comparison::Differs(_))));
}
