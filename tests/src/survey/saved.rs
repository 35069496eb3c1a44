//! A saved run: irlaw's own JSON lines, with files named from the folder of pairs.

use super::pairs::{BEFORE, pass_of};
use crate::corpus::{self, Line};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::io;
use std::path::Path;

/// From the least weight to the most. A function gets its weightiest over the byte orders.
const VERDICTS: [&str; 7] =
    ["proved", "bounded", "unknown", "unsupported", "error", "refuted", CRASHED];
pub const CRASHED: &str = "crashed";

/// A test and a function in it. A verdict on a whole test has no function.
type Name = (String, String);

/// Each function's line, and for some the target whose intrinsics it calls.
pub struct Run(BTreeMap<Name, Line>, BTreeMap<Name, String>);

fn weight(line: &Line) -> Option<usize> {
    VERDICTS.iter().position(|verdict| *verdict == line.verdict)
}

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

/// The names under each cause, the commonest cause first.
fn by_cause<'a>(names: impl Iterator<Item = (String, &'a Name)>) -> Vec<(String, Vec<&'a Name>)> {
    let mut causes = BTreeMap::<String, Vec<&Name>>::new();
    names.for_each(|(cause, name)| causes.entry(cause).or_default().push(name));
    let mut causes = Vec::from_iter(causes);
    causes.sort_by_key(|(_, names)| std::cmp::Reverse(names.len()));
    causes
}

fn cause(line: &Line) -> String {
    format!("{}: {}", line.verdict, line.reason)
}

impl Run {
    pub fn read(path: &Path) -> io::Result<Run> {
        let run = std::fs::read_to_string(path).and_then(|text| Run::parse(&text));
        run.map_err(|error| io::Error::other(format!("{}: {error}", path.display())))
    }

    pub fn parse(text: &str) -> io::Result<Run> {
        let (mut run, mut families) = (BTreeMap::new(), BTreeMap::new());
        for mut line in corpus::lines(text)? {
            let json = line.json.take();
            let file = json["file"].as_str().unwrap_or_default();
            let name = (file.trim_end_matches(BEFORE).to_owned(), line.function.clone());
            families.extend(
                json["intrinsics"]
                    .as_str()
                    .map(|it| (name.clone(), format!("with intrinsics of {it}"))),
            );
            if run.get(&name).is_none_or(|earlier| weight(earlier) < weight(&line)) {
                run.insert(name, line);
            }
        }
        Ok(Run(run, families))
    }

    fn changed(&self) -> impl Iterator<Item = (&Name, &Line)> {
        self.0.iter().filter(|(_, line)| line.changed)
    }

    fn tests(&self) -> BTreeSet<&str> {
        self.0.keys().map(|name| name.0.as_str()).collect()
    }

    /// The verdicts on changed functions, by pass, by target and by cause.
    pub fn counts(&self) -> String {
        let mut passes = BTreeMap::<&str, [usize; VERDICTS.len()]>::new();
        for (name, line) in self.changed() {
            for pass in
                [pass_of(&name.0), "all"].into_iter().chain(self.1.get(name).map(String::as_str))
            {
                passes.entry(pass).or_default()[weight(line).unwrap_or(4)] += 1;
            }
        }
        let mut text = format!("{:<26}{:>8}", "pass", "changed");
        text.extend(VERDICTS.map(|verdict| format!("{verdict:>12}")));
        for (pass, counts) in passes {
            let total = counts.iter().sum();
            let _ = write!(text, "\n{pass:<26}{total:>8}");
            text.extend(counts.map(|count| format!("{count:>12}")));
            let _ = write!(text, "  {:.1}% proved", percent(counts[0], total));
        }
        text.push('\n');
        for (cause, names) in by_cause(self.changed().map(|(name, line)| (cause(line), name))) {
            let _ = write!(text, "\n{:>8}  {cause}", names.len());
        }
        text
    }

    /// Holds the refutations against `listed`, which has a heading and then a test, a function and
    /// a kind on each line. It gives a report, and how many are not listed or have crashed.
    pub fn audit(&self, listed: &str) -> io::Result<(String, usize)> {
        let entry = |line: &str| match Vec::from_iter(line.split('\t'))[..] {
            [test, function, kind] if !kind.is_empty() => Ok((
                (test.trim_end_matches(".ll").to_owned(), function.to_owned()),
                kind.to_owned(),
            )),
            _ => Err(io::Error::other(format!("no test, function and kind in {line:?}"))),
        };
        let listed = listed.lines().skip(1).map(entry).collect::<io::Result<BTreeMap<_, _>>>()?;
        let (mut text, mut faults, mut kinds) = (String::new(), 0, Vec::new());
        for (name @ (test, function), line) in &self.0 {
            let heading = match (line.verdict.as_str(), listed.get(name)) {
                ("refuted", Some(kind)) => {
                    kinds.push((kind.clone(), name));
                    continue;
                }
                ("refuted", None) | (CRASHED, _) => "not listed",
                (_, Some(_)) => "listed, but",
                _ => continue,
            };
            faults += usize::from(heading == "not listed");
            let _ = writeln!(text, "{heading}\t{test}\t{function}\t{}", cause(line));
        }
        for (kind, names) in by_cause(kinds.into_iter()) {
            let _ = writeln!(text, "{:>8}  refuted and listed: {kind}", names.len());
        }
        Ok((text, faults))
    }

    /// The functions of `tests` that have `verdict` here and not in `other`, by what they have there.
    fn only_here<'a>(
        &'a self,
        other: &Run,
        tests: &BTreeSet<&str>,
        verdict: &str,
    ) -> Vec<(String, Vec<&'a Name>)> {
        let here =
            self.0.iter().filter(|(name, it)| it.verdict == verdict && tests.contains(&*name.0));
        by_cause(here.filter_map(|(name, _)| {
            let there = other.0.get(name).or_else(|| other.0.get(&(name.0.clone(), String::new())));
            let is_same = there.is_some_and(|line| line.verdict == verdict);
            (!is_same).then(|| (there.map_or("no verdict".into(), cause), name))
        }))
    }

    /// What `new` has lost and gained, on the tests that both runs have.
    pub fn compared_with(&self, new: &Run) -> String {
        let (old_tests, new_tests) = (self.tests(), new.tests());
        let tests = &old_tests & &new_tests;
        let [only_old, only_new] = [old_tests, new_tests].map(|it| it.len() - tests.len());
        let mut text = format!(
            "{} tests are in both runs, {only_old} only in the old and {only_new} only in the new\n",
            tests.len()
        );
        for (verdict, noun) in
            [("proved", "proofs"), ("bounded", "bounded proofs"), ("refuted", "refutations")]
        {
            let had =
                self.changed().filter(|it| it.1.verdict == verdict && tests.contains(&*it.0.0));
            let had = had.count();
            for (change, tense, from, to) in
                [("lost", "now", self, new), ("gained", "were", new, self)]
            {
                let causes = from.only_here(to, &tests, verdict);
                let count = causes.iter().map(|(_, names)| names.len()).sum();
                let share = percent(count, had);
                let _ = writeln!(text, "\n{noun} {change}: {count} ({share:.2}% of {had})");
                for (cause, names) in causes {
                    let _ = writeln!(text, "{:>8}  {tense} {cause}", names.len());
                    let is_named = verdict == "refuted" || change == "lost";
                    for (test, function) in names.into_iter().filter(|_| is_named) {
                        let _ = writeln!(text, "            {test}\t{function}");
                    }
                }
            }
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(lines: &[(&str, &str, &str)]) -> Run {
        let line = |(test, function, verdict): &(&str, &str, &str)| {
            let (file, changed) = (format!("{test}{BEFORE}"), *function != "same");
            let json = serde_json::json!({
                "file": file, "function": function, "verdict": verdict, "reason": "why", "changed": changed
            });
            format!("{json}\n")
        };
        Run::parse(&String::from_iter(lines.iter().map(line))).unwrap()
    }

    #[test]
    fn a_changed_function_counts_once_with_its_weightiest_verdict() {
        let lines =
            [("GVN/a", "f", "refuted"), ("GVN/a", "f", "proved"), ("GVN/a", "same", "proved")];
        let counts = run(&lines).counts();
        let row = counts.lines().find(|line| line.starts_with("GVN")).unwrap();
        assert_eq!(
            Vec::from_iter(row.split_whitespace()).join(" "),
            "GVN 1 0 0 0 0 0 1 0 0.0% proved"
        );
        assert!(counts.ends_with("1  refuted: why"));
    }

    #[test]
    fn a_refutation_must_be_listed() {
        let run = run(&[("GVN/a", "f", "refuted"), ("GVN/b", "f", "refuted")]);
        let faults = |listed: &str| run.audit(&format!("heading\n{listed}")).ok().map(|it| it.1);
        assert_eq!(faults("GVN/a\tf\tkind"), Some(1));
        assert_eq!(faults("GVN/a\tf\tkind\nGVN/b\tf\tkind"), Some(0));
        assert_eq!(faults("GVN/a\tf\t"), None);
    }

    #[test]
    fn a_comparison_names_what_is_lost_in_the_tests_that_both_runs_have() {
        let proved =
            [("GVN/a", "f"), ("GVN/a", "g"), ("GVN/b", "f"), ("GVN/b", "g"), ("GVN/c", "f")];
        let old = run(&proved.map(|(test, function)| (test, function, "proved")));
        let new =
            run(&[("GVN/a", "f", "proved"), ("GVN/a", "g", "refuted"), ("GVN/b", "", "error")]);
        let text = old.compared_with(&new);
        for part in [
            "2 tests are in both runs, 1 only in the old",
            "proofs lost: 3 (75.00% of 4)\n       2  now error: why\n            GVN/b\tf\n",
            "refutations gained: 1",
            "1  were proved: why\n            GVN/a\tg\n",
        ] {
            assert!(text.contains(part), "{part} is not in {text}");
        }
    }
}
