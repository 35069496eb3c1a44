//! The part of the shell's language that lit has: quotes, pipes, lists and redirections.

/// One program of a pipe.
#[derive(Debug, Default, PartialEq)]
pub struct Stage {
    pub words: Vec<String>,
    /// The files after `<` and `>`.
    pub stdin: Option<String>,
    pub stdout: Option<String>,
    /// The file after `>>`.
    pub appended: Option<String>,
}

/// The pipes of a command, in order. `None` if a quote is not closed, or a file not named.
pub fn pipes(command: &str) -> Option<Vec<Vec<Stage>>> {
    let mut pipes = vec![vec![Stage::default()]];
    let mut tokens = tokens(command)?.into_iter();
    while let Some(token) = tokens.next() {
        let pipe = pipes.last_mut()?;
        let stage = pipe.last_mut()?;
        let mut file = || shlex::split(tokens.next()?)?.pop();
        match token {
            "|" | "|&" => pipe.push(Stage::default()),
            "&&" | "||" | ";" | "&" => pipes.push(vec![Stage::default()]),
            "<" => stage.stdin = Some(file()?),
            ">" | "1>" | "&>" => stage.stdout = Some(file()?),
            ">>" => stage.appended = Some(file()?),
            "2>" | "2>>" | "2>&" | "1>&" | ">&" => _ = file()?,
            word => stage.words.extend(shlex::split(word)?),
        }
    }
    pipes.retain(|pipe| pipe.iter().any(|stage| !stage.words.is_empty()));
    Some(pipes)
}

/// Operators, and words with their quotes.
fn tokens(command: &str) -> Option<Vec<&str>> {
    const OPERATORS: [&str; 16] = [
        "2>>", "2>&", "1>&", "2>", "1>", "&&", "||", "|&", "&>", ">&", ">>", "|", ";", "&", "<",
        ">",
    ];
    let (mut tokens, mut rest) = (Vec::new(), command.trim_start());
    while !rest.is_empty() {
        let operator = OPERATORS.iter().find(|operator| rest.starts_with(**operator));
        let length = operator.map(|operator| operator.len()).or_else(|| word_length(rest))?;
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    Some(tokens)
}

fn word_length(text: &str) -> Option<usize> {
    let (mut characters, mut quote) = (text.char_indices(), None);
    while let Some((at, character)) = characters.next() {
        match (quote, character) {
            (None | Some('"'), '\\') => _ = characters.next(),
            (Some(open), _) if open == character => quote = None,
            (Some(_), _) => {}
            (None, '\'' | '"') => quote = Some(character),
            (None, _) if character.is_whitespace() || "|;&<>".contains(character) => {
                return Some(at);
            }
            (None, _) => {}
        }
    }
    quote.is_none().then_some(text.len())
}

#[cfg(test)]
mod tests {
    use super::{Stage, pipes};

    #[test]
    fn quotes_hide_operators_and_redirections_leave_the_words() {
        let stage = |words: &[&str], stdin: Option<&str>, stdout: Option<&str>| Stage {
            words: words.iter().map(|word| word.to_string()).collect(),
            stdin: stdin.map(Into::into),
            stdout: stdout.map(Into::into),
            appended: None,
        };
        let expected = vec![
            vec![stage(&["opt", "-p=a<b;c>", "-S"], Some("%s"), None), stage(&["x"], None, None)],
            vec![stage(&["y", "$(z)"], None, Some("a b"))],
        ];
        assert_eq!(pipes("opt<%s -p='a<b;c>' 2>&1 -S|x && y $(z) > \"a b\""), Some(expected));
        assert_eq!(pipes("opt 'open"), None);
    }
}
