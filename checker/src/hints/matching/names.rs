//! A pass names a copy by adding to the name: `body` becomes `body.us`, `body.epil` or, by inlining,
//! `body.i`.

use super::relatives::Relative;
use irlaw_ir::Function;
use rustc_hash::FxHashSet;

/// The suffixes of what a pass puts before or after a loop. It has the loop's name, and is not in it.
const BESIDE: [&str; 9] = ["preheader", "lr", "ph", "new", "peel", "loopexit", "exit", "lcssa", "unr"];

/// Whether it is a number, which any change to the function may give to something else.
pub fn is_numbered(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit())
}

/// The parts of `name` between its dots, after the first, without the digits that make them unique.
pub fn suffixes(name: &str) -> impl Iterator<Item = &str> {
    name.split('.').skip(1).map(|part| part.trim_end_matches(|c: char| c.is_ascii_digit()))
}

/// The names of the blocks and values of an earlier function.
pub(super) struct Names<'m> {
    function: &'m str,
    all: FxHashSet<&'m str>,
    is_inlined: bool,
}

impl<'m> Names<'m> {
    pub fn of(relative: Relative<'m>) -> Self {
        let all = named(relative.function).filter(|name| !is_numbered(name)).collect();
        Names { function: &relative.function.name, all, is_inlined: relative.caller.is_some() }
    }

    pub fn has(&self, name: &str) -> bool {
        self.all.contains(name)
    }

    /// The name here of which `later` names the thing itself or a copy.
    pub fn ancestor(&self, later: &str) -> Option<&'m str> {
        let ends = std::iter::once(later.len()).chain(later.rmatch_indices('.').map(|it| it.0));
        let fits = |end: &usize| suffixes(&later[*end..]).any(|it| it == "i") == self.is_inlined;
        let ancestor = ends.filter(fits).find_map(|end| self.all.get(&later[..end]).copied())?;
        let is_beside = |it: &str| BESIDE.contains(&it) || it.ends_with("_crit_edge");
        (!suffixes(&later[ancestor.len()..]).any(is_beside)).then_some(ancestor)
    }

    /// Whether the inliner has put this block after a copy of the function.
    pub fn is_return(&self, later: &str) -> bool {
        let rest = later.strip_prefix(self.function).and_then(|it| it.strip_prefix(".exit"));
        self.is_inlined && rest.is_some_and(is_numbered)
    }
}

fn named(function: &Function) -> impl Iterator<Item = &str> {
    let blocks = function.body.iter().flat_map(|body| &body.blocks).map(|it| it.name.as_str());
    blocks.chain(function.instructions().iter().map(|it| it.name.as_str()))
}
