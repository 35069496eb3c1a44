//! A solver that keeps evidence, and one that answers from that evidence alone.
//!
//! A query's files are named by the hash of its SMT-LIB, so equal queries share them.

use crate::{Files, digest};
use irlaw_smt::solver::evidence::{self, Evidence, Style};
use irlaw_smt::solver::{Answer, Backend, Outcome, Query, Solver, Stop, run_script, smtlib};
use irlaw_smt::{BitVec, Bits, Model, Symbol, Term, lrat, post_order};
use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The time for one law in one configuration, and for rechecking one pair.
pub const PATIENCE: Duration = Duration::from_secs(300);

#[derive(Clone, Copy)]
pub enum Origin<'a> {
    /// Solve, and keep nothing.
    Solve,
    Record,
    /// Run no solver. The caller has checked each stored proof against its CNF.
    Replay(&'a Files),
    /// Record, but take Z3's stored answer to a script that has not changed.
    Renew(&'a Files),
}

pub struct Oracle<'a> {
    origin: Origin<'a>,
    pub style: Style,
    pub deadline: Instant,
    /// The evidence that has been made or used.
    pub files: Files,
    /// Why stored evidence did not answer a query.
    pub complaint: Option<String>,
}

impl<'a> Oracle<'a> {
    pub fn new(origin: Origin<'a>, style: Style) -> Self {
        Oracle {
            origin,
            style,
            deadline: Instant::now() + PATIENCE,
            files: Files::new(),
            complaint: None,
        }
    }

    pub fn keeps_files(&self) -> bool {
        !matches!(self.origin, Origin::Solve)
    }

    /// Whether some answer is only an outside solver's word.
    pub fn takes_on_trust(&self) -> bool {
        self.files.keys().any(|path| path.ends_with(".answer"))
    }

    /// Asks Z3 about a script over the integers.
    pub fn script(&mut self, stem: &str, script: String) -> Outcome {
        let is_same = |stored: &Files| {
            stored.get(&format!("{stem}.smt2")).is_some_and(|it| it.ends_with(&script))
        };
        let stored = match self.origin {
            Origin::Replay(stored) => Some(stored),
            Origin::Renew(stored) => Some(stored).filter(|it| is_same(it)),
            Origin::Solve | Origin::Record => None,
        };
        let outcome = match stored {
            Some(stored) => match self.take(stored, stem, "answer") {
                Ok("sat\n") => Outcome::Sat,
                Ok("unsat\n") => Outcome::Unsat,
                Ok(_) => Outcome::Unknown(self.complain(format!("{stem}.answer is no answer"))),
                Err(cause) => Outcome::Unknown(self.complain(cause)),
            },
            None => run_script(Backend::Z3, &script, self.deadline),
        };
        self.keep(stem, "answer", if outcome == Outcome::Sat { "sat\n" } else { "unsat\n" });
        self.keep_script(stem, outcome == Outcome::Sat, &script);
        outcome
    }

    /// Its first line tells another solver's user what the answer should be.
    pub fn keep_script(&mut self, stem: &str, is_sat: bool, script: &str) {
        let answer = if is_sat { "sat" } else { "unsat" };
        self.keep(stem, "smt2", format!("; expect: {answer}\n{script}"));
    }

    fn complain(&mut self, cause: String) -> Stop {
        Stop::Failed(self.complaint.get_or_insert(cause).clone())
    }

    fn keep(&mut self, stem: &str, extension: &str, text: impl Into<Arc<str>>) {
        self.files.insert(format!("{stem}.{extension}"), text.into());
    }

    fn take(&mut self, stored: &'a Files, stem: &str, extension: &str) -> Result<&'a str, String> {
        let text = stored.get(&format!("{stem}.{extension}"));
        let text = text
            .ok_or_else(|| format!("the inputs call for {stem}.{extension}, which is missing"))?;
        self.keep(stem, extension, text.clone());
        Ok(text)
    }

    fn record(&mut self, stem: &str, query: Query<'_>, deadline: Instant) -> Answer {
        let answer = match query.for_all {
            [] => match evidence::prove(query.assertions, self.style, deadline) {
                Ok(Evidence::Unsat(proof)) => {
                    if let Err(error) = lrat::check(&proof.cnf, &proof.lrat) {
                        return Answer::Unknown(Stop::Failed(format!("a proof fails: {error}")));
                    }
                    let facts = proof.refinements.to_string();
                    if !facts.is_empty() {
                        self.keep(stem, "facts", facts);
                    }
                    self.keep(stem, "cnf", proof.cnf);
                    self.keep(stem, "lrat", proof.lrat);
                    return Answer::Unsat;
                }
                Ok(Evidence::Sat(model)) => Answer::Sat(model),
                Err(stop) => Answer::Unknown(stop),
            },
            _ => Backend::Auto.solve(query, deadline),
        };
        match &answer {
            Answer::Sat(model) => self.keep(stem, "model", write_model(model)),
            Answer::Unsat => self.keep(stem, "answer", "unsat\n"),
            Answer::Unknown(_) => {}
        }
        answer
    }

    fn replay(
        &mut self,
        stored: &'a Files,
        stem: &str,
        query: Query<'_>,
    ) -> Result<Answer, String> {
        if let Ok(text) = self.take(stored, stem, "model") {
            let model = read_model(text).filter(|model| fits(model, query));
            return model
                .map(Answer::Sat)
                .ok_or_else(|| format!("{stem}.model does not satisfy its query"));
        }
        if !query.for_all.is_empty() {
            let is_unsat = self.take(stored, stem, "answer")? == "unsat\n";
            return is_unsat
                .then_some(Answer::Unsat)
                .ok_or_else(|| format!("{stem}.answer is no answer"));
        }
        let facts = self.take(stored, stem, "facts").unwrap_or("").parse();
        let facts = facts.map_err(|cause| format!("{stem}.facts: {cause}"))?;
        let (cnf, _) = (self.take(stored, stem, "cnf")?, self.take(stored, stem, "lrat")?);
        match evidence::dimacs(query.assertions, self.style, &facts, self.deadline) {
            Ok(fresh) if fresh == cnf => Ok(Answer::Unsat),
            Ok(_) => Err(format!("{stem}.cnf is not the CNF of its query")),
            Err(stop) => Err(format!("{stem}.cnf: {stop}")),
        }
    }
}

impl Solver for Oracle<'_> {
    fn solve(&mut self, query: Query<'_>, deadline: Instant) -> Answer {
        if !self.keeps_files() {
            return Backend::Auto.solve(query, deadline);
        }
        let about = if self.style == Style::Plain { "A raw formula" } else { "" };
        let script = smtlib(query, about, &|_| String::new());
        let stem = format!("queries/{}", &digest(&script)[..20]);
        let answer = match self.origin {
            Origin::Replay(stored) => {
                let answer = self.replay(stored, &stem, query);
                answer.unwrap_or_else(|cause| Answer::Unknown(self.complain(cause)))
            }
            _ => self.record(&stem, query, deadline),
        };
        // No evaluation can confirm a model for every value of a quantified variable.
        if !query.for_all.is_empty() && matches!(answer, Answer::Sat(_)) {
            self.keep(&stem, "answer", "sat\n");
        }
        if !matches!(answer, Answer::Unknown(_)) {
            self.keep_script(&stem, answer != Answer::Unsat, &script);
        }
        answer
    }
}

/// A line has a symbol, its arguments and its value: `s3 0x10:64 0xff:8`.
fn write_model(model: &Model) -> String {
    let line = |((symbol, args), value): (&(Symbol, Vec<BitVec>), &BitVec)| {
        let words = args.iter().chain([value]).map(|it| format!(" 0x{it:x}:{}", it.width()));
        format!("s{}{}\n", symbol.0, String::from_iter(words))
    };
    model.0.iter().map(line).collect()
}

fn read_model(text: &str) -> Option<Model> {
    let mut model = Model::default();
    for line in text.lines() {
        let mut words = line.strip_prefix('s')?.split(' ');
        let symbol = Symbol(words.next()?.parse().ok()?);
        let mut values: Vec<BitVec> = words.map(read_bits).collect::<Option<_>>()?;
        let value = values.pop()?;
        model.set(symbol, &values, value);
    }
    Some(model)
}

fn read_bits(word: &str) -> Option<BitVec> {
    let (digits, width) = word.strip_prefix("0x")?.split_once(':')?;
    let limb = |digits| u64::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
    let limbs: Vec<u64> = digits.as_bytes().rchunks(16).map(limb).collect::<Option<_>>()?;
    Some(BitVec::from_words(width.parse().ok().filter(|it| (1..=1 << 24).contains(it))?, &limbs))
}

fn fits(model: &Model, query: Query<'_>) -> bool {
    let declared = |term: Term| Some((term.symbol()?, term.width()));
    let widths: HashMap<_, _> =
        post_order(query.assertions).into_iter().filter_map(declared).collect();
    let mut values = model.evaluator();
    model.0.iter().all(|((symbol, _), value)| widths.get(symbol) == Some(&value.width()))
        && (!query.for_all.is_empty() || query.assertions.iter().all(|it| values.holds(*it)))
}
