//! Turns the flags of `alive-tv` into irlaw's. LLVM's tools take a flag with one dash or two, and
//! its value after `=` or as the next argument.

use super::args::MAX_SECONDS;
use std::ffi::OsString;

#[derive(Clone, Copy)]
enum Flag {
    /// irlaw has it, by this name.
    Switch(&'static str),
    Valued(&'static str),
    Milliseconds,
    /// It only tunes or traces Alive2.
    IgnoredSwitch,
    IgnoredValued,
    /// irlaw behaves as with its default. The text says what irlaw lacks.
    RefusedSwitch(&'static str),
    RefusedValued(Option<&'static str>, &'static str),
}

fn lookup(name: &str) -> Option<Flag> {
    use Flag::*;
    const REDIRECT: &str = "irlaw reports to standard output, so redirect that";
    Some(match name {
        "func" => Valued("func"),
        "src-fn" => Valued("src-fn"),
        "tgt-fn" => Valued("tgt-fn"),
        "src-unroll" => Valued("src-unroll"),
        "tgt-unroll" => Valued("tgt-unroll"),
        "passes" => Valued("passes"),
        // Its value may look like any of these.
        "opt-arg" => Valued("opt-arg"),
        "smt-bench" => Valued("emit-smt"),
        "smt-to" => Milliseconds,
        "always-verify" => Switch("always-verify"),
        "bidirectional" => Switch("bidirectional"),
        "disable-undef-input" => Switch("disable-undef-input"),
        "disable-poison-input" => Switch("disable-poison-input"),
        "exit-on-error" => Switch("fail-fast"),
        "quiet" => Switch("quiet"),
        "help" => Switch("help"),
        "smt-stats" | "time-verify" => Switch("stats"),
        "se-verbose" | "smt-log" | "smt-verbose" | "tactic-verbose" | "dbg" | "dot" => {
            IgnoredSwitch
        }
        "alias-stats" | "cache" | "cache-allow-version-mismatch" => IgnoredSwitch,
        "save-ir" | "overwrite-reports" => IgnoredSwitch,
        "smt-max-mem" | "smt-random-seed" | "cache-port" => IgnoredValued,
        "tgt-is-asm" => RefusedSwitch("irlaw has no assembly semantics"),
        "disallow-ub-exploitation" => RefusedSwitch("irlaw lets a rewrite use undefined behaviour"),
        "fail-src-ub" => RefusedSwitch("irlaw proves such a rewrite, and marks the proof vacuous"),
        "skip-smt" | "assume-cache-hit" => RefusedSwitch("irlaw gives no verdict without checking"),
        "max-offset-in-bits" | "max-sizet-in-bits" => {
            RefusedValued(Some("64"), "irlaw takes this width from the data layout")
        }
        "o" | "report-dir" => RefusedValued(None, REDIRECT),
        _ => return None,
    })
}

/// The whole command line, with the flags of `irlaw check` in irlaw's spelling.
pub fn translate(words: impl IntoIterator<Item = OsString>) -> Result<Vec<OsString>, String> {
    let mut words = words.into_iter();
    let mut result = Vec::from_iter(words.by_ref().take(2));
    if result.get(1).is_some_and(|command| command == "check") {
        while let Some(word) = words.next() {
            if word == "--" {
                result.push(word);
                break;
            }
            result.extend(translate_one(word, &mut words)?);
        }
    }
    result.extend(words);
    Ok(result)
}

fn translate_one(
    word: OsString,
    rest: &mut impl Iterator<Item = OsString>,
) -> Result<Option<OsString>, String> {
    let text = word.to_str().unwrap_or_default();
    let (spelling, attached) = text.split_once('=').map_or((text, None), |(a, b)| (a, Some(b)));
    let name = spelling.strip_prefix("--").or(spelling.strip_prefix('-'));
    let Some(flag) = name.and_then(lookup) else { return Ok(Some(word)) };
    let mut value = || {
        let value = attached.map(OsString::from).or_else(|| rest.next());
        value.ok_or(format!("`{spelling}` needs a value"))
    };
    let is_on = || match attached {
        None | Some("" | "1" | "true" | "True" | "TRUE") => Ok(true),
        Some("0" | "false" | "False" | "FALSE") => Ok(false),
        Some(other) => Err(format!("`{spelling}` is true or false, not `{other}`")),
    };
    let refuse = |why| Err(format!("`{spelling}` is not supported: {why}"));
    Ok(match flag {
        Flag::Switch(ours) => is_on()?.then(|| format!("--{ours}").into()),
        Flag::Valued(ours) => Some([format!("--{ours}=").into(), value()?].into_iter().collect()),
        Flag::Milliseconds => Some(timeout(spelling, &value()?)?.into()),
        Flag::IgnoredSwitch => is_on().map(|_| None)?,
        Flag::IgnoredValued => value().map(|_| None)?,
        Flag::RefusedSwitch(why) if is_on()? => return refuse(why),
        Flag::RefusedValued(default, why) if value()?.to_str() != default => return refuse(why),
        Flag::RefusedSwitch(_) | Flag::RefusedValued(..) => None,
    })
}

fn timeout(spelling: &str, value: &OsString) -> Result<String, String> {
    let seconds = match value.to_str().and_then(|text| text.parse::<u32>().ok()) {
        None => return Err(format!("`{spelling}` takes a whole number of milliseconds")),
        // To Z3, zero means no limit.
        Some(0) => f64::INFINITY,
        Some(milliseconds) => f64::from(milliseconds) / 1000.0,
    };
    Ok(format!("--timeout={}", seconds.min(MAX_SECONDS.into())))
}

#[cfg(test)]
mod tests {
    fn translate(line: &str) -> Result<String, String> {
        let words = super::translate(format!("irlaw {line}").split(' ').map(Into::into))?;
        Ok(words[1..].join(" ".as_ref()).into_string().unwrap())
    }

    #[test]
    fn flags_take_our_spelling() {
        for (theirs, ours) in [
            ("check -src-unroll=2 -tgt-unroll 3 a", "check --src-unroll=2 --tgt-unroll=3 a"),
            ("check -smt-to=1500 --smt-to 0", "check --timeout=1.5 --timeout=1000000"),
            ("check -quiet=false -disable-undef-input=1 -", "check --disable-undef-input -"),
            ("check -smt-max-mem 9 -dbg -tgt-is-asm=0 -max-sizet-in-bits=64 a", "check a"),
            ("check --func -quiet -- -quiet", "check --func=-quiet -- -quiet"),
            ("run --arg -quiet", "run --arg -quiet"),
        ] {
            assert_eq!(translate(theirs).unwrap(), ours);
        }
    }

    #[test]
    fn a_meaning_that_we_lack_is_an_error() {
        for flag in
            ["-tgt-is-asm", "-max-sizet-in-bits=32", "-o x", "-smt-to=1s", "-quiet=2", "-func"]
        {
            assert!(translate(&format!("check {flag}")).is_err(), "{flag}");
        }
    }
}
