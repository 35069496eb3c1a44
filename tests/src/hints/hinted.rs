//! Puts hints on every loop of a module that opt has printed, and takes them off again.

use fastrand::Rng;
use irlaw_ir::{Cfg, Edit, Function, Module, Source, Span};
use std::collections::HashSet;

/// A hint that no pass knows, with the number of its loop. Passes hand it down like any other.
pub const TAG: &str = "survey.loop";

/// `@` stands for `llvm.loop.`.
const HINTS: [&str; 10] = [
    r#"!{!"@unroll.disable"}"#,
    r#"!{!"@unroll.count", i32 2}"#,
    r#"!{!"@unroll.enable"}, !{!"@mustprogress"}"#,
    r#"!{!"@vectorize.enable", i1 true}, !{!"@vectorize.width", i32 4}"#,
    r#"!{!"@vectorize.enable", i1 false}"#,
    r#"!{!"@distribute.enable", i1 true}"#,
    r#"!{!"@disable_nonforced"}"#,
    r#"!{!"@mustprogress"}"#,
    r#"!{!"@unroll.count", i32 4}, !{!"@unroll.followup_all", !{!"@unroll.disable"}, !{!"@vectorize.width", i32 1}}"#,
    r#"!{!"@vectorize.enable", i1 true}, !{!"@vectorize.followup_all", !{!"@isvectorized", i32 1}, !{!"@unroll.count", i32 2}}"#,
];

pub fn parse(text: &str) -> Option<Module> {
    Module::parse(Source::new("test.ll", text)).ok()
}

/// `text` without the loop IDs on the lines, counted from 0, that are `chosen`.
pub fn without_ids(text: &str, chosen: impl Fn(usize) -> bool) -> String {
    let strip = |(number, line): (usize, &str)| match line.split_once(", !llvm.loop !") {
        Some((front, rest)) if chosen(number) => {
            format!("{front}{}\n", rest.trim_start_matches(|it: char| it.is_ascii_digit()))
        }
        _ => format!("{line}\n"),
    };
    text.lines().enumerate().map(strip).collect()
}

/// Gives each loop one of [`HINTS`] and a [`TAG`], in the place of what it had. With `favourite`,
/// half of them get one that names it. `None` if there is no loop.
pub fn with_hints(text: &str, favourite: &str, rng: &mut Rng) -> Option<String> {
    let module = parse(&without_ids(text, |_| true))?;
    let first = module.nodes().next_back().map_or(0, |it| it.0 + 1);
    let favourites = Vec::from_iter(HINTS.into_iter().filter(|it| it.contains(favourite)));
    let (mut edits, mut ids, mut taken) = (Vec::new(), Vec::new(), HashSet::new());
    for body in module.functions.iter().filter_map(|it| it.body.as_ref()) {
        for found in Cfg::new(body).loops() {
            let ends = Vec::from_iter(found.latches.iter().map(|it| body.terminator(*it).span.end));
            // A branch that closes two loops has room for one ID.
            if ends.iter().all(|end| taken.insert(*end)) {
                let number = first + ids.len() as u32;
                let pool = if rng.bool() { &favourites[..] } else { &HINTS };
                let hints = pool[rng.usize(..pool.len())].replace('@', "llvm.loop.");
                ids.push(format!(
                    "!{number} = distinct !{{!{number}, {hints}, !{{!\"{TAG}\", i32 {number}}}}}\n"
                ));
                let text = format!(", !llvm.loop !{number}");
                edits.extend(
                    ends.iter()
                        .map(|&end| Edit { span: Span { start: end, end }, text: text.clone() }),
                );
            }
        }
    }
    (!ids.is_empty()).then(|| module.source.apply(edits) + &ids.concat())
}

/// Functions that each call two of the module's, so that there is something to inline.
pub fn callers(module: &Module) -> String {
    let is_plain = |it: &&Function| {
        let has_loop = it.body.as_ref().is_some_and(|body| !Cfg::new(body).loops().is_empty());
        has_loop && it.convention.is_empty() && !it.variadic && it.address_space == 0
    };
    let callees = Vec::from_iter(module.functions.iter().filter(is_plain));
    let caller = |(number, pair): (usize, &[&Function])| {
        let (mut parameters, mut calls) = (Vec::new(), String::new());
        for callee in [pair[0], pair[pair.len() - 1]] {
            let first = parameters.len();
            parameters.extend(
                callee.parameters.iter().zip(first..).map(|(it, at)| format!("{} %a{at}", it.ty)),
            );
            let (result, name) = (&callee.result, irlaw_ir::quote(&callee.name));
            calls += &format!(
                "  call {result} @{name}({}) alwaysinline\n",
                parameters[first..].join(", ")
            );
        }
        format!(
            "define void @survey_caller{number}({}) {{\nentry:\n{calls}  ret void\n}}\n",
            parameters.join(", ")
        )
    };
    callees.chunks(2).enumerate().map(caller).collect()
}
