//! The files of a test tree.

use crate::files::{self, Input, io_error};
use globset::{Glob, GlobBuilder, GlobSet};
use ignore::WalkBuilder;
use irlaw_checker::hints::{Document, Kind};
use irlaw_ir::Error;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Tree {
    /// Modules, tests in any language, folders of them, or `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Leave out the files and folders whose path ends like this, such as `Inputs` or `X86/*.mir`;
    /// may be repeated
    #[arg(long, value_name = "GLOB", value_parser = glob)]
    exclude: Vec<Glob>,
}

fn glob(text: &str) -> Result<Glob, globset::Error> {
    let text = text.trim_start_matches("./").trim_end_matches('/');
    let anywhere = if text.starts_with('/') { "" } else { "**/" };
    GlobBuilder::new(&format!("{anywhere}{text}")).literal_separator(true).build()
}

impl Tree {
    /// Gives `work` each file that is named, and each text file in a folder that is named, in
    /// sorted order. What a `.gitignore` lists is left out of a folder.
    pub fn visit(
        &self,
        mut work: impl FnMut(Result<(&Input, &Document), Error>),
    ) -> Result<(), Error> {
        let excluded = GlobSet::new(&self.exclude)
            .map_err(|it| Error::in_file("--exclude", it.to_string()))?;
        for path in &self.files {
            if path.as_os_str() != "-" && path.is_dir() {
                let mut has_test = !self.exclude.is_empty();
                for input in walk(path, excluded.clone()) {
                    has_test |= give(input, false, &mut work) != Some(Kind::Prose);
                }
                if !has_test {
                    let cause = "there is no `.ll` file or other test in this folder";
                    work(Err(Error::in_file(&files::name(path), cause)));
                }
            } else if !path.ancestors().any(|it| excluded.is_match(it)) {
                give(Input::read(path), true, &mut work);
            }
        }
        Ok(())
    }
}

fn give(
    input: Result<Input, Error>,
    is_named: bool,
    work: &mut impl FnMut(Result<(&Input, &Document), Error>),
) -> Option<Kind> {
    let input = input.map_err(|error| work(Err(error))).ok()?;
    let document = Document::new(&input.source, is_named);
    work(Ok((&input, &document)));
    Some(document.kind)
}

fn walk(folder: &Path, excluded: GlobSet) -> impl Iterator<Item = Result<Input, Error>> {
    let real = folder.canonicalize().unwrap_or(folder.to_owned());
    // Inside a repository, no `.gitignore` above its root counts.
    let is_in_repository = real.ancestors().any(|it| it.join(".git").exists());
    let mut builder = WalkBuilder::new(folder);
    builder.hidden(false).ignore(false).git_global(false).require_git(is_in_repository);
    builder.sort_by_file_name(Ord::cmp);
    builder.filter_entry(move |it| it.file_name() != ".git" && !excluded.is_match(it.path()));
    builder.build().filter_map(move |entry| {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                return Some(Err(io_error(
                    &files::name(folder),
                    "cannot list",
                    &std::io::Error::other(error),
                )));
            }
        };
        let path = entry.path();
        let is_seen_anyway =
            entry.path_is_symlink() && path.canonicalize().is_ok_and(|it| it.starts_with(&real));
        // A broken link to a module is kept, so that reading it gives an error.
        let is_wanted = path.is_file() || !path.exists() && files::is_ll(path);
        (is_wanted && !is_seen_anyway).then(|| Input::read_if_text(path).transpose())?
    })
}
