//! Finds the first pass whose own rewrite of a function is refuted.

use super::guard::guarded;
use super::interprocedural::{module_knowledge, variable_knowledge};
use super::judge::{Direction, Judge};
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

    /// Whether this pass, or this part of a pipeline, sees more than one function at a time.
    fn is_interprocedural(&self, pass: &str) -> bool;

    /// If the pipeline analyses the module's variables for its function passes, as `globals-aa`
    /// does: the pipelines that run this pass without that analysis.
    fn without_analysis(&self, pass: &str) -> Option<Vec<String>>;
}

pub enum Blame {
    Guilty(Step),
    /// Only this pass is refuted, and it may be right by what it knows of the module.
    Excused {
        pass: String,
        knowledge: String,
    },
    /// Why no pass is named.
    Nobody(String),
}

/// One pass, and the module on either side of it.
pub struct Step {
    pub pass: String,
    pub before: Rc<Module>,
    pub after: Rc<Module>,
}

/// Narrows the `pair` of the function `name`, which `pipeline` made and which is refuted in that
/// order and direction, to one pass.
pub fn blame(
    judge: &mut Judge,
    passes: &dyn Passes,
    pipeline: &str,
    (name, pair): (&str, Pair),
    (endian, direction): (Endian, Direction),
) -> Blame {
    let mut search = Search { judge, passes, name, endian, direction, excused: None };
    let why = match guarded(|| search.guilty_pass(pair, pipeline)).and_then(|found| found) {
        Ok(Some(step)) => return Blame::Guilty(step),
        Ok(None) => "no single pass is refuted by itself".into(),
        Err(cause) => cause,
    };
    // The pass that used the module may have been undecided by itself, and not refuted.
    let in_general = || {
        let knowledge = module_knowledge(pair)?;
        let pass = elements(pipeline).into_iter().find(|it| passes.is_interprocedural(it))?;
        Some(Blame::Excused { pass: pass.to_owned(), knowledge })
    };
    search.excused.or_else(in_general).unwrap_or(Blame::Nobody(why))
}

/// What a pass may know of the module, by which its refuted rewrite of `name` could be right. A
/// function pass can know only of internal variables, and is guilty if it also fails without that.
pub fn excuse(
    judge: &mut Judge,
    passes: &dyn Passes,
    (pass, is_interprocedural): (&str, bool),
    (name, pair): (&str, Pair),
    (endian, direction): (Endian, Direction),
) -> Option<String> {
    if is_interprocedural {
        return module_knowledge(pair);
    }
    let (knowledge, text) = (variable_knowledge(pair)?, pair.src.module.source.text());
    let (pipelines, before) = (passes.without_analysis(pass)?, passes.run(text, "", None).ok()?);
    let fails = |pipeline: &String| {
        let after = passes.run(text, pipeline, None).ok();
        let pair = after.as_ref().and_then(|after| pair_of(&before, name, after, name));
        pair.and_then(|pair| judge.refutation(pair, endian, direction)).is_some()
    };
    (!pipelines.iter().any(fails)).then_some(knowledge)
}

/// A module with the two sides as `@src` and `@tgt`, and with only what they need.
pub fn as_one_module(pair: Pair, title: &str) -> String {
    let sides = [(pair.src, "src"), (pair.tgt, "tgt")];
    let functions = extract(&sides.map(|(side, name)| (side.module, side.function, name)));
    format!("; A rewrite of {}\n{functions}", printable(title))
}

struct Search<'a, 'b> {
    judge: &'a mut Judge<'b>,
    passes: &'a dyn Passes,
    name: &'a str,
    endian: Endian,
    direction: Direction,
    excused: Option<Blame>,
}

impl Search<'_, '_> {
    /// The function alone is far quicker to optimize, but a pass may need the rest of the module.
    fn guilty_pass(&mut self, pair: Pair, pipeline: &str) -> Result<Option<Step>, String> {
        let alone = extract(&[(pair.src.module, pair.src.function, self.name)]);
        if let Ok(Some(step)) = self.among_elements(&alone, pipeline) {
            return Ok(Some(step));
        }
        self.excused = None;
        self.among_elements(pair.src.module.source.text(), pipeline)
    }

    /// Runs ever longer starts of the pipeline.
    fn among_elements(&mut self, text: &str, pipeline: &str) -> Result<Option<Step>, String> {
        let (passes, elements) = (self.passes, elements(pipeline));
        let after = |steps: usize| passes.run(text, &elements[..steps].join(","), None);
        self.among(&elements, &after, &|search, step| {
            let is_nested = step.pass.contains(['(', '<']);
            let inner = is_nested.then(|| search.among_runs(step.before.source.text(), &step.pass));
            inner.and_then(|found| found.ok().flatten()).or_else(|| search.unless_excused(step))
        })
    }

    /// Looks inside one element, such as `default<O2>`, by letting ever more of its passes run.
    fn among_runs(&mut self, text: &str, element: &str) -> Result<Option<Step>, String> {
        let passes = self.passes;
        let after = |steps| passes.run(text, element, Some(steps));
        self.among(&passes.runs(text, element)?, &after, &Search::unless_excused)
    }

    fn unless_excused(&mut self, step: Step) -> Option<Step> {
        let pair = (self.name, self.pair(&step.before, &step.after)?);
        let pass = (&*step.pass, self.passes.is_interprocedural(&step.pass));
        match excuse(self.judge, self.passes, pass, pair, (self.endian, self.direction)) {
            Some(knowledge) => {
                self.excused.get_or_insert(Blame::Excused { pass: step.pass, knowledge });
                None
            }
            None => Some(step),
        }
    }

    /// The first of `names` that is refuted and in which `convict` finds a guilty pass. `after(n)`
    /// is the module after `n` of them. A stretch that leaves the function as it was is skipped
    /// whole, and any other is halved.
    fn among(
        &mut self,
        names: &[impl AsRef<str>],
        after: &dyn Fn(usize) -> Result<Module, String>,
        convict: &dyn Fn(&mut Self, Step) -> Option<Step>,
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
                    let step = Step { pass, before: done.1.clone(), after: next.1.clone() };
                    if let Some(guilty) = convict(self, step) {
                        return Ok(Some(guilty));
                    }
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

        fn is_interprocedural(&self, _: &str) -> bool {
            false
        }

        fn without_analysis(&self, _: &str) -> Option<Vec<String>> {
            None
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
        let found = blame(
            &mut judge,
            &Rewrites,
            pipeline,
            ("f", pair),
            (Endian::Little, Direction::Forward),
        );
        let Blame::Guilty(step) = found else { panic!("no pass is named") };
        let text = as_one_module(pair_of(&step.before, "f", &step.after, "f").unwrap(), "@f");
        assert_eq!(step.pass, "triple");
        assert!(text.contains("shl i8") && !text.contains("%x, 2"), "{text}");
    }
}
