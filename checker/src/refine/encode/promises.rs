//! A run may rely on a promise that no rule can test. The source is free to, since that only makes
//! it less defined. The target may rely only on those that the source makes too.

use crate::refine::{Pair, Program};
use irlaw_ir::{
    Attribute, Attributes, Call, Function, Instruction, Operand, Operation, Span, Tail, Value,
};
use irlaw_smt::{Bits, Bool};
use irlaw_spec::call::{callee_name, declared, is_lanewise};
use irlaw_spec::environment::Environment;
use irlaw_spec::event::{Events, Pledge, Reliance};
use irlaw_spec::fault::Unsupported;
use irlaw_spec::promise::{AtCall, Captures, ParameterRules, Promise, Promises, Restriction};
use rustc_hash::FxHashSet;
use std::cell::OnceCell;

const FLAGS: &str = "a fast-math flag against an argument of a call";

/// Where the target relies on a promise of its own, it is not modelled. Nor is it where it hands out
/// a pointer under a promise of both, and the source does not.
pub fn refuse_added<B: Bits>(pair: Pair, env: &Environment, src: &Events<B>, tgt: &mut Events<B>) {
    let mut last: Option<(Promise, Option<&str>)> = None;
    let handed_out = [OnceCell::new(), OnceCell::new()];
    for Reliance { mut condition, promise, span } in std::mem::take(&mut tgt.reliances) {
        let known = last.take().filter(|last| last.0 == promise);
        let is_added = known.map_or_else(|| added(pair, &promise), |known| known.1);
        let is_handed_out = || match &promise {
            Promise::Parameter(_, Restriction::NoAlias) => false,
            Promise::Parameter(index, _) => {
                let is_free = is_address_free(pair, env, *index);
                handed_out[usize::from(is_free)]
                    .get_or_init(|| leaks(pair.tgt.function, is_free))
                    .contains(&span)
            }
            Promise::Call(_, AtCall::Argument(_, Attribute::Word(word))) => word == "noalias",
            _ => false,
        };
        let mut what = is_added;
        if what.is_none() && is_handed_out() {
            let old =
                src.reliances.iter().filter(|it| it.promise == promise).map(|it| &it.condition);
            let is_old = old.clone().any(|it| *it == condition);
            condition =
                if is_old { Bool::no() } else { condition.and(&Bool::any(old.cloned()).not()) };
            what = (!condition.is_surely(false))
                .then_some("a new use of a pointer that has a promise");
        }
        tgt.unmodelled
            .extend(what.map(|what| (condition, Unsupported { what: what.into(), span })));
        last = Some((promise, is_added));
    }
}

/// Nor is it where it makes a pledge that the source does not.
pub fn refuse_new_pledges<B: Bits>(src: &Events<B>, tgt: &mut Events<B>) {
    for Pledge { path, what, values, span } in std::mem::take(&mut tgt.pledges) {
        let like = src.pledges.iter().filter(|it| {
            it.what == what && it.values.iter().map(B::width).eq(values.iter().map(B::width))
        });
        let is_same = |it: &Pledge<B>| {
            it.path.and(&Bool::all(it.values.iter().zip(&values).map(|(a, b)| a.equals(b))))
        };
        let is_new = path.and(&Bool::any(like.map(is_same)).not());
        let what = Unsupported { what: format!("{what}, which the target adds"), span };
        tgt.unmodelled.extend((!is_new.is_surely(false)).then_some((is_new, what)));
    }
}

/// Whether a parameter's promise is only about provenance, and no number can get that back.
fn is_address_free(pair: Pair, env: &Environment, index: u32) -> bool {
    let captures = Captures::of(&pair.tgt.function.parameters[index as usize].attributes);
    captures.by_return.address && captures.otherwise.address && !env.wild_pointers
}

/// The instructions whose values may leave the function. One that is only compared does not, as in
/// the checks for overlap that a vectorizer adds. If the address [`is_address_free`], nor does one
/// that only says where to load or store, as a trip count `end - begin` does.
fn leaks(function: &Function, is_address_free: bool) -> FxHashSet<Span> {
    let instructions = function.instructions().iter();
    let is_sink = |it: &&Instruction| match &it.operation {
        Operation::Other { .. } => true,
        Operation::Load { access, .. } => access.volatile,
        Operation::Call(call) => !(is_address_free && is_lanewise(callee_name(call))),
        operation => matches!(operation, Operation::Store { .. } | Operation::Ret(_)),
    };
    let (mut open, mut found) =
        (Vec::from_iter(instructions.filter(is_sink)), FxHashSet::default());
    while let Some(instruction) = open.pop() {
        if matches!(instruction.operation, Operation::ICmp { .. })
            || !found.insert(instruction.span)
        {
            continue;
        }
        let mut follow = |operand: &Operand| {
            if let Value::Local(local) = operand.value {
                open.extend(function.definition(local));
            }
        };
        match &instruction.operation {
            Operation::Load { .. } if is_address_free => {}
            Operation::Store { value, .. } if is_address_free => follow(value),
            operation => operation.each_operand(follow),
        }
    }
    found
}

/// The promise in words, if the source does not make it.
fn added(pair: Pair, promise: &Promise) -> Option<&'static str> {
    let [old, new] = [pair.src, pair.tgt].map(|it| Promises::of_function(it.function).memory);
    let (is_added, what) = match promise {
        Promise::Parameter(index, restriction) => {
            return added_to_parameter(pair, *index, *restriction);
        }
        Promise::Call(callee, promise) => return added_to_call(pair, callee, promise),
        Promise::Memory => {
            (old != new, "a `memory(...)` that the target adds to a function with calls")
        }
        Promise::Volatile => {
            let [old, new] = [pair.src, pair.tgt].map(|it| Promises::of_function(it.function));
            let hides =
                |it: Promises| !(it.memory.inaccessible.read && it.memory.inaccessible.write);
            (
                hides(new) & !hides(old) || new.never_synchronizes & !old.never_synchronizes,
                "a promise that the target adds to a function with volatile accesses",
            )
        }
        Promise::ArgumentMemory(write) => (
            if *write { old.argument.write } else { old.argument.read },
            "a promise that the target adds about a pointer that a callee can find",
        ),
    };
    is_added.then_some(what)
}

fn added_to_parameter(pair: Pair, index: u32, restriction: Restriction) -> Option<&'static str> {
    let rules =
        |it: Program| ParameterRules::<()>::of(index, &it.function.parameters[index as usize]);
    let [old, new] = [pair.src, pair.tgt].map(rules);
    let is_added = match restriction {
        Restriction::NoAlias => !old.noalias,
        Restriction::Captures => new.captures.is_stricter_than(old.captures),
        Restriction::WriteFirst => {
            !new.may_read & old.may_read
                || new.initializes.iter().any(|it| !old.initializes.contains(it))
        }
        Restriction::NoWrites => old.may_write,
        Restriction::NoFree => !old.nofree,
        Restriction::Dead => new.dead_on_return & !old.dead_on_return || !old.dead_on_unwind,
    };
    is_added.then_some(match restriction {
        Restriction::NoAlias => "a `noalias` that the target adds to a function with calls",
        Restriction::Captures => {
            "a `captures` that the target adds to a pointer that is used or passed on"
        }
        _ => "a promise that the target adds about a pointer that a callee gets",
    })
}

/// The source makes a promise about a callee if it calls it, and each of those calls makes it.
fn added_to_call(pair: Pair, callee: &str, promise: &AtCall) -> Option<&'static str> {
    let instructions = pair.src.function.body.iter().flat_map(|body| &body.instructions);
    let calls =
        instructions.filter_map(|it| it.operation.call()).filter(|it| callee_name(it) == callee);
    let in_each = |test: &dyn Fn(&Call) -> bool| calls.clone().map(test).min() == Some(true);
    let (is_made, what) = match promise {
        AtCall::Argument(index, attribute) => {
            let has = |list: &Attributes| list.iter().any(|it| it == attribute);
            let makes = |call: &Call| {
                let parameter =
                    declared(pair.src.module, call).and_then(|it| it.parameters.get(*index));
                parameter.is_some_and(|it| has(&it.attributes))
                    || call.arguments.get(*index).is_some_and(|it| has(&it.1))
            };
            (in_each(&makes), "an attribute that the target adds to a pointer argument")
        }
        AtCall::Tail => (
            in_each(&|call| matches!(call.tail, Tail::Tail | Tail::MustTail)),
            "a `tail` call after a stack object has escaped",
        ),
        AtCall::Flags(flags) => (in_each(&|call| flags.0 & !call.flags.0 == 0), FLAGS),
        AtCall::Harmless => {
            let header = |it: Program| {
                let callee = it.module.function(callee)?;
                let parameters =
                    Vec::from_iter(callee.parameters.iter().map(|it| it.attributes.clone()));
                Some((Promises::of_callee(callee), parameters))
            };
            (
                header(pair.src) == header(pair.tgt),
                "a promise that the target adds to a `speculatable` callee",
            )
        }
    };
    (!is_made).then_some(what)
}

/// Where the source relies on a fast-math flag, more of its result may be poison than the rule says.
pub fn doubt_flags<B: Bits>(src: &mut Events<B>) {
    let on_flags =
        src.reliances.iter().filter(|it| matches!(it.promise, Promise::Call(_, AtCall::Flags(_))));
    src.approximate.extend(
        on_flags
            .map(|it| (it.condition.clone(), Unsupported { what: FLAGS.into(), span: it.span })),
    );
}
