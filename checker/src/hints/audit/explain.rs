//! Finds the transformations, among those of which there are signs, that best explain the hints of
//! an heir. What they leave unexplained is a finding.

use super::item::{Item, hints};
use super::signs::Sign;
use irlaw_spec::hints::{Debt, Dialect, Product, Transformation, is_own_mark};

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
        story.done.extend(followup.is_none().then_some(transformation));
        let is_forbidden = transformation.is_forbidden(self.dialect, &list, sign.has_lanes);
        story
            .overridden
            .extend((sign.is_sure && is_forbidden.is_surely(true)).then_some(transformation));
        let is_forced = transformation.is_forced(self.dialect, &list).is_surely(true);
        let debts = debt.after(product, followup, is_forced, |it: &&'a Item| it.name.as_str());
        debts.into_iter().map(|debt| (story.clone(), debt)).collect()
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
            missing: debt.hints.iter().filter(lacks).map(|it| Item::clone(it)).collect(),
            missing_marks: debt.marks.iter().copied().filter(is_unmarked).collect(),
            extra: self.later.iter().filter(|it| !is_owed(it)).cloned().collect(),
            ..story
        }
    }
}
