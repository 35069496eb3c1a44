//! A pair as two modules that stand alone.

use super::mutate::tokens;
use irlaw_checker::refine::{self, Cache, Options, Pair, Program, Verdict};
use irlaw_ir::{Module, Source};
use irlaw_smt::solver::Backend;
use std::io;
use std::path::{Path, PathBuf};

/// The name of the function on both sides.
pub const NAME: &str = "f";

/// The modules before and after, and how to check them.
pub struct Case {
    modules: [Module; 2],
    pub options: Options,
}

pub fn parse(text: &str) -> Result<Module, irlaw_ir::Error> {
    Module::parse(Source::new("pair.ll", text))
}

pub fn program<'m>(module: &'m Module, name: &str) -> Option<Program<'m>> {
    Some(Program { module, function: module.function(name)? })
}

/// The first global that `text` names, with its `@`.
pub fn first_global(text: &str) -> Option<&str> {
    tokens(&text[text.find('@')?..]).first().copied()
}

/// The definition `function`, with [`NAME`] for its own name.
fn renamed(function: &str) -> String {
    let (old, new) = (first_global(function), format!("@{NAME}"));
    tokens(function.trim_end()).iter().map(|it| if Some(*it) == old { &new } else { *it }).collect()
}

/// The lines of `rest`, but for those that declare a name that nothing else has.
pub fn needed(rest: &str, functions: [&str; 2]) -> String {
    let is_needed = |line: &&str| {
        let Some(name) = first_global(line).filter(|_| line.starts_with(['@', 'd'])) else {
            return true;
        };
        functions.iter().any(|text| text.contains(name)) || rest.matches(name).count() > 1
    };
    rest.lines().filter(is_needed).flat_map(|line| [line, "\n"]).collect()
}

impl Case {
    /// There is none if a text is not valid.
    pub fn new([src, tgt]: [&str; 2], options: &Options) -> Option<Case> {
        let modules = [parse(src).ok()?, parse(tgt).ok()?];
        let defines = |module: &Module| module.function(NAME).is_some_and(|it| it.body.is_some());
        modules.iter().all(defines).then(|| Case { modules, options: options.clone() })
    }

    /// `rest` has the data layout and whatever else the two definitions need.
    pub fn of(rest: &str, src: &str, tgt: &str, options: &Options) -> Option<Case> {
        let rest = needed(rest, [src, tgt]);
        Case::of_sides([&rest, &rest], [src, tgt], options)
    }

    pub fn of_sides(rests: [&str; 2], functions: [&str; 2], options: &Options) -> Option<Case> {
        let [src, tgt] = [0, 1].map(|at| format!("{}\n{}\n", rests[at], renamed(functions[at])));
        Case::new([&src, &tgt], options)
    }

    pub fn texts(&self) -> [&str; 2] {
        self.modules.each_ref().map(|module| module.source.text())
    }

    pub fn pair(&self) -> Pair<'_> {
        let [src, tgt] = self.modules.each_ref().map(|it| program(it, NAME).expect("see new"));
        Pair { src, tgt }
    }

    pub fn reversed(self) -> Case {
        let [src, tgt] = self.modules;
        Case { modules: [tgt, src], options: self.options }
    }

    pub fn verdict(&self, cache: &Cache) -> Verdict {
        refine::check(self.pair(), &self.options, &mut Backend::Auto, cache).verdict
    }

    /// The flags of `irlaw check` that give these options, but for the time.
    pub fn flags(&self) -> String {
        let Options { padding, padding_at, undef_input, src_unroll, .. } = &self.options;
        let undef = if *undef_input { "" } else { " --disable-undef-input" };
        let unroll = src_unroll.map(|turns| format!(" --src-unroll {turns} --tgt-unroll {turns}"));
        let unroll = unroll.unwrap_or_default();
        format!("--func {NAME} --padding {padding:?} --padding-at {padding_at:?}{undef}{unroll}")
            .to_lowercase()
    }

    /// Both modules, after a comment that says what is wrong with them.
    pub fn report(&self, kind: &str, details: &str) -> String {
        let [src, tgt] = self.texts();
        format!("{}{src}\n; becomes\n{tgt}", self.comment(kind, details))
    }

    fn comment(&self, kind: &str, details: &str) -> String {
        format!("; {kind} ({}): {}\n", self.flags(), details.replace('\n', " "))
    }

    /// Writes `NAME.before.ll` and `NAME.after.ll`.
    pub fn save(
        &self,
        folder: &Path,
        name: &str,
        kind: &str,
        details: &str,
    ) -> io::Result<[PathBuf; 2]> {
        let paths = ["before", "after"].map(|side| folder.join(format!("{name}.{side}.ll")));
        std::fs::create_dir_all(folder)?;
        std::fs::write(&paths[0], self.comment(kind, details) + self.texts()[0])?;
        std::fs::write(&paths[1], self.texts()[1])?;
        Ok(paths)
    }

    /// Takes lines out for as long as the case stays valid and `is_wanted`. A line that both sides
    /// have goes from both if it can.
    pub fn reduced(self, is_wanted: &dyn Fn(&Case) -> bool) -> Case {
        [1, 0].into_iter().fold(self, |case, side| case.reduced_on(side, is_wanted))
    }

    fn reduced_on(self, side: usize, is_wanted: &dyn Fn(&Case) -> bool) -> Case {
        let (mut best, mut at) = (self, usize::MAX);
        loop {
            let texts = best.texts();
            let [ours, theirs] = [side, 1 - side].map(|it| Vec::from_iter(texts[it].lines()));
            let Some(next) = at.min(ours.len()).checked_sub(1) else { return best };
            at = next;
            let twin = theirs.iter().rposition(|line| *line == ours[at]);
            let twins = twin.map(|twin| without(&theirs, twin)).unwrap_or_default();
            let shorter = without(&ours, at);
            let both = shorter.iter().zip(&twins).map(|(ours, theirs)| [&**ours, theirs]);
            let alone = shorter.iter().map(|ours| [ours, texts[1 - side]]);
            let is_declaration = ours[at].starts_with(['@', 'd']) && twin.is_some();
            let tries = both.chain(alone.filter(|_| !is_declaration));
            let mut cases =
                tries.filter_map(|it| Case::new([it[side], it[1 - side]], &best.options));
            if let Some(smaller) = cases.find(is_wanted) {
                best = smaller;
            }
        }
    }
}

/// Texts that lack line `at`. The uses of its result get one of its operands, or zero.
fn without(lines: &[&str], at: usize) -> Vec<String> {
    let end = lines[at..].iter().position(|line| *line == "}").map_or(lines.len(), |it| at + it);
    let mut names = tokens(lines[at]).into_iter().filter(|token| token.starts_with('%'));
    let result = names.next().filter(|_| lines[at].contains(" = "));
    let text = |new: &str| {
        let line = |(index, line): (usize, &&str)| {
            let swap = |it| if (at..end).contains(&index) && Some(it) == result { new } else { it };
            (index != at).then(|| String::from_iter(tokens(line).into_iter().map(swap)) + "\n")
        };
        lines.iter().enumerate().filter_map(line).collect()
    };
    let is_needed = lines[at].is_empty() || lines[at].starts_with("target");
    names.chain(["zeroinitializer"]).filter(|_| !is_needed).map(text).collect()
}
