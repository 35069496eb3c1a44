//! The kernel refuses illegal proposals. Beside each stands a legal one that it takes.

use super::*;
use crate::refine::setup::Variant;
use crate::refine::world::Meaning;
use crate::refine::{Options, Pair, Program, Side, Verdict};
use irlaw_ir::{Module, Source};
use irlaw_smt::solver::{Backend, Query, Solver};
use irlaw_smt::{BitVec, Bits};
use irlaw_spec::memory::OBJECT_BITS;
use irlaw_spec::world::{Input, Part, World};
use std::time::{Duration, Instant};

pub(super) const CASE: Case = Case {
    vscale: 1,
    argument: None,
    variant: Variant {
        has_clean_memory: false,
        follows_source: false,
        tells_calls_apart: false,
        detail: irlaw_spec::environment::Detail::Coarse,
    },
};
const ARGUMENT: Input = Input::Argument { index: 0, lane: 0, part: Part::Bits };

/// Two functions with one signature, such as `i8 @f(i8 %x)`. A `;` parts the lines of a body.
pub(super) fn module(signature: &str, src: &str, tgt: &str) -> Module {
    let define = |name: &str, body: &str| {
        format!("define {} {{\n{}\n}}\n", signature.replace("@f", name), body.replace(';', "\n"))
    };
    let declarations = "declare i8 @next(i8)\ndeclare i32 @llvm.vscale.i32()\n";
    let text = define("@src", src) + &define("@tgt", tgt) + declarations;
    Module::parse(Source::new("test", text)).unwrap()
}

pub(super) fn pair(module: &Module) -> Pair<'_> {
    let program = |name| Program { module, function: module.function(name).unwrap() };
    Pair { src: program("src"), tgt: program("tgt") }
}

fn enter<R>(cases: &Cases, case: &Case, work: impl FnOnce(&Question) -> R) -> R {
    let solve = |query: Query, deadline| Backend::Sat.solve(query, deadline);
    let cache = Cache::default();
    let tools = Tools::new(&solve, &cache, Instant::now() + Duration::from_secs(3600));
    cases.enter(case, &tools, work).unwrap()
}

fn ask<R>(signature: &str, src: &str, tgt: &str, work: impl FnOnce(&Question) -> R) -> R {
    enter(&Cases::new(pair(&module(signature, src, tgt)), &Options::default()), &CASE, work)
}

fn problem<'q>(question: &'q Question<'q>) -> Problem<'q> {
    Problem::new(question, &Plan::default()).unwrap()
}

/// A proof in which each choice of the source is zero.
fn with_zeros(problem: Problem) -> Proof {
    let guess = problem.choices().iter().map(|choice| choice.like(0)).collect();
    let mut proof = Proof::new(problem, guess, Vec::new()).unwrap();
    proof.simplify();
    proof
}

fn solve(ledger: &Ledger, condition: Term) {
    ledger.solve(condition, ledger.hypotheses()).unwrap();
}

fn solve_all(proof: &Proof) -> Result<Holds, Refusal> {
    proof.obligations().iter().for_each(|it| solve(proof.ledger(), it.guessed));
    proof.finish()
}

fn placing(addresses: &[(u32, Term)]) -> Plan {
    let placement = Placement { addresses: addresses.iter().copied().collect(), spare_layouts: 0 };
    Plan { placement, guards_calls: false }
}

#[test]
fn an_alloca_does_not_lie_on_a_live_object() {
    let body = "%a = alloca i8; store i8 0, ptr %p; %c = icmp eq ptr %a, %p; ret i1 %c";
    ask("i1 @f(ptr noundef %p)", body, body, |question| {
        let (src, tgt) =
            (&question.encoding.src.memory.objects, &question.encoding.tgt.memory.objects);
        let at = |address| Problem::new(question, &placing(&[(src.locals[0].number, address)]));
        let pointer = question.world.input(ARGUMENT, &[], 64);
        let (object, _) = src.bounds(&Term::int(OBJECT_BITS, 1));
        for address in [pointer, object, Term::int(64, 4096)] {
            assert_eq!(at(address).err(), Some(Refusal::PlaceNotKnownFree));
        }
        assert!(solve_all(&with_zeros(at(tgt.locals[0].base).unwrap())).is_ok());
    });
}

#[test]
fn an_alloca_does_not_lie_on_another_or_in_too_small_a_place() {
    let src = "%a = alloca i8; %b = alloca i8; %c = icmp eq ptr %a, %b; ret i1 %c";
    ask("i1 @f()", src, "%a = alloca i8; ret i1 true", |question| {
        let twin = question.encoding.tgt.memory.objects.locals[0].base;
        let both =
            question.encoding.src.memory.objects.locals.iter().map(|local| (local.number, twin));
        let problem = Problem::new(question, &placing(&Vec::from_iter(both))).unwrap();
        assert_eq!(solve_all(&with_zeros(problem)).err(), Some(Refusal::OpenObligation));
    });
    for (size, fits) in [(1, false), (2, true)] {
        let body =
            |size| format!("%a = alloca i8, i8 {size}; %i = ptrtoint ptr %a to i64; ret i64 %i");
        ask("i64 @f()", &body(2), &body(size), |question| {
            let (src, tgt) =
                (&question.encoding.src.memory.objects, &question.encoding.tgt.memory.objects);
            let plan = placing(&[(src.locals[0].number, tgt.locals[0].base)]);
            assert_eq!(
                solve_all(&with_zeros(Problem::new(question, &plan).unwrap())).is_ok(),
                fits
            );
        });
    }
}

#[test]
fn there_are_only_so_many_spare_places() {
    ask("i8 @f()", "%a = alloca i8; ret i8 0", "ret i8 0", |question| {
        let mut plan = Plan::default();
        plan.placement.spare_layouts = most_spare_layouts(question);
        assert!(Problem::new(question, &plan).is_ok());
        plan.placement.spare_layouts += 1;
        assert_eq!(Problem::new(question, &plan).err(), Some(Refusal::TooManySpareLayouts));
    });
}

#[test]
fn a_split_over_vscale_misses_no_case() {
    let body = "%v = call i32 @llvm.vscale.i32(); ret i32 %v";
    let (module, options) = (module("i32 @f() vscale_range(1,4)", body, body), Options::default());
    let finish = |vscales: &[u32]| {
        let mut cases = Cases::new(pair(&module), &options);
        for vscale in vscales {
            let case = Case { vscale: *vscale, ..CASE };
            let holds = enter(&cases, &case, |it| solve_all(&with_zeros(problem(it))));
            cases.close(holds.unwrap()).unwrap();
        }
        cases.finish(false, Default::default())
    };
    assert_eq!(finish(&[1, 4]).err(), Some(Refusal::MissedCase));
    assert_eq!(finish(&[1, 1, 3, 4]).err(), Some(Refusal::MissedCase));
    assert!(matches!(finish(&[1, 2, 4]), Ok(Verdict::Proved(_))));
}

#[test]
fn a_split_over_an_argument_leaves_out_only_what_is_proved() {
    let (module, options) =
        (module("i8 @f(i8 noundef %x)", "ret i8 %x", "ret i8 0"), Options::default());
    let (mut cases, others) =
        (Cases::new(pair(&module), &options), Cases::new(pair(&module), &options));
    let zero = Case { argument: Some((ARGUMENT, BitVec::zero(8))), ..CASE };
    let at_zero =
        |cases: &Cases| enter(cases, &zero, |it| solve_all(&with_zeros(problem(it)))).unwrap();
    let (own, foreign) = (at_zero(&cases), at_zero(&others));
    enter(&cases, &CASE, |question| {
        let mut problem = problem(question);
        assert_eq!(problem.exclude(&foreign), Err(Refusal::ForeignProof));
        assert_eq!(problem.exclude(&own), Ok(()));
        assert_eq!(solve_all(&with_zeros(problem)).err(), Some(Refusal::OpenObligation));
    });
    assert_eq!(cases.close(own), Err(Refusal::ForeignProof));
}

#[test]
fn no_obligation_is_dropped() {
    let src = "%a = and i8 %x, %y; %o = or i8 %x, %y; %r = add i8 %a, %o; ret i8 %r";
    let module =
        module("i8 @f(i8 noundef %x, i8 noundef %y)", src, "%r = add i8 %x, %y; ret i8 %r");
    let options = Options { undef_input: false, ..Options::default() };
    let mut cases = Cases::new(pair(&module), &options);
    let holds = enter(&cases, &CASE, |question| {
        let proof = with_zeros(problem(question));
        assert_eq!(proof.finish().err(), Some(Refusal::OpenObligation));
        solve_all(&proof)
    });
    cases.close(holds.unwrap()).unwrap();
    assert!(
        matches!(cases.finish(false, Default::default()), Ok(Verdict::Proved(it)) if it.took(Step::Solver))
    );
}

#[test]
fn the_search_adds_no_hypothesis() {
    ask("i8 @f(i8 noundef %x)", "ret i8 %x", "ret i8 0", |question| {
        let mut proof = with_zeros(problem(question));
        let fails = any(proof.obligations().iter().map(|it| it.guessed));
        assert_eq!(proof.ledger().solve(fails, &[fails.not()]), Err(Refusal::NotAHypothesis));
        assert!(proof.ledger().shape(fails, |_| vec![fails.not()], 1).is_err());
        assert_eq!(proof.simplify_within(&[fails.not()], &[0]), Err(Refusal::NotAContext));
        proof.ledger().close_each(&[fails]);
        assert_eq!(solve_all(&proof).err(), Some(Refusal::OpenObligation));
    });
}

#[test]
fn a_lemma_is_proved_before_it_is_used() {
    ask("i8 @f(i8 noundef %x)", "ret i8 %x", "ret i8 0", |question| {
        let (mut problem, x) = (problem(question), question.world.input(ARGUMENT, &[], 8));
        let (possible, impossible) = (x.is_nonzero().bits(), x.mul(&x).is(2).bits());
        assert_eq!(problem.rule_out(impossible), Err(Refusal::UnprovedLemma));
        for condition in [possible, impossible] {
            solve(problem.bare_ledger(), problem.lemma(condition).unwrap());
        }
        assert_eq!(problem.rule_out(possible), Err(Refusal::UnprovedLemma));
        assert_eq!(problem.rule_out(impossible), Ok(()));
    });
    let call =
        |it| format!("%r = call i8 @next(i8 {it}) nounwind willreturn memory(none); ret i8 %r");
    ask("i8 @f()", &call(0), &call(1), |question| {
        let mut proof = with_zeros(problem(question));
        let lemma = proof.call_lemma(0, 0).unwrap();
        solve(proof.ledger(), lemma);
        assert_eq!(proof.identify_calls(0, 0), Err(Refusal::UnprovedLemma));
        assert_eq!(proof.identify(&[(lemma, Term::zero(1))]), Err(Refusal::UnprovedLemma));
        assert_eq!(proof.identify(&[(lemma, Term::zero(2))]), Err(Refusal::UnprovedLemma));
    });
}

#[test]
fn a_frozen_choice_does_not_follow_undef() {
    ask("i1 @f()", "%x = freeze i1 poison; ret i1 %x", "ret i1 undef", |question| {
        let (world, guess) =
            (question.world, |it| Proof::new(problem(question), it, Vec::new()).err());
        let (choice, draw) = (world.choices_of(Side::Src)[0], world.choices_of(Side::Tgt)[0]);
        let probe = world.fresh(Meaning::Probe { is_object: false }, 1);
        assert_eq!(guess(vec![draw]), Some(Refusal::FixedChoiceFollowsUndef));
        assert_eq!(guess(vec![probe]), Some(Refusal::FixedChoiceFollowsProbe));
        assert_eq!(guess(vec![choice.not()]), Some(Refusal::ValueHasSourceChoice));
        assert_eq!(guess(vec![Term::zero(2)]), Some(Refusal::MisfitValues));
        assert_eq!(guess(Vec::new()), Some(Refusal::MisfitValues));

        let mut proof = with_zeros(problem(question));
        let id = proof.open_claim(&[0], Uses::Both);
        assert_eq!(proof.instantiate(id, vec![draw]), Err(Refusal::FixedChoiceFollowsUndef));
        assert_eq!(proof.instantiate(id, vec![Term::ones(1)]), Ok(()));
        solve(proof.ledger(), proof.claim(id).condition);
        assert_eq!(proof.settle(id), Err(Refusal::OpenObligation));

        // Each use alone is matched by one of the two values.
        let id = proof.open_claim(&[0], Uses::First);
        proof.instantiate(id, vec![Term::ones(1)]).unwrap();
        solve(proof.ledger(), proof.claim(id).condition);
        assert!(proof.ledger().is_closed(proof.claim(id).condition));
        assert_eq!(proof.settle(id), Err(Refusal::OpenObligation));
        let close = |proof: &Proof, it| proof.ledger().solve(it, &[]).map(drop);
        assert_eq!(proof.settle_for_all_uses(id, &[(0, vec![0]), (1, vec![1])], close), Ok(false));
    });
}

#[test]
fn one_instance_serves_all_lanes_that_share_a_choice() {
    let src = "%x = freeze i1 poison; %a = insertelement <2 x i1> poison, i1 %x, i32 0; \
               %b = insertelement <2 x i1> %a, i1 %x, i32 1; ret <2 x i1> %b";
    for (second, holds) in [(false, false), (true, true)] {
        ask("<2 x i1> @f()", src, &format!("ret <2 x i1> <i1 true, i1 {second}>"), |question| {
            let mut proof = with_zeros(problem(question));
            let id = proof.open_claim(&[0], Uses::Both);
            proof.instantiate(id, vec![Term::ones(1); proof.claim(id).choices.len()]).unwrap();
            assert_eq!((proof.settle(id).is_ok(), proof.finish().is_ok()), (holds, holds));
        });
    }
}

#[test]
fn a_choice_does_not_foresee_what_a_callee_makes_of_it() {
    let src = "%x = freeze i8 poison; %r = call noundef i8 @next(i8 %x); %d = sub i8 %r, %x; \
               %q = udiv i8 1, %d; ret i8 1";
    ask("i8 @f()", src, "%r = call noundef i8 @next(i8 0); ret i8 2", |question| {
        let (problem, identity) =
            (problem(question), question.encoding.src.events.calls[0].conduct.identity);
        let result =
            question.world.input(Input::Result { lane: 0, part: Part::Bits }, &[identity], 8);
        assert_eq!(
            problem.admits_first(problem.choices()[0], result),
            Err(Refusal::ChoiceForeseesCallee)
        );
        assert_eq!(problem.admits_first(problem.choices()[0], Term::zero(8)), Ok(()));
    });
}

#[test]
fn a_loop_that_may_go_on_gives_a_bounded_proof() {
    let body = "br label %l; l:; br i1 %c, label %l, label %e; e:; ret void";
    let (module, options) = (module("void @f(i1 noundef %c)", body, body), Options::default());
    let mut cases = Cases::new(pair(&module), &options);
    cases.close(enter(&cases, &CASE, |it| solve_all(&with_zeros(problem(it)))).unwrap()).unwrap();
    assert!(matches!(cases.finish(false, Default::default()), Ok(Verdict::Bounded(_))));
}

#[test]
fn only_an_unchanged_pair_is_proved_as_such() {
    let proof = |tgt| {
        let before = module("i8 @f()", "ret i8 1", "ret i8 1");
        let after = module("i8 @f()", tgt, tgt);
        Proved::unchanged(Pair { src: pair(&before).src, tgt: pair(&after).src })
    };
    assert!(proof("ret i8 1").is_some_and(|it| it.took(Step::Unchanged)));
    assert!(proof("ret i8 2").is_none());
}

#[test]
fn each_position_of_the_padding_needs_its_proof() {
    let body = "ret void";
    let (module, options) =
        (module("void @f(ptr %p, <2 x i3> noundef %v)", body, body), Options::default());
    let mut cases = Cases::new(pair(&module), &options);
    let joined = |cases: &Cases, input, values: &[u64]| {
        let case = |value: &u64| Case { argument: Some((input, BitVec::int(3, *value))), ..CASE };
        let part = |value| enter(cases, &case(value), |it| solve_all(&with_zeros(problem(it))));
        Holds::for_any_position(values.iter().map(|it| part(it).unwrap()).collect())
    };
    for values in [&[0, 1][..], &[0, 1, 1], &[1, 2, 3], &[]] {
        assert_eq!(
            joined(&cases, Input::PaddingPosition(6), values).err(),
            Some(Refusal::MissedCase)
        );
    }
    assert_eq!(joined(&cases, ARGUMENT, &[0, 1, 2]).err(), Some(Refusal::ForeignProof));
    cases.close(joined(&cases, Input::PaddingPosition(6), &[0, 1, 2]).unwrap()).unwrap();
    assert!(cases.open().is_empty());
}

#[test]
fn a_raw_formula_needs_legal_values_and_the_answer_unsat() {
    ask("i8 @f()", "%x = freeze i8 poison; ret i8 %x", "ret i8 7", |question| {
        let with = |value: Term| RawFormula::new(problem(question), &[vec![value]]);
        assert_eq!(with(problem(question).choices()[0]).err(), Some(Refusal::ValueHasSourceChoice));
        for (value, holds) in [(6, false), (7, true)] {
            let mut formula = with(Term::int(8, value)).unwrap();
            assert_eq!(formula.finish().err(), Some(Refusal::OpenObligation));
            formula.solve();
            assert_eq!(formula.finish().is_ok(), holds);
        }
    });
}
