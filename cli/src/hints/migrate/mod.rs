//! `irlaw hints migrate`.

mod summary;

use super::tree::Tree;
use crate::files::Input;
use crate::output;
use crate::status::Status;
use irlaw_checker::hints::{Document, Goal, Kind, Migrated, migrate};
use irlaw_ir::{Error, Level, printable};
use irlaw_report::count;
use irlaw_spec::hints::Dialect;
use summary::Summary;

#[derive(clap::Args)]
#[command(after_help = "\
Prints the new text, unless --write or --check is given. A file whose meaning no spelling keeps is
left alone, and the exit status is 1. The run ends with a list of what is left for a person.

Examples:
  irlaw hints migrate test/ --to llvm24 --write
  irlaw hints migrate test/ --to llvm24 --check --exclude Bitcode
  irlaw hints migrate new.ll --from llvm24 --to llvm23 > old.ll")]
pub struct Args {
    #[command(flatten)]
    tree: Tree,
    /// The dialect that all of the files are in [default: what each node's own form shows]
    #[arg(long, value_name = "D")]
    from: Option<Dialect>,
    /// The dialect to write
    #[arg(long, value_name = "D")]
    to: Dialect,
    /// Rewrite the files in place
    #[arg(long)]
    write: bool,
    /// Write nothing, and exit with 1 if an old spelling is left; otherwise print nothing
    #[arg(long, conflicts_with = "write")]
    check: bool,
    /// Also rewrite the nodes that no loop uses
    #[arg(long)]
    unused: bool,
}

pub fn run(args: &Args) -> Result<Status, Error> {
    let mut summary = Summary::default();
    args.tree.visit(|file| {
        match file.and_then(|(input, document)| one(args, input, document, &mut summary)) {
            Ok(()) => {}
            Err(error) => {
                summary.add_failure(&error);
                output::error(error);
            }
        }
    })?;
    let status = summary.status(args.check);
    if args.write || args.check && status != Status::Success {
        output::aside(summary.text(args.write));
    }
    Ok(status)
}

fn one(
    args: &Args,
    input: &Input,
    document: &Document,
    summary: &mut Summary,
) -> Result<(), Error> {
    let (source, name) = (&input.source, printable(input.source.name()));
    if args.write {
        input.check_writable()?;
    }
    let migrated =
        migrate(document, Goal { from: args.from, to: args.to, takes_unused: args.unused })?;
    let is_printed = !args.write && !args.check;
    let several = args.tree.files.len() > 1 || args.tree.files[0].is_dir();
    // Where nothing is rewritten, the summary has all that a note would say.
    let has_notes = migrated.edits > 0 || is_printed && !several;
    for finding in migrated.findings.iter().filter(|it| it.level != Level::Note || has_notes) {
        output::aside(source.snippet(&finding.as_message(), true) + "\n");
    }
    match &migrated.result {
        None => output::aside(format!("{name}: left alone")),
        Some(result) if is_printed => {
            let is_wanted = !several
                || migrated.edits > 0
                || matches!(document.kind, Kind::Module | Kind::IrTest);
            if is_wanted {
                several.then(|| output::line(format!("; {name}")));
                output::bytes(&result.bytes());
            }
        }
        Some(_) if migrated.edits == 0 => {}
        Some(result) if args.write => {
            input.write(result)?;
            output::line(format!("{name}: made {}", edits(&migrated, args)));
        }
        Some(_) => output::line(format!("{name}: needs {}", edits(&migrated, args))),
    }
    summary.add(document, &migrated);
    Ok(())
}

fn edits(migrated: &Migrated, args: &Args) -> String {
    let from = Vec::from_iter(migrated.from.iter().map(|it| it.name())).join(" and ");
    let way = if from.is_empty() { "for".to_owned() } else { format!("from {from} to") };
    format!("{} {way} {}", count(migrated.edits, "edit"), args.to)
}
