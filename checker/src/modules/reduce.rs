//! Takes the instructions that do not matter out of a function.

use super::names::{local, name_of};
use irlaw_ir::{Edit, Function, Instruction, Module, Source, Span, Value};
use rustc_hash::FxHashSet;
use std::ops::Range;

/// What takes the place of a value that is taken out but still used.
#[derive(Clone, Copy)]
enum Substitute {
    NewParameter,
    /// This operand of its instruction, among those that are locals of its type.
    Operand(usize),
}

/// `text` with as few instructions in the function `name` as `still_fails` allows. That gives
/// `None` to stop the search.
pub fn reduce(text: &str, name: &str, mut still_fails: impl FnMut(&str) -> Option<bool>) -> String {
    let read = |text: String| Module::parse(Source::new(name, text)).ok();
    let Some(mut best) = read(text.to_owned()) else { return text.to_owned() };
    let length = |module: &Module| module.function(name).map_or(0, |it| removable(it).len());
    let mut stretch = length(&best).div_ceil(2);
    while stretch > 0 {
        let (start, mut end) = (length(&best), length(&best));
        let operands = (0..if stretch == 1 { 3 } else { 0 }).map(Substitute::Operand);
        // From the end, so that a value's users go before it does.
        while end > 0 {
            let range = end.saturating_sub(stretch)..end;
            end = range.start;
            for substitute in [Substitute::NewParameter].into_iter().chain(operands.clone()) {
                let smaller = without(&best, name, range.clone(), substitute).and_then(read);
                let Some(smaller) = smaller else { continue };
                match still_fails(smaller.source.text()) {
                    Some(true) => best = smaller,
                    Some(false) => continue,
                    None => return best.source.text().to_owned(),
                }
                break;
            }
        }
        stretch = if stretch == 1 && length(&best) < start { 1 } else { stretch / 2 };
    }
    best.source.text().to_owned()
}

/// All instructions but the terminators.
fn removable(function: &Function) -> Vec<&Instruction> {
    let blocks = function.body.iter().flat_map(|body| &body.blocks);
    let inner = blocks.flat_map(|block| block.instructions.start..block.instructions.end - 1);
    inner.map(|at| &function.instructions()[at]).collect()
}

fn without(module: &Module, name: &str, range: Range<usize>, by: Substitute) -> Option<String> {
    let (function, source) = (module.function(name)?, &module.source);
    let gone = &removable(function)[range];
    let gone_spans = FxHashSet::from_iter(gone.iter().map(|it| it.span));
    let kept = function.instructions().iter().filter(|it| !gone_spans.contains(&it.span));
    let (mut edits, mut parameters) = (Vec::new(), Vec::new());
    for instruction in gone {
        edits.push(Edit { span: instruction.span, text: String::new() });
        let own = local(&instruction.name);
        let uses = Vec::from_iter(kept.clone().flat_map(|user| source.mentions(user.span, &own)));
        let text = match by {
            Substitute::NewParameter if uses.is_empty() => continue,
            Substitute::NewParameter => {
                let text = local(&format!("in.{}", instruction.name));
                parameters.push(format!("{} {text}", instruction.ty));
                text
            }
            Substitute::Operand(index) => {
                like_operands(function, instruction).into_iter().nth(index)?
            }
        };
        edits.extend(uses.into_iter().map(|span| Edit { span, text: text.clone() }));
    }
    let list = source.list_after_name(function.span)?;
    if !parameters.is_empty() {
        let comma = if source.slice(list).trim().is_empty() { "" } else { ", " };
        let text = parameters.join(", ") + comma;
        edits.push(Edit { span: Span { end: list.start, ..list }, text });
    }
    let is_kept = |line: &&str| line.is_empty() || !line.trim().is_empty();
    Some(source.apply(edits).lines().filter(is_kept).flat_map(|line| [line, "\n"]).collect())
}

fn like_operands(function: &Function, instruction: &Instruction) -> Vec<String> {
    let mut names = Vec::new();
    instruction.operation.each_operand(|operand| {
        let is_like = operand.ty == instruction.ty && matches!(operand.value, Value::Local(_));
        names.extend(name_of(function, operand).filter(|_| is_like));
    });
    names
}

#[cfg(test)]
mod tests {
    const FUNCTION: &str = "define i8 @f(i8 %x, ptr %p) {
  %1 = add i8 %x, 1
  store i8 %1, ptr %p
  %m = mul i8 %1, 2
  %unused = sub i8 %m, 3
  ret i8 %m
}
";

    #[test]
    fn what_is_still_used_becomes_a_parameter() {
        let reduced = super::reduce(FUNCTION, "f", |text| Some(text.contains("mul")));
        let expected =
            "define i8 @f(i8 %in.1, i8 %x, ptr %p) {\n  %m = mul i8 %in.1, 2\n  ret i8 %m\n}\n";
        assert_eq!(reduced, expected);
    }

    #[test]
    fn a_search_that_is_stopped_keeps_what_it_had() {
        assert_eq!(super::reduce(FUNCTION, "f", |_| None), FUNCTION);
    }
}
