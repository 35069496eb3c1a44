//! Decides a finite law by its raw formulas, level by level. A size's *level* is the greater of its
//! `N` and `M`.

use super::{Case, Decision};
use crate::law::Verdict;
use irlaw_ir::template::Shape;
use irlaw_smt::solver::evidence::clause_count;
use std::collections::BTreeMap;

/// Each level up to this one is proved, whatever it costs.
const LEAST_LEVEL: i64 = 8;

/// The first and the last level that a verdict's evidence covers.
pub(crate) type Levels = [i64; 2];

fn by_level(case: &Case, sizes: &[Shape]) -> BTreeMap<i64, Vec<Shape>> {
    let mut levels = BTreeMap::<_, Vec<_>>::new();
    for size in sizes {
        levels.entry(case.law.sizes.level(size)).or_default().push(size.clone());
    }
    levels
}

/// Goes up from the level `first` until the CNFs would have more than `budget` clauses, or past the
/// level `last`. A refutation keeps only the evidence of its own level.
pub(super) fn climb(
    case: &mut Case,
    sizes: &[Shape],
    [first, last]: Levels,
    budget: usize,
) -> Result<(Decision, Levels), super::Fault> {
    let (mut decision, mut reached) = (None::<Decision>, first);
    for (&level, sizes) in by_level(case, sizes).range(first..).take_while(|it| *it.0 <= last) {
        let is_optional = level > LEAST_LEVEL && decision.is_some();
        if is_optional && clauses(&case.oracle.files) > budget {
            break;
        }
        let before = std::mem::take(&mut case.oracle.files);
        let own = case.decide(sizes)?;
        let is_over = clauses(&before) + clauses(&case.oracle.files) > budget;
        if own.verdict == Verdict::Refuted {
            return Ok((own, [level; 2]));
        } else if is_optional && (is_over || own.verdict == Verdict::Unknown) {
            case.oracle.files = before;
            break;
        } else if own.verdict == Verdict::Unknown {
            return Ok((own, [level; 2]));
        }
        case.oracle.files.extend(before);
        (decision, reached) =
            (decision.into_iter().chain([own]).max_by_key(|it| it.verdict), level);
    }
    let no_size = || Decision::new(Verdict::Unknown, "no size has these levels");
    Ok((decision.unwrap_or_else(no_size), [first, reached]))
}

fn clauses(files: &crate::Files) -> usize {
    files.iter().filter(|file| file.0.ends_with(".cnf")).map(|file| clause_count(file.1)).sum()
}
