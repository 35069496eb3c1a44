//! Finds the `RUN` lines of a test, as lit does.

/// A line with several `%if` is read in at most this many ways.
const MOST_READINGS: usize = 64;

#[derive(Debug, PartialEq)]
pub struct RunLine {
    /// Where it begins, from 1.
    pub number: usize,
    /// The command, once for each way through its `%if`s, since lit's features are not known here.
    pub readings: Vec<String>,
}

/// A line that ends in a backslash goes on in the next that has the same keyword.
pub fn run_lines(test: &str) -> Vec<RunLine> {
    let (mut lines, mut definitions) = (Vec::new(), Vec::<(String, String)>::new());
    let mut open: Option<(usize, String)> = None;
    let texts = test.lines().flat_map(|line| line.split('\r'));
    for (number, line) in (1..).zip(texts).take_while(|it| !it.1.trim_end().ends_with(" END.")) {
        let found = |keyword| Some((line.find(keyword)?, keyword));
        let Some((at, keyword)) = ["RUN:", "DEFINE:"].into_iter().filter_map(found).min() else {
            continue;
        };
        let (number, start) = open.take().unwrap_or((number, String::new()));
        let text = start + line[at + keyword.len()..].trim();
        if let Some(start) = text.strip_suffix('\\') {
            open = Some((number, format!("{start} ")));
        } else if keyword == "RUN:" {
            let text = definitions.iter().rev().fold(text, substituted);
            lines.push(RunLine { number, readings: readings(text) });
        } else if let Some((name, value)) = text.split_once('=') {
            let definition = (name.trim().to_owned(), value.trim().to_owned());
            match definitions.iter_mut().find(|it| it.0 == definition.0) {
                Some(old) => *old = definition,
                None => definitions.push(definition),
            }
        }
    }
    lines.extend(open.map(|(number, text)| RunLine { number, readings: readings(text) }));
    lines
}

/// Definitions that double each other could fill the memory, so a long line gets no more.
fn substituted(text: String, (name, value): &(String, String)) -> String {
    let growth = text.matches(name.as_str()).count() * value.len();
    if name.starts_with("%{") && text.len() + growth < 1 << 20 {
        text.replace(name, value)
    } else {
        text
    }
}

fn readings(text: String) -> Vec<String> {
    let (mut open, mut done) = (vec![text], Vec::new());
    while let Some(text) = open.pop().filter(|_| done.len() < MOST_READINGS) {
        match branches(&text) {
            Some([then, otherwise]) => open.extend([otherwise, then]),
            None => done.push(text),
        }
    }
    done
}

/// The text with each side of its last `%if CONDITION %{ ... %} %else %{ ... %}`.
fn branches(text: &str) -> Option<[String; 2]> {
    let (front, rest) = text.rsplit_once("%if ")?;
    let (then, rest) = rest.split_once("%{")?.1.split_once("%}")?;
    let (otherwise, back) = match rest.trim_start().strip_prefix("%else") {
        Some(rest) => rest.split_once("%{")?.1.split_once("%}")?,
        None => ("", rest),
    };
    Some([then, otherwise].map(|branch| format!("{front}{branch}{back}")))
}

#[cfg(test)]
mod tests {
    #[test]
    fn continuations_definitions_and_conditions_are_resolved() {
        let test = "; DEFINE: %{p} = gvn\r\n; DEFINE: %{o} = opt \\\n; DEFINE: -p %{p}\n\
                    // RUN: %{o} \\\n\n;RUN: a\n; REDEFINE: %{p} = dce\n\
                    ; RUN: %{o} %if x %{b%} %else %{c%if y %{d%}%}\n; END.\n; RUN: never";
        let lines = super::run_lines(test).into_iter().map(|mut line| {
            line.readings.sort();
            line.readings.dedup();
            let words = line.readings.join(" / ");
            format!("{}: {}", line.number, Vec::from_iter(words.split_whitespace()).join(" "))
        });
        let expected = ["4: opt -p gvn a", "8: opt -p dce b / opt -p dce c / opt -p dce cd"];
        assert_eq!(Vec::from_iter(lines), expected);
    }
}
