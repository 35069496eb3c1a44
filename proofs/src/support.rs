//! What each verdict of a law rests on, in words.

use crate::decide::{Finding, Report};
use crate::ground::Ground;
use crate::law::Verdict;

/// The configurations of one law that have one verdict on one ground.
pub struct Support {
    /// Empty if they are all that the law has.
    pub configurations: Vec<String>,
    pub verdict: Verdict,
    pub ground: Ground,
    /// "N and M up to 8", where the evidence does not cover the whole scope in each of them.
    pub sizes: Option<String>,
}

impl Support {
    pub fn of(report: &Report) -> Vec<Support> {
        let key = |it: &Finding| Some((it.verdict, it.ground?));
        let keys = std::collections::BTreeSet::from_iter(report.findings.iter().filter_map(key));
        let support = |&(verdict, ground): &(Verdict, Ground)| {
            let own = report.findings.iter().filter(|it| key(it) == Some((verdict, ground)));
            let names = own.clone().filter(|_| keys.len() > 1).map(|it| it.config.to_string());
            let level = own.filter_map(|it| it.up_to).min();
            let sizes =
                level.map(|it| format!("{} up to {it}", report.law.sizes.measured().join(" and ")));
            Support { configurations: names.collect(), verdict, ground, sizes }
        };
        keys.iter().map(support).collect()
    }
}

/// "proved for little with N and M up to 8, and rests on ..."
impl std::fmt::Display for Support {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.verdict.name())?;
        if !self.configurations.is_empty() {
            write!(f, " for {}", self.configurations.join(", "))?;
        }
        self.sizes.iter().try_for_each(|sizes| write!(f, " with {sizes}"))?;
        write!(f, ", and rests on {}", self.ground.words())
    }
}
