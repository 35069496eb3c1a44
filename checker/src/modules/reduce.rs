//! Takes the instructions that do not matter out of a function.

use irlaw_ir::{Edit, Function, Instruction, Module, Source, Span, Type, quote};
use std::ops::Range;

/// `text` with as few instructions in the function `name` as `still_fails` allows. A value that is
/// taken out but still used becomes a parameter. `still_fails` gives `None` to stop the search.
pub fn reduce(text: &str, name: &str, mut still_fails: impl FnMut(&str) -> Option<bool>) -> String {
    let read = |text: String| Module::parse(Source::new(name, text)).ok();
    let Some(mut best) = read(text.to_owned()) else { return text.to_owned() };
    let length = |module: &Module| module.function(name).map_or(0, |it| removable(it).len());
    let mut stretch = length(&best).div_ceil(2);
    while stretch > 0 {
        let (start, mut end) = (length(&best), length(&best));
        // From the end, so that a value's users go before it does.
        while end > 0 {
            let range = end.saturating_sub(stretch)..end;
            end = range.start;
            let Some(smaller) = without(&best, name, range).and_then(read) else { continue };
            match still_fails(smaller.source.text()) {
                Some(true) => best = smaller,
                Some(false) => {}
                None => return best.source.text().to_owned(),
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

fn without(module: &Module, name: &str, range: Range<usize>) -> Option<String> {
    let (function, source) = (module.function(name)?, &module.source);
    let gone = &removable(function)[range];
    let gone_span = gone[0].span.start..gone[gone.len() - 1].span.end;
    let is_gone = |it: &Instruction| {
        gone_span.contains(&it.span.start) && gone.iter().any(|other| other.span == it.span)
    };
    let kept = Vec::from_iter(function.instructions().iter().filter(|it| !is_gone(it)));
    let (mut edits, mut parameters) = (Vec::new(), Vec::new());
    for instruction in gone {
        edits.push(Edit { span: instruction.span, text: String::new() });
        let own = format!("%{}", quote(&instruction.name));
        let input = format!("%{}", quote(&format!("in.{}", instruction.name)));
        let uses = Vec::from_iter(kept.iter().flat_map(|user| source.mentions(user.span, &own)));
        if instruction.ty != Type::Void && !uses.is_empty() {
            parameters.push(format!("{} {input}", instruction.ty));
            edits.extend(uses.into_iter().map(|span| Edit { span, text: input.clone() }));
        }
    }
    let list = source.list_after_name(function.span)?;
    if !parameters.is_empty() {
        let comma = if source.slice(list).trim().is_empty() { "" } else { ", " };
        let text = parameters.join(", ") + comma;
        edits.push(Edit { span: Span { end: list.start, ..list }, text });
    }
    let text = source.apply(edits);
    Some(
        text.lines()
            .filter(|line| line.trim_start() != "" || line.is_empty())
            .fold(String::new(), |all, line| all + line + "\n"),
    )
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
