//! Finds the transformations, among those of which there are signs, that best explain the hints of
//! an heir. What they leave unexplained is a finding.

use super::item::{Item, hints};
use super::signs::Sign;
use irlaw_spec::hints::{Aspect, Debt, Dialect, Name, Product, Transformation, is_own_mark, read};

#[derive(Clone, Default)]
pub(super) struct Explanation {
    pub products: Vec<Product>,
    /// How many of those are not sure.
    guesses: usize,
    /// The transformations that surely happened, though the hints forbade them.
    pub overridden: Vec<Transformation>,
    /// Those that have answered the requests that the heir may still have.
    pub done: Vec<Transformation>,
    pub consumed: Vec<Item>,
    /// What the heir is owed and lacks.
    pub missing: Vec<Item>,
    pub missing_marks: Vec<&'static str>,
    /// What it has and is not owed. Some of these may be the origin's, which a followup replaced.
    pub extra: Vec<Item>,
}

impl Explanation {
    /// One that leaves something open must gain more than one fault by each guess.
    fn cost(&self) -> usize {
        match self.missing.len()
            + self.missing_marks.len()
            + self.extra.len()
            + self.overridden.len()
        {
            0 => 0,
            faults => 2 * faults + 3 * self.guesses,
        }
    }
}

pub(super) struct Question<'a> {
    pub dialect: Dialect,
    pub earlier: &'a [Item],
    /// The hints of the loop around the origin.
    pub outer: &'a [Item],
    pub later: &'a [Item],
}

impl<'a> Question<'a> {
    pub fn answer(&self, signs: &[Sign]) -> Explanation {
        let mut stories = vec![(Explanation::default(), Debt::of(Vec::from_iter(self.earlier)))];
        for sign in signs {
            let longer = stories.iter().flat_map(|(story, debt)| {
                sign.products.iter().flat_map(|product| self.extend(story, debt, sign, *product))
            });
            let longer = Vec::from_iter(longer);
            stories.retain(|_| !sign.is_sure);
            stories.extend(longer);
        }
        let settled = stories.into_iter().map(|(story, debt)| self.settle(story, &debt));
        settled.min_by_key(|it| (it.cost(), it.products.len())).unwrap_or_default()
    }

    fn extend(
        &self,
        story: &Explanation,
        debt: &Debt<&'a Item>,
        sign: &Sign,
        product: Product,
    ) -> Vec<(Explanation, Debt<&'a Item>)> {
        let (transformation, list) = (product.transformation, hints(debt.hints.iter().copied()));
        let outer = Vec::from_iter(self.outer);
        let holder = if product.is_inner() { &outer } else { &debt.hints };
        let node = |it: &&'a Item| Some((it.name.as_str(), it.operands.iter()));
        let followup = product.followup().and_then(|it| it.hints(holder, node));
        let mut story = story.clone();
        story.products.push(product);
        story.guesses += usize::from(!sign.is_sure);
        story
            .done
            .extend((followup.is_none() && product.role != "peeled").then_some(transformation));
        let is_forbidden = transformation.is_forbidden(self.dialect, &list, sign.has_lanes);
        story
            .overridden
            .extend((sign.is_sure && is_forbidden.is_surely(true)).then_some(transformation));
        let is_forced = transformation.is_forced(self.dialect, &list).is_surely(true);
        let debts = debt.after(product, followup, is_forced, |it: &&'a Item| it.name.as_str());
        debts.into_iter().map(|debt| (story.clone(), debt)).collect()
    }

    /// Whether the heir has `item`, and LLVM reads another hint in its place that is not owed there.
    fn is_hidden(&self, item: &Item, debt: &Debt<&Item>) -> bool {
        let is_given =
            |name: Name| debt.marks.iter().chain(&debt.allowed).any(|it| *it == name.text());
        let is_changed = |aspect: &Aspect| {
            let lists = [hints(debt.hints.iter().copied()), hints(self.later)];
            let [owed, found] = lists.map(|it| read(self.dialect, &it, *aspect));
            owed.decided_by() == Some(item.hint.known_name())
                && owed.known(*aspect) != found.known(*aspect)
                && found.decided_by().is_some_and(|by| {
                    !is_given(by) && debt.consumed.iter().all(|it| it.hint.known_name() != by)
                })
        };
        !item.hint.known_name().is_class()
            && !self.later.iter().eq(debt.hints.iter().copied())
            && Aspect::ALL.iter().any(is_changed)
    }

    fn settle(&self, story: Explanation, debt: &Debt<&Item>) -> Explanation {
        let lacks = |it: &&&Item| !self.later.contains(it);
        let is_owed = |it: &&Item| {
            debt.hints.contains(it)
                || debt.consumed.contains(it)
                || debt.marks.iter().chain(&debt.allowed).any(|mark| *mark == it.name)
                || is_own_mark(&it.name)
        };
        let is_unmarked = |mark: &&str| self.later.iter().all(|it| it.name != *mark);
        Explanation {
            consumed: debt
                .consumed
                .iter()
                .chain(&debt.replaced)
                .filter(lacks)
                .map(|it| Item::clone(it))
                .collect(),
            missing: debt
                .hints
                .iter()
                .filter(|it| lacks(it) || self.is_hidden(it, debt))
                .map(|it| Item::clone(it))
                .collect(),
            missing_marks: debt.marks.iter().copied().filter(is_unmarked).collect(),
            extra: self.later.iter().filter(|it| !is_owed(it)).cloned().collect(),
            ..story
        }
    }
}
