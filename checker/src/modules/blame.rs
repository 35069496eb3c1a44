//! Finds the first pass whose own rewrite of a function is refuted.

use super::guard::guarded;
use super::judge::{Direction, Judge};
use super::names::global;
use super::pairing::pair_of;
use crate::refine::{Pair, Proved};
use irlaw_ir::{Module, extract, printable};
use irlaw_spec::layout::Endian;
use std::rc::Rc;

/// What runs passes on the text of a module. An error is a cause, in words.
pub trait Passes {
    /// The module after `pipeline`, which may be empty. With a `limit`, only so many of its
    /// [runs](Passes::runs) take place.
    fn run(&self, module: &str, pipeline: &str, limit: Option<usize>) -> Result<Module, String>;

    /// The name of the pass in each run that `pipeline` makes on this module, in order.
    fn runs(&self, module: &str, pipeline: &str) -> Result<Vec<String>, String>;
}

pub struct Blame {
    /// The guilty pass, or why none is named.
    pub pass: Result<String, String>,
    /// "@f by instcombine".
    pub title: String,
    /// A module with the rewrite of that pass, or else of the whole pipeline, as `@src` and `@tgt`.
    pub text: String,
}

/// Narrows `pair`, which `pipeline` made and which is refuted in that order and direction, to one
/// pass and one small module.
pub fn blame(
    judge: &mut Judge,
    passes: &dyn Passes,
    pipeline: &str,
    pair: Pair,
    (endian, direction): (Endian, Direction),
) -> Blame {
    let name = &pair.src.function.name;
    let mut search = Search { judge, passes, name, endian, direction };
    let guilty = guarded(|| search.guilty_pass(pair, pipeline)).and_then(|found| found);
    let step = guilty.as_ref().ok();
    let pair = step.and_then(|it| search.pair(&it.before, &it.after)).unwrap_or(pair);
    let title = format!("{} by {}", global(name), step.map_or(pipeline, |step| &step.pass));
    let sides = [(pair.src, "src"), (pair.tgt, "tgt")];
    let functions = extract(&sides.map(|(side, name)| (side.module, side.function, name)));
    let text = format!("; A rewrite of {}\n{functions}", printable(&title));
    Blame { pass: guilty.map(|step| step.pass), title, text }
}

struct Search<'a, 'b> {
    judge: &'a mut Judge<'b>,
    passes: &'a dyn Passes,
    name: &'a str,
    endian: Endian,
    direction: Direction,
}

/// One pass, and the module on either side of it.
struct Step {
    pass: String,
    before: Rc<Module>,
    after: Rc<Module>,
}

impl Search<'_, '_> {
    /// The function alone is far quicker to optimize, but a pass may need the rest of the module.
    fn guilty_pass(&mut self, pair: Pair, pipeline: &str) -> Result<Step, String> {
        let alone = extract(&[(pair.src.module, pair.src.function, self.name)]);
        if let Ok(Some(step)) = self.among_elements(&alone, pipeline) {
            return Ok(step);
        }
        let step = self.among_elements(pair.src.module.source.text(), pipeline)?;
        step.ok_or_else(|| "no single pass is refuted by itself".to_owned())
    }

    /// Runs ever longer starts of the pipeline.
    fn among_elements(&mut self, text: &str, pipeline: &str) -> Result<Option<Step>, String> {
        let (passes, elements) = (self.passes, elements(pipeline));
        let after = |steps: usize| passes.run(text, &elements[..steps].join(","), None);
        let Some(step) = self.among(&elements, &after)? else { return Ok(None) };
        let is_nested = step.pass.contains(['(', '<']);
        let inner = is_nested.then(|| self.among_runs(step.before.source.text(), &step.pass));
        Ok(inner.and_then(|found| found.ok().flatten()).or(Some(step)))
    }

    /// Looks inside one element, such as `default<O2>`, by letting ever more of its passes run.
    fn among_runs(&mut self, text: &str, element: &str) -> Result<Option<Step>, String> {
        let passes = self.passes;
        self.among(&passes.runs(text, element)?, &|steps| passes.run(text, element, Some(steps)))
    }

    /// The first of `names` that is refuted, where `after(n)` is the module after `n` of them.
    /// A stretch that leaves the function as it was is skipped whole, and any other is halved.
    fn among(
        &mut self,
        names: &[impl AsRef<str>],
        after: &dyn Fn(usize) -> Result<Module, String>,
    ) -> Result<Option<Step>, String> {
        let state = |steps: usize| after(steps).map(|module| (steps, Rc::new(module)));
        let (mut done, mut ahead) = (state(0)?, vec![state(names.len())?]);
        while let Some(next) = ahead.pop() {
            let pair = self.pair(&done.1, &next.1);
            if next.0 > done.0 && pair.and_then(Proved::unchanged).is_none() {
                if next.0 > done.0 + 1 {
                    let middle = state(done.0.midpoint(next.0))?;
                    ahead.extend([next, middle]);
                    continue;
                }
                if pair
                    .and_then(|it| self.judge.refutation(it, self.endian, self.direction))
                    .is_some()
                {
                    let pass = names[done.0].as_ref().to_owned();
                    return Ok(Some(Step { pass, before: done.1, after: next.1 }));
                }
            }
            done = next;
        }
        Ok(None)
    }

    fn pair<'m>(&self, before: &'m Module, after: &'m Module) -> Option<Pair<'m>> {
        pair_of(before, self.name, after, self.name)
    }
}

/// The parts between the commas that are in no brackets.
fn elements(pipeline: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_break = |character| {
        match character {
            '(' | '<' => depth += 1,
            ')' | '>' => depth -= 1,
            _ => {}
        }
        character == ',' && depth == 0
    };
    pipeline.split(is_break).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::modules::Brief;
    use crate::refine::{Cache, Options};
    use irlaw_ir::Source;
    use irlaw_smt::solver::Backend;

    #[test]
    fn brackets_hide_commas() {
        let elements = super::elements("sroa,function(a,loop(b,c)),default<O2>");
        assert_eq!(elements, ["sroa", "function(a,loop(b,c))", "default<O2>"]);
    }

    /// `group(shift,triple)` has two runs. `shift` is right, `triple` is wrong, and others do nothing.
    struct Rewrites;

    impl Passes for Rewrites {
        fn run(
            &self,
            module: &str,
            pipeline: &str,
            limit: Option<usize>,
        ) -> Result<Module, String> {
            let rewrite = |text: String, pass: &String| match pass.as_str() {
                "shift" => text.replace("mul i8 %x, 2", "shl i8 %x, 1"),
                "triple" => text.replace("shl i8 %x, 1", "mul i8 %x, 3"),
                _ => text,
            };
            let runs = self.runs(module, pipeline)?;
            let text = runs[..limit.unwrap_or(runs.len())].iter().fold(module.to_owned(), rewrite);
            Module::parse(Source::new("a.ll", text)).map_err(|error| error.to_string())
        }

        fn runs(&self, _: &str, pipeline: &str) -> Result<Vec<String>, String> {
            Ok(pipeline.split([',', '(', ')']).map(str::to_owned).collect())
        }
    }

    #[test]
    fn the_first_wrong_pass_is_found_inside_a_group() {
        let text = "define i8 @f(i8 noundef %x) {\n  %r = mul i8 %x, 2\n  ret i8 %r\n}";
        let pipeline = "idle,group(shift,triple),idle";
        let [before, after] = ["", pipeline].map(|it| Rewrites.run(text, it, None).unwrap());
        let options =
            Options { timeout: std::time::Duration::from_secs(600), ..Options::default() };
        let brief = Brief { options, bidirectional: false, tries_other_order: false };
        let (mut solver, cache) = (Backend::Sat, Cache::default());
        let (mut judge, pair) =
            (Judge::new(&brief, &mut solver, &cache), pair_of(&before, "f", &after, "f").unwrap());
        let found =
            blame(&mut judge, &Rewrites, pipeline, pair, (Endian::Little, Direction::Forward));
        assert_eq!(found.pass.as_deref(), Ok("triple"));
        assert!(found.text.contains("shl i8") && !found.text.contains("%x, 2"), "{}", found.text);
    }
}
