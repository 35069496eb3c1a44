//! `irlaw completions` and `irlaw man`, which are both made from the definition of the flags.

use crate::files::io_error;
use crate::output;
use crate::status::Status;
use clap::Command;
use irlaw_ir::Error;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  irlaw completions bash > ~/.local/share/bash-completion/completions/irlaw
  irlaw completions fish > ~/.config/fish/completions/irlaw.fish")]
pub struct CompletionsArgs {
    /// The shell to write the script for
    shell: clap_complete::Shell,
}

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  irlaw man | man -l -
  irlaw man --out ~/.local/share/man/man1")]
pub struct ManArgs {
    /// Write a page for each command there: irlaw.1, irlaw-check.1, ...
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn completions(args: &CompletionsArgs, mut command: Command) -> Result<Status, Error> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "irlaw", &mut script);
    output::bytes(&script);
    Ok(Status::Success)
}

pub fn man(args: &ManArgs, command: Command) -> Result<Status, Error> {
    let command = command.disable_help_subcommand(true);
    if let Some(folder) = &args.out {
        let mut built = command;
        built.build();
        std::fs::create_dir_all(folder)
            .and_then(|()| write_pages(built, folder))
            .map_err(|error| io_error(&folder.display().to_string(), "cannot write", &error))?;
    } else {
        let mut page = Vec::new();
        clap_mangen::Man::new(command).render(&mut page).expect("a vector takes every write");
        output::bytes(&page);
    }
    Ok(Status::Success)
}

/// Writes the page of `command`, and of each under it.
fn write_pages(command: Command, folder: &Path) -> std::io::Result<()> {
    for inner in command.get_subcommands().filter(|it| !it.is_hide_set()) {
        write_pages(inner.clone(), folder)?;
    }
    let (man, mut page) = (clap_mangen::Man::new(command), Vec::new());
    man.render(&mut page)?;
    crate::atomic::write(&folder.join(man.get_filename()), &page)
}
