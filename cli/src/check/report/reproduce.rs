//! The `irlaw run` command that repeats one side of a counterexample.

use crate::check::Args;
use crate::check::finding::Finding;
use irlaw_checker::modules::global;
use irlaw_checker::refine::{Counterexample, Side};
use irlaw_ir::printable;
use irlaw_report::Named;
use std::ffi::{OsStr, OsString};
use std::path::Path;

/// The words of the command, or `None` if that side is in no file.
pub fn command(
    args: &Args,
    finding: &Finding,
    found: &Counterexample,
    side: Side,
) -> Option<Vec<OsString>> {
    let (_, options) = finding.direction.apply(finding.job.pair(), &args.options(finding.endian));
    let (execution, unroll) = match side {
        Side::Src => (&found.src, options.src_unroll),
        Side::Tgt => (&found.tgt, options.tgt_unroll),
    };
    let mut words = vec!["irlaw".into(), "run".into(), operand(finding.path(side)?)];
    let mut add = |flag: &str, value: &str| words.extend([flag.into(), value.into()]);
    let name = &finding.pair().side(side).function.name;
    add("--func", &if printable(name) == *name { name.to_string() } else { global(name) });
    finding.job.unit.shape.iter().for_each(|shape| add("--shape", &shape.joined(",")));
    found.scenario.arguments.iter().for_each(|value| add("--arg", value));
    found.scenario.settings.iter().chain(&execution.choices).for_each(|it| add("--set", it));
    add("--endian", finding.endian.name());
    if options.padding != Default::default() {
        add("--padding", options.padding.name());
    }
    if options.padding_at != Default::default() {
        add("--padding-at", options.padding_at.name());
    }
    unroll.inspect(|bound| add("--unroll", &bound.to_string()));
    Some(words)
}

/// A path that does not read as a flag.
pub fn operand(path: &Path) -> OsString {
    match path.as_os_str().as_encoded_bytes() {
        [b'-', _, ..] => Path::new(".").join(path).into(),
        _ => path.into(),
    }
}

pub fn shell_line(words: &[OsString]) -> String {
    Vec::from_iter(words.iter().map(|word| shell_word(word))).join(" ")
}

fn shell_word(word: &OsStr) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./+=,:@".contains(&byte);
    match word.to_str().filter(|text| printable(text) == *text) {
        Some(text) if text.bytes().all(is_plain) && !text.is_empty() && !text.starts_with('=') => {
            text.to_owned()
        }
        Some(text) => format!("'{}'", text.replace('\'', r"'\''")),
        None => {
            let escape = |byte: &u8| match is_plain(*byte) {
                true => char::from(*byte).to_string(),
                false => format!("\\{byte:03o}"),
            };
            format!("$'{}'", String::from_iter(word.as_encoded_bytes().iter().map(escape)))
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn words_stay_words() {
        let words = ["obj1+4", "", "<1, 2>", "it's", "$(x)", "a\n1"].map(Into::into);
        assert_eq!(super::shell_line(&words), r"obj1+4 '' '<1, 2>' 'it'\''s' '$(x)' $'a\0121'");
    }
}
