//! `irlaw hints prove`.

use super::json;
use crate::output::{self, BAD, GOOD, STRONG, UNSURE, paint};
use crate::{files::Input, status::Status};
use irlaw_checker::hints::{
    Condition, Counterexample, Lists, Migration, Preservation, Trap, brief,
};
use irlaw_ir::{Error, Span, printable};
use irlaw_smt::solver::{Backend, Stop};
use irlaw_smt::{BitVec, Mode, scope};
use irlaw_spec::hints::{Dialect, Hint};
use serde_json::{Value as Json, json};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

#[derive(clap::Args)]
#[command(after_help = "\
With no rule file, irlaw's own migration is proved, and the other built-in ones between the two
dialects are shown after it. The exit status is the verdict of the first claim.

Examples:
  irlaw hints prove --from llvm23 --to llvm24
  irlaw hints prove --from llvm23 --to llvm24 --migration bitcode-upgrade
  irlaw hints prove examples/rules/rfc.toml --from llvm23 --to llvm24")]
pub struct Args {
    /// Your own rules
    #[arg(value_name = "RULES.toml")]
    rules: Option<PathBuf>,
    /// The dialect before the migration
    #[arg(long, value_name = "D")]
    from: Dialect,
    /// The dialect after it
    #[arg(long, value_name = "D")]
    to: Dialect,
    /// Only this built-in migration
    #[arg(long, value_name = "NAME", conflicts_with = "rules")]
    migration: Option<String>,
    /// The time for each claim
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// Print one JSON object for each claim
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Status, Error> {
    let migrations = match &args.rules {
        Some(path) => vec![read_rules(path, args)?],
        None => built_in(args)?,
    };
    let statuses = Vec::from_iter(migrations.iter().map(|migration| prove(args, migration)));
    Ok(statuses[0])
}

fn read_rules(path: &Path, args: &Args) -> Result<Migration, Error> {
    let source = Input::read(path)?.source;
    Migration::from_toml(source.name(), source.text(), args.from, args.to).map_err(|error| {
        Error::new(
            &source,
            Span { start: error.span.start as u32, end: error.span.end as u32 },
            error.message,
        )
    })
}

fn built_in(args: &Args) -> Result<Vec<Migration>, Error> {
    let mut all = Migration::built_in(args.from, args.to);
    let names = Vec::from_iter(all.iter().map(|migration| migration.name.as_str())).join(", ");
    all.retain(|migration| args.migration.as_ref().is_none_or(|name| *name == migration.name));
    if all.is_empty() {
        return Err(Error::in_file(
            "--migration",
            format!("from {} to {} there are: {names}", args.from, args.to),
        ));
    }
    Ok(all)
}

/// Proves what the migration claims. Unless that covers every list, goes on to find out what does hold.
fn prove(args: &Args, migration: &Migration) -> Status {
    let mut solver = Backend::Sat.solver();
    let deadline = || Instant::now() + Duration::from_secs(args.timeout.into());
    let report = Report { migration, json: args.json };
    report.heading();
    let mut claim = |lists| {
        let verdict = scope(Mode::Simplify, || migration.prove(lists, &mut *solver, deadline()));
        report.verdict(lists, &verdict);
        match verdict {
            Preservation::Proved => Status::Success,
            Preservation::Refuted(_) => Status::Finding,
            Preservation::Unknown(_) => Status::Undecided,
        }
    };
    let status = claim(migration.lists);
    if migration.lists == Lists::Every && status == Status::Finding {
        claim(Lists::Ordinary);
    }
    if migration.lists == Lists::Ordinary || status == Status::Finding {
        report.condition(&scope(Mode::Simplify, || migration.condition(&mut *solver, deadline())));
    }
    status
}

struct Report<'a> {
    migration: &'a Migration,
    json: bool,
}

impl Report<'_> {
    fn heading(&self) {
        let Migration { name, summary, from, to, .. } = self.migration;
        if !self.json {
            output::line(format!(
                "{}, {from} to {to}: {summary}\n",
                paint(STRONG, printable(name))
            ));
        }
    }

    /// Prints one claim: `more` in JSON, or else `lines`.
    fn claim(&self, claim: &str, scope: &str, verdict: &str, more: Json, lines: &[String]) {
        let Migration { name, from, to, .. } = self.migration;
        if self.json {
            let law = json!({
                "law": format!("{name}/{claim}"),
                "migration": name,
                "claim": claim,
                "from": from.name(),
                "to": to.name(),
                "verdict": verdict,
                "scope": scope,
            });
            return output::json(&json::extended(law, more));
        }
        let style = [("proved", GOOD), ("refuted", BAD)]
            .iter()
            .find(|it| it.0 == verdict)
            .map_or(UNSURE, |it| it.1);
        let details = lines
            .iter()
            .flat_map(|text| text.split('\n'))
            .map(|line| format!("    {line}").trim_end().to_owned() + "\n");
        output::line(format!(
            "  {claim}: {} ({scope})\n{}",
            paint(style, verdict),
            String::from_iter(details)
        ));
    }

    fn verdict(&self, lists: Lists, verdict: &Preservation) {
        let (more, lines) = match verdict {
            Preservation::Proved => (json!({}), Vec::new()),
            Preservation::Unknown(stop) => {
                (json!({"reason": stop.to_string()}), vec![stop.to_string()])
            }
            Preservation::Refuted(example) => {
                let module = format!("\n{}", example.module().trim_end());
                let more =
                    json!({"reason": changes(example), "counterexample": example_json(example)});
                (more, vec![format!("{}:", rewrite(example)), changes(example), module])
            }
        };
        self.claim(lists.name(), lists.scope(), verdict.name(), more, &lines);
    }

    fn condition(&self, condition: &Result<Condition, Stop>) {
        let (verdict, more, lines) = match condition {
            Err(stop) => ("unknown", json!({"reason": stop.to_string()}), vec![stop.to_string()]),
            Ok(condition) => {
                let trap = |trap: &Trap| {
                    json!({
                        "pattern": trap.pattern,
                        "ordinary": trap.ordinary,
                        "example": example_json(&trap.example),
                    })
                };
                let traps = Vec::from_iter(condition.traps.iter().map(trap));
                let more = json!({
                    "traps": traps,
                    "decides_ordinary_lists": condition.decides_ordinary_lists,
                });
                ("proved", more, self.condition_lines(condition))
            }
        };
        let limit = match self.migration.skips_followups() {
            true => "; no llvm.vectorizer.* name, and nothing to rewrite in a followup",
            false => "",
        };
        self.claim(
            "exact-condition",
            &(Lists::Every.scope().to_owned() + limit),
            verdict,
            more,
            &lines,
        );
    }

    fn condition_lines(&self, condition: &Condition) -> Vec<String> {
        if condition.traps.is_empty() {
            return vec!["Nothing ever changes.".to_owned()];
        }
        let mut lines = vec![
            "A list and all its parts keep their meaning exactly when it holds none of these:"
                .to_owned(),
        ];
        for trap in &condition.traps {
            lines.push(format!("{} {}", if trap.ordinary { '*' } else { '-' }, trap.pattern));
            lines.push(format!(
                "    [{}]: {}",
                hints(&trap.example.before).join("; "),
                changes(&trap.example)
            ));
        }
        lines.push(
            match (
                condition.traps.iter().any(|trap| trap.ordinary),
                condition.decides_ordinary_lists,
            ) {
                (false, _) => "No ordinary list holds one.",
                (true, true) => "An ordinary list changes if and only if it holds one marked *.",
                (true, false) => "An ordinary list changes only if it holds one marked *.",
            }
            .to_owned(),
        );
        if self.migration.skips_followups() {
            lines.push(
                "Besides, it skips followups, and an `llvm.vectorizer.*` name costs a \
             loop all its hints."
                    .to_owned(),
            );
        }
        lines
    }
}

fn hints(list: &[Hint<BitVec>]) -> Vec<String> {
    list.iter().map(brief).collect()
}

fn rewrite(example: &Counterexample) -> String {
    let place = if example.in_followup { "in a followup, " } else { "" };
    format!(
        "{place}[{}] becomes [{}]",
        hints(&example.before).join("; "),
        hints(&example.after).join("; ")
    )
}

fn changes(example: &Counterexample) -> String {
    Vec::from_iter(example.changes.iter().map(ToString::to_string)).join(", and ")
}

fn example_json(example: &Counterexample) -> Json {
    json!({
        "before": hints(&example.before),
        "after": hints(&example.after),
        "changes": Vec::from_iter(example.changes.iter().map(json::change)),
        "ir": example.module(),
    })
}
