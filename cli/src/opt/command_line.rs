//! opt's command line, taken apart. opt takes a flag with one dash or two, and its value after `=`
//! or as the next word.

use super::pipeline;
use irlaw_ir::Error;
use std::path::{Path, PathBuf};

/// The flags that say what a module is for.
const TARGET: [&str; 5] = ["mtriple", "mattr", "mcpu", "march", "data-layout"];

/// The flags that only decide what is printed or written, and where. A `*` stands for any text.
const OUTPUT: [&str; 25] = [
    "S",
    "o",
    "f",
    "disable-output",
    "debug",
    "debug-only",
    "debug-pass*",
    "debugify-export",
    "exec-on-ir-change",
    "filter-passes",
    "filter-print-funcs",
    "info-output-file",
    "ir-dump-directory",
    "module-hash",
    "module-summary",
    "opt-bisect-print-ir-path",
    "pass-remarks*",
    "print-*",
    "stats*",
    "thin-link-bitcode-file",
    "thinlto-bc",
    "thinlto-split-lto-unit",
    "time-passes*",
    "time-trace*",
    "verify-di-preserve-export",
];

/// The flags with which opt answers a question, and runs no pass.
const QUESTIONS: [&str; 5] = ["version", "h", "help*", "print-passes", "print-pipeline-passes"];

/// Common flags that are known to take a value, and known to take none. After any other, the next
/// word is a value unless it names a module.
const VALUED: [&str; 6] = ["o", "p", "passes", "pass-remarks-output", "*-file", "*-filename"];
const SWITCHES: [&str; 4] = ["S", "f", "disable-output", "O*"];

const NO_VERIFIER: &str = "-disable-verify";

/// All that decides what opt makes of a module.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Invocation {
    /// Empty if there is none, or if flags name passes of the old pass manager.
    pub pipeline: String,
    /// Each as `-name` or `-name=value`.
    pub flags: Vec<String>,
    /// Where opt runs, if not in the current folder.
    pub folder: Option<PathBuf>,
}

#[derive(Debug, Default)]
pub struct CommandLine {
    pub invocation: Invocation,
    /// The index of each word that is no flag and no value. opt takes at most one, its input.
    pub operands: Vec<usize>,
    /// The value of `-o`.
    pub output: Option<String>,
    pub is_question: bool,
}

impl CommandLine {
    pub fn parse(words: &[String]) -> CommandLine {
        let (mut line, mut words) = (CommandLine::default(), words.iter().enumerate().peekable());
        while let Some((at, word)) = words.next() {
            if word == "--" {
                line.operands.extend(words.by_ref().map(|it| it.0));
            } else if let Some((name, attached)) = split(word) {
                let is_value = |(_, next): &(usize, &String)| {
                    let is_plain = !next.starts_with('-') && !is_among(name, &SWITCHES);
                    let is_input = || line.operands.is_empty() && names_module(next);
                    is_among(name, &VALUED) || is_among(name, &TARGET) || is_plain && !is_input()
                };
                let value = attached.or_else(|| words.next_if(is_value).map(|it| it.1.as_str()));
                line.add(name, value);
            } else {
                line.operands.push(at);
            }
        }
        line
    }

    fn add(&mut self, name: &str, value: Option<&str>) {
        self.is_question |= is_among(name, &QUESTIONS) && !matches!(value, Some("0" | "false"));
        match (name, value) {
            ("o", _) => self.output = value.map(str::to_owned),
            ("p" | "passes", Some(passes)) => self.invocation.pipeline = passes.to_owned(),
            _ if is_among(name, &OUTPUT) => {}
            (_, None) if pipeline::expand(name) != name => {
                self.invocation.pipeline = pipeline::expand(name);
            }
            (_, None) => self.invocation.flags.push(format!("-{name}")),
            (_, Some(value)) => self.invocation.flags.push(format!("-{name}={value}")),
        }
    }
}

impl Invocation {
    /// What `--passes` and `--opt-arg` ask for.
    pub fn of_user(passes: &str, flags: &[String]) -> Result<Invocation, Error> {
        let line = CommandLine::parse(flags);
        let stray = line.operands.first().map(|at| format!("`{}` is not a flag", flags[*at]));
        let has_passes = !line.invocation.pipeline.is_empty();
        match stray.or(has_passes.then(|| "name passes with `--passes`".into())) {
            Some(cause) => Err(Error::in_file("--opt-arg", cause)),
            None => Ok(line.invocation.with_pipeline(&pipeline::expand(passes))),
        }
    }

    pub fn words(&self) -> Vec<String> {
        let passes = (!self.pipeline.is_empty()).then(|| format!("-passes={}", self.pipeline));
        passes.into_iter().chain(self.flags.iter().cloned()).collect()
    }

    pub fn with_pipeline(&self, pipeline: &str) -> Invocation {
        Invocation { pipeline: pipeline.to_owned(), ..self.clone() }
    }

    pub fn with_flags(mut self, flags: impl IntoIterator<Item = String>) -> Invocation {
        self.flags.extend(flags);
        self
    }

    /// The same reading of a module, and no pass.
    pub fn without_passes(&self) -> Invocation {
        match self.pipeline.is_empty() {
            true => Invocation { flags: self.target_flags().cloned().collect(), ..self.clone() },
            false => self.with_pipeline(""),
        }
    }

    /// Whether opt surely only reads and prints. A flag with no value may be a pass of the old kind.
    pub fn runs_no_pass(&self) -> bool {
        pipeline::passes(&self.pipeline).all(|pass| pass == "verify")
            && self.flags.iter().all(|flag| flag.contains('=') || flag == NO_VERIFIER)
    }

    pub fn without_verifier(&self) -> Invocation {
        self.clone().with_flags([NO_VERIFIER.to_owned()])
    }

    pub fn target_flags(&self) -> impl Iterator<Item = &String> {
        self.flags.iter().filter(|flag| split(flag).is_some_and(|it| is_among(it.0, &TARGET)))
    }

    /// Whether one of its flags has the name of `flag`.
    pub fn has_flag_like(&self, flag: &str) -> bool {
        let name = |flag| split(flag).map(|it| it.0);
        self.flags.iter().any(|own| name(own) == name(flag))
    }

    /// Whether it makes opt load a library or start a viewer.
    pub fn runs_other_code(&self) -> bool {
        let is_foreign = |name: &str| is_among(name, &["load", "load-pass-plugin", "*view*"]);
        self.flags.iter().filter_map(|flag| split(flag)).any(|it| is_foreign(it.0))
            || pipeline::passes(&self.pipeline).any(is_foreign)
    }
}

/// The name of a flag, and the value that is attached to it.
fn split(word: &str) -> Option<(&str, Option<&str>)> {
    let rest = word.strip_prefix('-').filter(|rest| !rest.is_empty())?;
    let rest = rest.strip_prefix('-').unwrap_or(rest);
    Some(rest.split_once('=').map_or((rest, None), |(name, value)| (name, Some(value))))
}

fn is_among(name: &str, patterns: &[&str]) -> bool {
    patterns.iter().any(|pattern| match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
        (Some(_), Some(_)) => name.contains(pattern.trim_matches('*')),
        (Some(end), None) => name.ends_with(end),
        (None, Some(start)) => name.starts_with(start),
        (None, None) => name == *pattern,
    })
}

fn names_module(word: &str) -> bool {
    let has_module = || {
        let bytes = std::fs::read(word).unwrap_or_default();
        irlaw_ir::is_bitcode(&bytes) || bytes.windows(7).any(|it| it == b"define ")
    };
    word.ends_with(".ll")
        || word.ends_with(".bc")
        || word.starts_with("/dev/")
        || Path::new(word).is_file() && has_module()
}

#[cfg(test)]
mod tests {
    use super::CommandLine;

    /// The operands, a bar, and the words of the invocation.
    fn parse(line: &str) -> String {
        let words = Vec::from_iter(line.split(' ').map(str::to_owned));
        let CommandLine { operands, invocation, .. } = CommandLine::parse(&words);
        let operands = Vec::from_iter(operands.iter().map(|at| words[*at].as_str()));
        format!("{}|{}", operands.join(" "), invocation.words().join(" "))
    }

    #[test]
    fn values_are_told_from_the_input_and_output_flags_fall_away() {
        for (line, expected) in [
            ("-S a -o b.ll -p gvn", "a|-passes=gvn"),
            (
                "--O2 a --mattr -avx -mtriple x86_64",
                "a|-passes=default<O2> -mattr=-avx -mtriple=x86_64",
            ),
            ("-force-vector-width 4 -verify-each a.ll", "a.ll|-force-vector-width=4 -verify-each"),
            ("-debug-only gvn -debug-counter=a=1 -stats -o - -", "-|-debug-counter=a=1"),
            ("-summary-file a.bc -info-output-file - b.ll", "b.ll|-summary-file=a.bc"),
            ("-enable-vplan-native-path -S a.ll", "a.ll|-enable-vplan-native-path"),
            ("-slp-threshold -9 -print-after-all -- -a.ll", "-a.ll|-slp-threshold -9"),
        ] {
            assert_eq!(parse(line), expected);
        }
    }
}
