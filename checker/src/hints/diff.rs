//! Compares the loops of two modules, each in its dialect.

use super::compare::{Change, Side, changes};
use super::entry::{Entry, hints};
use super::followups::walk;
use super::loops::{Place, loop_id};
use super::matching::{Origin, Stage, match_loops};
use super::parallel::{self, coverage};
use irlaw_ir::{Error, Module};
use irlaw_smt::BitVec;
use irlaw_spec::hints::{Dialect, Hint, Name, rejects};
use rustc_hash::FxHashMap;

/// A change, and the path of the followup in which it is. The path is empty for the loop itself.
pub type Changes = Vec<(String, Change)>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoopDiff {
    /// In the second module, unless only the first has the loop.
    pub place: Place,
    pub changes: Changes,
}

impl LoopDiff {
    /// Whether anything changed but on purpose.
    pub fn is_finding(&self) -> bool {
        self.changes.iter().any(|(_, change)| !change.is_intended())
    }
}

/// Each loop of `after` is compared with the loop that it comes from.
pub fn diff(
    before: &Module,
    from: Dialect,
    after: &Module,
    to: Dialect,
) -> Result<Vec<LoopDiff>, Error> {
    let mut comparison = Comparison::new([before, after], from, to);
    let (old, new) = (Stage::new(before), Stage::new(after));
    let matching = match_loops(&old, &new);
    let whole = |place, change| LoopDiff { place, changes: vec![(String::new(), change)] };
    let mut all = Vec::new();
    for (origin, one) in old.loops.iter().enumerate() {
        if matching.is_doubtful[origin] {
            all.push(whole(one.place(before), Change::Unmatched));
        } else if matching.heirs[origin].is_empty() {
            all.push(whole(one.place(before), Change::Lost("the loop".to_owned())));
        }
        for &heir in &matching.heirs[origin] {
            let (other, place) = (&new.loops[heir], new.loops[heir].place(after));
            let nodes = Entry::reachable(after, other.latches.iter().filter_map(|it| loop_id(it)));
            if let Some(node) = nodes.iter().find(|it| rejects(to, &it.hint).is_surely(true)) {
                all.push(whole(place, Change::Rejected(node.brief(after))));
                continue;
            }
            let mut changes = comparison.of_loop(one.entries(before), other.entries(after))?;
            let parallel = parallel::changes(&coverage(&old, origin), &coverage(&new, heir));
            changes.extend(parallel.map(|change| (String::new(), change)));
            all.push(LoopDiff { place, changes });
        }
    }
    for (other, origin) in new.loops.iter().zip(&matching.origins) {
        all.extend(match origin {
            Origin::Loop(..) => None,
            Origin::Unknown(_) => Some(whole(other.place(after), Change::Unmatched)),
            Origin::New => Some(whole(other.place(after), Change::Gained("the loop".to_owned()))),
        });
    }
    Ok(all)
}

/// Compares loops. Most have the same few lists of hints, so it remembers its answers.
pub(super) struct Comparison<'m> {
    modules: [&'m Module; 2],
    from: Dialect,
    to: Dialect,
    known: FxHashMap<[Vec<Hint<BitVec>>; 2], Vec<Change>>,
}

impl<'m> Comparison<'m> {
    pub fn new(modules: [&'m Module; 2], from: Dialect, to: Dialect) -> Self {
        Comparison { modules, from, to, known: FxHashMap::default() }
    }

    pub fn of_loop(
        &mut self,
        before: Vec<Entry<'m>>,
        after: Vec<Entry<'m>>,
    ) -> Result<Changes, Error> {
        let mut all = Vec::new();
        for pair in walk(self.modules, [before, after])? {
            let changes = match &pair.lists {
                [Some(before), Some(after)] => self.of_list(before, after),
                [Some(_), None] => vec![Change::Lost("the followup".to_owned())],
                [None, _] => vec![Change::Gained("the followup".to_owned())],
            };
            all.extend(changes.into_iter().map(|change| (pair.path.clone(), change)));
        }
        Ok(all)
    }

    /// To give an `llvm.vectorizer.*` node its modern name is to ask for its effect, so where those
    /// names have gone, the old list is read as if it had the modern ones.
    pub fn of_list(&mut self, before: &[Entry], after: &[Entry]) -> Vec<Change> {
        let is_antique = |entry: &Entry| entry.modern_name().is_some();
        let renamed = before.iter().any(is_antique) && !after.iter().any(is_antique);
        let old =
            if renamed { before.iter().map(Entry::modern_hint).collect() } else { hints(before) };
        let specified = |mut list: Vec<Hint<BitVec>>| {
            list.retain(|hint| {
                hint.known_name() != Name::Other
                    || hint.known_form() == irlaw_spec::hints::Form::Null
            });
            list
        };
        let (from, to) = (self.from, self.to);
        let known = self.known.entry([specified(old), specified(hints(after))]);
        let mut all = known
            .or_insert_with_key(|[old, new]| changes(&Side(from, old), &Side(to, new)))
            .clone();
        if renamed {
            all.push(Change::Renamed);
        } else {
            all.extend(self.other_hints(before, after));
        }
        all
    }

    /// Hints outside the specification, such as `mustprogress`, must simply still be there.
    fn other_hints(&self, before: &[Entry], after: &[Entry]) -> Vec<Change> {
        fn others<'a>(list: &'a [Entry]) -> Vec<(Option<&'a str>, Option<u64>, usize)> {
            let is_other = |entry: &Entry| {
                entry.known_name() >= Name::TripCount
                    && entry.name.is_some_and(|it| !it.contains(".followup_"))
            };
            let keys = list.iter().enumerate().filter(|it| is_other(it.1));
            let mut keys = Vec::from_iter(
                keys.map(|(at, it)| (it.name, it.hint.known_integer().map(|it| it.1), at)),
            );
            keys.sort_unstable();
            keys
        }
        let (lists, keys) = ([before, after], [others(before), others(after)]);
        let only = |side: usize| {
            let (mine, theirs) = (&keys[side], &keys[1 - side]);
            let missing = mine.iter().filter(|key| {
                theirs.binary_search_by_key(&(key.0, key.1), |it| (it.0, it.1)).is_err()
            });
            missing.map(move |key| format!("`{}`", lists[side][key.2].brief(self.modules[side])))
        };
        only(0).map(Change::Lost).chain(only(1).map(Change::Gained)).collect()
    }
}
