//! Follows modules through the commands of a test, to each run of opt.

use super::script::run_lines;
use super::shell::{Stage, pipes};
use crate::files::Input;
use crate::opt::{CommandLine, Invocation};
use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// The programs that are known to leave the files that they are given as they are.
const READERS: [&str; 7] = ["FileCheck", "cmp", "diff", "grep", "llc", "lli", "not"];

/// A run of opt that a `RUN` line asks for.
#[derive(Clone, PartialEq)]
pub struct OptRun {
    pub input: Arc<[u8]>,
    /// Whether the input is the test itself.
    pub is_on_test: bool,
    pub invocation: Invocation,
}

/// What is in a file or a pipe.
#[derive(Clone)]
enum Content {
    Test,
    Bytes(Arc<[u8]>),
    OutputOf(OptRun),
    /// Why it is not known.
    Unknown(String),
}

/// The invocations of opt in a test, whatever their input is.
pub fn invocations(test: &str) -> Vec<Invocation> {
    let readings = run_lines(test).into_iter().flat_map(|line| line.readings);
    let stages = readings.flat_map(|reading| pipes(&reading)).flatten().flatten();
    let runs = stages.filter(|stage| program(stage) == "opt");
    runs.map(|stage| CommandLine::parse(&stage.words[1..]).invocation).collect()
}

/// For the number of each `RUN` line, a run of opt, or why it or a part of it is passed over. A run
/// is given once, however many lines ask for it. `folder` is empty, and takes the files of `%t`.
/// `run` gives opt's output, where another opt needs it.
pub fn obey(
    (path, test): (&Path, &Input),
    folder: &Path,
    run: &dyn Fn(&OptRun) -> Result<Vec<u8>, String>,
) -> Vec<(usize, Result<OptRun, String>)> {
    let path = std::path::absolute(path).unwrap_or(path.to_owned());
    let files = HashMap::from([(path.clone(), Content::Test)]);
    let text = test.source.text();
    let (test, current) = (text.as_bytes().into(), folder.to_owned());
    let mut shell = Shell { test, path, folder, current, files, run, outcomes: Vec::new() };
    let mut all: Vec<(usize, Result<OptRun, String>)> = Vec::new();
    for line in run_lines(text) {
        let followed = line.readings.iter().filter(|reading| shell.command(reading)).count();
        if shell.outcomes.is_empty() && followed == 0 {
            shell.outcomes.push(Err("it does not run opt".into()));
        }
        for outcome in shell.outcomes.drain(..) {
            let is_repeat = |old: &(usize, Result<OptRun, String>)| {
                old.1 == outcome && (outcome.is_ok() || old.0 == line.number)
            };
            if !all.iter().any(is_repeat) {
                all.push((line.number, outcome));
            }
        }
    }
    all
}

struct Shell<'a> {
    test: Arc<[u8]>,
    path: PathBuf,
    folder: &'a Path,
    current: PathBuf,
    /// The files that commands have written. Only the parts of `split-file` reach the disk.
    files: HashMap<PathBuf, Content>,
    run: &'a dyn Fn(&OptRun) -> Result<Vec<u8>, String>,
    outcomes: Vec<Result<OptRun, String>>,
}

/// The name of a stage's program, without a version: `opt` for `opt-22` and for `%opt`.
fn program(stage: &Stage) -> &str {
    let name = stage.words.first().map_or("", |word| word.trim_start_matches('%'));
    name.rsplit_once('-').filter(|it| it.1.parse::<u32>().is_ok()).map_or(name, |it| it.0)
}

impl Shell<'_> {
    /// Whether any of it splits the test.
    fn command(&mut self, command: &str) -> bool {
        let Some(pipes) = pipes(command) else {
            self.outcomes.push(Err("it has a quote or a redirection that does not end".into()));
            return false;
        };
        let splits = pipes.iter().flatten().any(|stage| program(stage) == "split-file");
        for pipe in pipes {
            let nothing = Content::Unknown("it names no input".into());
            pipe.iter().fold(nothing, |piped, stage| self.stage(stage, piped));
        }
        splits
    }

    /// What the stage prints.
    fn stage(&mut self, stage: &Stage, piped: Content) -> Content {
        let words = Vec::from_iter(stage.words.iter().skip(1).map(|word| self.substituted(word)));
        let line = CommandLine::parse(&words);
        let operands = Vec::from_iter(line.operands.iter().map(|at| words[*at].as_str()));
        let redirected = stage.stdin.as_ref().map(|file| self.substituted(file));
        let file = operands.first().copied().filter(|it| *it != "-").or(redirected.as_deref());
        let input = |shell: &Self| file.map_or(piped, |file| shell.read(file));
        let name = program(stage);
        let unknown = Content::Unknown(format!("its input comes from `{name}`, which is not run"));
        let printed = match (name, &operands[..]) {
            ("opt", _) => self.opt(&line, &words, input(self)),
            // opt reads text and bitcode alike.
            ("cat" | "llvm-as" | "llvm-dis", [] | [_]) if line.invocation.flags.is_empty() => {
                input(self)
            }
            ("cp", [from, to]) => {
                self.files.insert(self.current.join(to), self.read(from));
                unknown
            }
            ("cd", [folder]) => {
                self.current = self.current.join(folder);
                unknown
            }
            ("split-file", _) => {
                let mut paths = words.iter().filter(|word| !word.starts_with('-'));
                let split = self.split(paths.next(), paths.next());
                self.outcomes.extend(split.err().map(Err));
                unknown
            }
            _ => {
                let is_opt = |word: &String| word.rsplit(['/', '(', '`']).next() == Some("opt");
                let how = if stage.words.first().is_some_and(is_opt) { "as" } else { "through" };
                let wrapped =
                    stage.words.iter().any(is_opt).then(|| format!("it runs opt {how} `{name}`"));
                self.outcomes.extend(wrapped.map(Err));
                let written = words.iter().filter(|_| !READERS.contains(&name));
                self.forget(written.map(|word| self.current.join(word)).collect(), &unknown);
                unknown
            }
        };
        let appended = stage.appended.iter().map(|file| self.current.join(self.substituted(file)));
        self.forget(appended.collect(), &Content::Unknown("its input is appended to".into()));
        let redirected = stage.stdout.as_ref().map(|file| self.substituted(file));
        for file in line.output.into_iter().chain(redirected).filter(|file| file != "-") {
            self.files.insert(self.current.join(file), printed.clone());
        }
        printed
    }

    /// Takes those of `paths` that are in `%t` to have been changed.
    fn forget(&mut self, paths: Vec<PathBuf>, unknown: &Content) {
        let changed = paths.into_iter().filter(|path| path.starts_with(self.folder));
        self.files.extend(changed.map(|path| (path, unknown.clone())));
    }

    fn opt(&mut self, line: &CommandLine, words: &[String], input: Content) -> Content {
        let folder = Some(&self.current).filter(|it| it.starts_with(self.folder) && it.is_dir());
        let folder = Some(folder.map_or(self.folder, PathBuf::as_path).to_owned());
        let invocation = Invocation { folder, ..line.invocation.clone() };
        let is_on_test = matches!(input, Content::Test);
        let unresolved = words.iter().find(|word| word.starts_with('@') || word.contains("%{"));
        let input = match unresolved {
            _ if line.is_question => Err("it runs no pass".to_owned()),
            _ if invocation.runs_other_code() => Err("it has opt load or start other code".into()),
            _ if line.operands.len() > 1 => Err("it has a word that irlaw cannot place".into()),
            Some(word) => Err(format!("`{word}` is not defined in the test")),
            None => self.bytes(input),
        };
        let outcome = input.map(|input| OptRun { input, is_on_test, invocation });
        self.outcomes.push(outcome.clone());
        let lost = |_| Content::Unknown("its input comes from an opt that is passed over".into());
        outcome.map_or_else(lost, Content::OutputOf)
    }

    fn bytes(&self, content: Content) -> Result<Arc<[u8]>, String> {
        match content {
            Content::Test => Ok(self.test.clone()),
            Content::Bytes(bytes) => Ok(bytes),
            Content::OutputOf(run) => match (self.run)(&run) {
                Ok(module) => Ok(module.into()),
                Err(_) => Err("its input comes from an opt that fails".into()),
            },
            Content::Unknown(why) => Err(why),
        }
    }

    fn read(&self, file: &str) -> Content {
        let path = self.current.join(file);
        let on_disk = || match Some(&path).filter(|it| it.is_file()).map(std::fs::read) {
            Some(Ok(bytes)) => Content::Bytes(bytes.into()),
            _ => {
                let name = path.file_name().unwrap_or_default().display();
                Content::Unknown(format!("its input `{name}` cannot be read"))
            }
        };
        self.files.get(&path).cloned().unwrap_or_else(on_disk)
    }

    /// `split-file`. Each part keeps the line numbers that it has in the whole.
    fn split(&mut self, file: Option<&String>, folder: Option<&String>) -> Result<(), String> {
        let (file, folder) = file.zip(folder).ok_or("`split-file` needs a file and a folder")?;
        let whole = self.bytes(self.read(file))?;
        let mut parts = Vec::<(PathBuf, String)>::new();
        for (index, line) in String::from_utf8_lossy(&whole).lines().enumerate() {
            let rest = line.strip_prefix("//").or(line.get(1..));
            match (rest.and_then(|rest| rest.strip_prefix("--- ")), parts.last_mut()) {
                (Some(name), _) => {
                    parts.push((
                        self.current.join(folder).join(name.trim()),
                        "\n".repeat(index + 1),
                    ));
                }
                (None, Some(part)) => part.1.extend([line, "\n"]),
                (None, None) => {}
            }
        }
        parts.into_iter().try_for_each(|(path, text)| {
            let inner = path.strip_prefix(self.folder).ok();
            inner
                .filter(|it| it.components().all(|part| matches!(part, Component::Normal(_))))
                .ok_or("`split-file` would write outside of `%t`")?;
            let made = std::fs::create_dir_all(path.parent().unwrap_or(self.folder));
            self.files.remove(&path);
            made.and_then(|()| std::fs::write(&path, text))
                .map_err(|error| format!("a part cannot be written: {}", error.kind()))
        })
    }

    /// A word is substituted after it has been cut out, so a path may hold any character.
    fn substituted(&self, word: &str) -> String {
        let (above, temporary) = (self.path.parent().unwrap_or(&self.path), self.folder.join("t"));
        let mut pieces = word.split('%');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        while let Some(piece) = pieces.next() {
            let name = piece.strip_prefix('/').unwrap_or(piece);
            let path = match name.chars().next() {
                Some('s') => &self.path,
                Some('S' | 'p') => above,
                Some('t') => &temporary,
                Some('T') => self.folder,
                _ => {
                    // `%%` stands for one.
                    text.extend([
                        "%",
                        if piece.is_empty() { pieces.next().unwrap_or("") } else { piece },
                    ]);
                    continue;
                }
            };
            text.extend([&*path.to_string_lossy(), &name[1..]]);
        }
        text
    }
}
