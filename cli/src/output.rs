//! Standard output and standard error. Styles are dropped unless they reach a terminal that wants
//! them. Pass any text from the input through [`irlaw_ir::printable`] first.

use crate::status::Status;
use anstyle::{AnsiColor, Style};
use irlaw_ir::{Error, printable};
use serde_json::Value;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::OnceLock;

pub const STRONG: Style = Style::new().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const UNSURE: Style = AnsiColor::Yellow.on_default().bold();

/// The first failure to write to standard output. Nothing is written there after it.
static FAILURE: OnceLock<io::Error> = OnceLock::new();

fn write(mut stream: impl Write, bytes: &[u8]) {
    if !is_closed()
        && let Err(error) = stream.write_all(bytes).and_then(|()| stream.flush())
    {
        FAILURE.get_or_init(|| error);
    }
}

/// Whether standard output takes no more, so that work whose only product is a report can stop.
pub fn is_closed() -> bool {
    FAILURE.get().is_some()
}

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Prints `text`, which may have styles, and a line break.
pub fn line(text: impl Display) {
    write(anstream::stdout().lock(), format!("{text}\n").as_bytes());
}

/// Prints exactly these bytes, such as those of a module.
pub fn bytes(bytes: &[u8]) {
    write(io::stdout().lock(), bytes);
}

/// Prints one object on one line.
pub fn json(value: &Value) {
    bytes(json_line(value).as_bytes());
}

/// One object, and a line break.
pub fn json_line(value: &Value) -> String {
    let mut line = String::new();
    for character in value.to_string().chars() {
        // JSON escapes only some of the characters that steer a terminal.
        match character < '\x7f'
            || printable(character.encode_utf8(&mut [0; 4])).starts_with(character)
        {
            true => line.push(character),
            false => line += &format!("\\u{:04x}", character as u32),
        }
    }
    line + "\n"
}

/// `object` with the keys of `more` after its own.
pub fn extended(mut object: Value, more: Value) -> Value {
    if let (Value::Object(object), Value::Object(more)) = (&mut object, more) {
        object.extend(more);
    }
    object
}

/// Prints a line to standard error.
pub fn aside(text: impl Display) {
    // There is nowhere left to report a failure.
    let _ = anstream::stderr().lock().write_all(format!("{text}\n").as_bytes());
}

/// Reports bad input or usage.
pub fn error(error: Error) -> Status {
    aside(error.render(true));
    Status::Error
}

/// The status of the run, given how printing went. A closed pipe is no error.
pub fn finish(status: Status) -> Status {
    match FAILURE.get().filter(|failure| failure.kind() != io::ErrorKind::BrokenPipe) {
        Some(failure) => error(crate::files::io_error("standard output", "cannot write", failure)),
        None => status,
    }
}
