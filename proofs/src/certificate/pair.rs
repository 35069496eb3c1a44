//! The evidence for one refinement.

use super::Certificate;
use crate::config::{ENDIANS, PADDINGS, PLACES, name_of, named};
use crate::decide::verdict_of;
use crate::ground::Ground;
use crate::law::Verdict;
use crate::oracle::{Oracle, Origin, PATIENCE};
use crate::{Files, digest};
use irlaw_checker::refine::{self, Cache, Options, Pair, Program, ProofStep, check, export};
use irlaw_ir::Module;
use irlaw_smt::solver::evidence::Style;
use irlaw_smt::solver::{Query, Solver};
use irlaw_smt::{Bits, Mode, Room, Term, scope};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct PairEntry {
    pub label: String,
    pub src: Function,
    pub tgt: Function,
    options: Flags,
    pub verdict: Verdict,
    #[serde(default)]
    pub rests_on: Option<Ground>,
    /// The files that the verdict rests on.
    pub evidence: Vec<String>,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct Function {
    pub file: String,
    function: String,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
struct Flags {
    endian: Option<String>,
    padding: String,
    padding_at: String,
    undef_input: bool,
    poison_input: bool,
    src_unroll: Option<u32>,
    tgt_unroll: Option<u32>,
    max_vscale: u32,
    /// A certificate without this key is from before loops were proved.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    proves_loops: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    unsimplified: bool,
}

impl Flags {
    fn of(options: &Options) -> Flags {
        let Options { undef_input, poison_input, src_unroll, tgt_unroll, max_vscale, .. } =
            *options;
        let endian = options.endian.map(|endian| name_of(&ENDIANS, endian).to_owned());
        let padding = name_of(&PADDINGS, options.padding).to_owned();
        let padding_at = name_of(&PLACES, options.padding_at).to_owned();
        Flags {
            endian,
            padding,
            padding_at,
            undef_input,
            poison_input,
            src_unroll,
            tgt_unroll,
            max_vscale,
            proves_loops: !options.only_unrolls,
            unsimplified: options.unsimplified,
        }
    }

    fn options(&self) -> Option<Options> {
        let Flags { undef_input, poison_input, src_unroll, tgt_unroll, max_vscale, .. } = *self;
        let endian =
            self.endian.as_ref().map_or(Some(None), |name| named(&ENDIANS, name).map(Some))?;
        let (padding, padding_at) =
            (named(&PADDINGS, &self.padding)?, named(&PLACES, &self.padding_at)?);
        let timeout = PATIENCE;
        (1..=1 << 16).contains(&max_vscale).then_some(Options {
            endian,
            padding,
            padding_at,
            undef_input,
            poison_input,
            src_unroll,
            tgt_unroll,
            max_vscale,
            only_unrolls: !self.proves_loops,
            unsimplified: self.unsimplified,
            timeout,
            room: Room::ANY,
        })
    }
}

impl PairEntry {
    /// The question, from the stored inputs.
    pub fn question<'a>(
        &self,
        modules: &'a BTreeMap<&str, Module>,
    ) -> Result<(Pair<'a>, Options), String> {
        let program = |side: &Function| {
            let module =
                modules.get(&*side.file).ok_or_else(|| format!("{} is missing", side.file))?;
            let function = module.function(&side.function).filter(|it| it.body.is_some());
            let function =
                function.ok_or_else(|| format!("{} has no @{}", side.file, side.function))?;
            Ok::<_, String>(Program { module, function })
        };
        let options =
            self.options.options().ok_or_else(|| format!("{} has bad options", self.label))?;
        Ok((Pair { src: program(&self.src)?, tgt: program(&self.tgt)? }, options))
    }
}

/// The evidence for one pair.
pub struct Certified {
    pub certificate: Certificate,
    pub verdict: Verdict,
    /// The counterexample, the bound, or why there is no verdict.
    pub detail: String,
}

pub fn style(options: &Options) -> Style {
    if options.unsimplified { Style::Plain } else { Style::Clever }
}

impl Certificate {
    /// Checks `pair` with the solver that writes proofs. `label` must be fit for a file's name.
    pub fn of_pair(label: &str, pair: Pair, options: &Options) -> Certified {
        let mut oracle = Oracle::new(Origin::Record, style(options));
        let (verdict, detail) = gather(label, pair, options, &mut oracle);
        let certificate = Certificate::with_pair(label, pair, options, verdict, oracle.files);
        Certified { certificate, verdict, detail }
    }

    pub(super) fn with_pair(
        label: &str,
        pair: Pair,
        options: &Options,
        verdict: Verdict,
        mut files: Files,
    ) -> Certificate {
        let rests_on = Some(Ground::of(verdict, style(options), &files));
        let evidence = files.keys().cloned().collect();
        let [src, tgt] = [pair.src, pair.tgt].map(|Program { module, function }| {
            let file = format!("inputs/{}.ll", &digest(module.source.text())[..20]);
            files.entry(file.clone()).or_insert_with(|| module.source.text().into());
            Function { file, function: function.name.to_string() }
        });
        let entry = PairEntry {
            label: label.to_owned(),
            src,
            tgt,
            options: Flags::of(options),
            verdict,
            rests_on,
            evidence,
        };
        Certificate { laws: Vec::new(), pairs: vec![entry], files }
    }
}

/// Decides the pair, and leaves its evidence with the oracle.
pub fn gather(
    label: &str,
    pair: Pair,
    options: &Options,
    oracle: &mut Oracle,
) -> (Verdict, String) {
    let found = check(pair, options, oracle, &Cache::default()).verdict;
    let (mut verdict, mut detail) = verdict_of(&found);
    // No one formula says what these prove, and an unrolled one would say less.
    let is_in_parts = matches!(&found, refine::Verdict::Proved(it) if it.took(ProofStep::Induction) || it.took(ProofStep::Lockstep));
    if verdict <= Verdict::Bounded
        && !oracle.files.keys().any(|path| path.ends_with(".cnf"))
        && !oracle.takes_on_trust()
    {
        // The simplifier has turned the question into `false`, whose CNF is the empty clause.
        let deadline = oracle.deadline;
        scope(Mode::Fold, || oracle.solve(Query::new(&[Term::zero(1)]), deadline));
    }
    if verdict != Verdict::Unknown && !is_in_parts && !options.unsimplified {
        match export(
            pair,
            &Options { timeout: PATIENCE, ..options.clone() },
            Mode::Fold,
            found.basis(),
        ) {
            Ok(scripts) => {
                let [src, tgt] = [pair.src, pair.tgt].map(|it| digest(it.module.source.text()));
                let expectation = if verdict < Verdict::Refuted { "; expect: unsat\n" } else { "" };
                let heading =
                    format!("{expectation}; From the modules with SHA-256 {src} and {tgt}\n");
                let file = |(name, script): (String, String)| {
                    (format!("pairs/{label}.{name}.smt2"), (heading.clone() + &script).into())
                };
                oracle.files.extend(scripts.into_iter().map(file));
            }
            Err(_) if verdict == Verdict::Refuted => {}
            Err(stop) => (verdict, detail) = (Verdict::Unknown, verdict_of(&stop).1),
        }
    }
    match verdict {
        Verdict::Refuted => oracle
            .files
            .extend([(format!("pairs/{label}.counterexample"), format!("{detail}\n").into())]),
        Verdict::Unknown => oracle.files.clear(),
        Verdict::Proved | Verdict::Bounded => {}
    }
    (verdict, detail)
}
