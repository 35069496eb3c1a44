//! From a file's bytes to text, and back to the same bytes.

use encoding_rs::{UTF_8, UTF_16LE, mem};

const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Encoding {
    pub charset: Charset,
    /// Whether the file starts with a byte-order mark.
    marked: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Charset {
    #[default]
    Utf8,
    /// One character for each byte, which keeps the bytes of any other 8-bit encoding too.
    Latin1,
    Utf16Le,
    Utf16Be,
}

/// Whether `bytes` are LLVM bitcode, bare or in its wrapper.
pub fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BC\xC0\xDE") || bytes.starts_with(b"\xDE\xC0\x17\x0B")
}

/// Why `bytes` cannot be text that we read, where their start tells.
fn foreign(bytes: &[u8]) -> Option<&'static str> {
    Some(match bytes {
        _ if is_bitcode(bytes) => "this is LLVM bitcode, not text; convert it with `llvm-dis`",
        [b'M', b'L', 0xEF, b'R', ..] => "this is MLIR bytecode, not LLVM IR",
        [0x7F, b'E', b'L', b'F', ..] | [0xCF, 0xFA, 0xED, 0xFE, ..] => {
            "this is an object file or a program, not LLVM IR"
        }
        [0x1F, 0x8B, ..] | [0x28, 0xB5, 0x2F, 0xFD, ..] | [0xFD, b'7', b'z', b'X', b'Z', ..] => {
            "this file is compressed; unpack it first"
        }
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => "this file is UTF-32; save it as UTF-8",
        _ => return None,
    })
}

impl Encoding {
    /// A byte-order mark decides. Text with none is UTF-8, or else keeps its bytes as Latin-1.
    pub fn decode(mut bytes: Vec<u8>) -> Result<(String, Encoding), &'static str> {
        if let Some(cause) = foreign(&bytes) {
            return Err(cause);
        }
        let (named, mark) = encoding_rs::Encoding::for_bom(&bytes).unwrap_or((UTF_8, 0));
        bytes.drain(..mark);
        let (text, charset) = if named == UTF_8 {
            match String::from_utf8(bytes) {
                Ok(text) => (text, Charset::Utf8),
                Err(error) => (mem::decode_latin1(error.as_bytes()).into(), Charset::Latin1),
            }
        } else {
            let text = named.decode_without_bom_handling_and_without_replacement(&bytes);
            let text = text.ok_or("this file starts as UTF-16, but is cut short or is not text")?;
            (text.into(), if named == UTF_16LE { Charset::Utf16Le } else { Charset::Utf16Be })
        };
        Ok((text, Encoding { charset, marked: mark > 0 }))
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let mark: &[u8] = if self.marked { UTF8_MARK } else { &[] };
        let units = self.marked.then_some(0xFEFF).into_iter().chain(text.encode_utf16());
        match self.charset {
            Charset::Utf8 => [mark, text.as_bytes()].concat(),
            Charset::Latin1 => [mark, &latin1_bytes(text)].concat(),
            Charset::Utf16Le => units.flat_map(u16::to_le_bytes).collect(),
            Charset::Utf16Be => units.flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// A character that Latin-1 lacks can only come from an edit, and is written as UTF-8.
pub(crate) fn latin1_bytes(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match u8::try_from(character) {
            Ok(byte) => bytes.push(byte),
            Err(_) => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}
