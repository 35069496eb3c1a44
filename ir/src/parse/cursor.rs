//! The parser's state, and the steps that it takes over tokens.

use super::link::Part;
use super::scope::Scope;
use super::verify::Position;
use super::{Context, Fault, Result, ensure};
use crate::diagnostic::head;
use crate::encoding::latin1_bytes;
use crate::lexer::{Kind, Lexer, Token};
use crate::{Attribute, Attributes, Name, Span, Type, limits, names};
use rustc_hash::{FxHashMap, FxHashSet};
use std::str::FromStr;
use std::sync::Arc;

pub(super) struct Parser<'a> {
    pub context: &'a Context<'a>,
    text: &'a str,
    pub place: Place<'a>,
    pub depth: u32,
    /// The parts of the type that is being read; see [`limits::TYPE_PARTS`].
    pub type_parts: u64,
    /// What is left of [`limits::EXPANSION_BYTES`].
    budget: usize,
    /// Whether values are written as on the command line, where types are optional.
    pub loose: bool,
    pub scope: Scope<'a>,
    pub part: Part,
    pub shared: Shared<'a>,
}

/// A place in the text, to which the parser can return.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    lexer: Lexer<'a>,
    token: Token,
    previous_end: u32,
}

/// What repeats in a module is allocated once.
#[derive(Default)]
pub(super) struct Shared<'a> {
    pub elements: FxHashSet<Arc<Type>>,
    /// By spelling, like `globals`.
    pub attributes: FxHashMap<(&'a str, Position), Attributes>,
    pub attribute_buffer: Vec<Attribute>,
    /// With an address space, to an index into [`Part::mentions`].
    pub globals: FxHashMap<(&'a str, u32), usize>,
}

impl<'a> Place<'a> {
    fn new(text: &'a str, span: Span) -> Self {
        let mut lexer = Lexer::new(text, span);
        Place { token: lexer.next(), lexer, previous_end: span.start }
    }
}

impl<'a> Parser<'a> {
    pub fn new(context: &'a Context<'a>, budget: usize) -> Self {
        let text = context.source.text();
        Parser {
            context,
            text,
            place: Place::new(text, Span::default()),
            depth: 0,
            type_parts: 0,
            budget,
            loose: false,
            scope: Scope::default(),
            part: Part::default(),
            shared: Shared::default(),
        }
    }

    pub fn seek(&mut self, span: Span) {
        self.place = Place::new(self.text, span);
    }

    pub fn advance(&mut self) {
        self.place.previous_end = self.place.token.span.end;
        self.place.token = self.place.lexer.next();
    }

    pub fn kind(&self) -> Kind {
        self.place.token.kind
    }

    /// The kind of the token after this one.
    pub fn next_kind(&self) -> Kind {
        { self.place.lexer }.next().kind
    }

    pub fn span(&self) -> Span {
        self.place.token.span
    }

    /// From the start of `first` to the end of the last token read.
    pub fn since(&self, first: Span) -> Span {
        Span { start: first.start, end: self.place.previous_end.max(first.start) }
    }

    pub fn slice(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    pub fn spelling(&self) -> &'a str {
        self.slice(self.span())
    }

    /// Empty if the token is not a word.
    pub fn word(&self) -> &'a str {
        if self.kind() == Kind::Word { self.spelling() } else { "" }
    }

    pub fn at(&self, mark: u8) -> bool {
        self.kind() == Kind::Mark(mark)
    }

    fn advance_if(&mut self, found: bool) -> bool {
        if found {
            self.advance();
        }
        found
    }

    pub fn eat(&mut self, mark: u8) -> bool {
        self.advance_if(self.at(mark))
    }

    pub fn eat_kind(&mut self, kind: Kind) -> bool {
        self.advance_if(self.kind() == kind)
    }

    #[inline]
    pub fn eat_word(&mut self, word: &str) -> bool {
        self.advance_if(self.word() == word)
    }

    /// Takes the word if `lookup` knows it.
    pub fn eat_with<T>(&mut self, lookup: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let found = lookup(self.word());
        self.advance_if(found.is_some());
        found
    }

    #[inline]
    pub fn expect(&mut self, mark: u8) -> Result<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.missing(mark as char)) }
    }

    #[inline]
    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.missing(word)) }
    }

    #[cold]
    fn missing(&self, spelling: impl std::fmt::Display) -> Fault {
        self.expected(&format!("`{spelling}`"))
    }

    pub fn expect_kind(&mut self, kind: Kind, what: &str) -> Result<()> {
        if self.eat_kind(kind) { Ok(()) } else { Err(self.expected(what)) }
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Fault {
        // The end of an item is the start of the next, so look at the whole text.
        let rest = Span { start: self.span().start, end: self.text.len() as u32 };
        let Token { kind, span } = Lexer::new(self.text, rest).next();
        let found = self.slice(span);
        match kind {
            Kind::End => {
                let end = Span { start: self.place.previous_end, end: self.place.previous_end };
                Fault::new(end, format!("expected {what}, but the text ends here"))
            }
            Kind::Unclosed if found.starts_with('/') => Fault::new(span, "this comment never ends"),
            Kind::Unclosed => Fault::new(span, "this string has no closing quote"),
            _ => Fault::new(span, format!("expected {what}, found `{}`", head(found, 40))),
        }
    }

    pub fn number<T: FromStr>(&mut self) -> Result<T> {
        let span = self.span();
        self.expect_kind(Kind::Number, "a number")?;
        let value = self.slice(span).parse();
        value.map_err(|_| Fault::new(span, "this is not a whole number in the range allowed here"))
    }

    /// The number in `!7` or `#7`.
    pub fn id(&mut self, kind: Kind, what: &str) -> Result<u32> {
        let span = self.span();
        self.expect_kind(kind, what)?;
        self.slice(span)[1..].parse().map_err(|_| Fault::new(span, "this number is too large"))
    }

    /// The token without its sigil or colon. Quotes stay.
    pub fn bare_spelling(&self) -> &'a str {
        let text = self.spelling();
        match self.kind() {
            Kind::Label => &text[..text.len() - 1],
            Kind::Local | Kind::Global | Kind::MetadataName => &text[1..],
            _ => text,
        }
    }

    /// The name or string that the token spells.
    pub fn name(&self) -> Name {
        let text = unquoted(self.bare_spelling());
        if is_literal(text) { text.into() } else { names::from_bytes(&self.bytes()) }
    }

    /// The bytes that the token spells, as they were in the file.
    pub fn bytes(&self) -> Vec<u8> {
        let text = unquoted(self.bare_spelling());
        match self.context.source.is_latin1() {
            true => names::unescape(&latin1_bytes(text)),
            false => names::unescape(text.as_bytes()),
        }
    }

    pub fn string(&mut self) -> Result<Name> {
        let text = self.name();
        self.expect_kind(Kind::String, "a string")?;
        Ok(text)
    }

    /// Skips from `(` to its `)`, and gives the text between.
    pub fn parenthesized(&mut self) -> Result<&'a str> {
        if !self.at(b'(') {
            return Err(self.expected("`(`"));
        }
        let open = self.span();
        ensure!(self.place.lexer.close_bracket(b'(', b')'), open, "this `(` is never closed");
        let end = self.place.lexer.position();
        self.place.token.span.end = end;
        self.advance();
        Ok(self.slice(Span { start: open.end, end: end - 1 }))
    }

    pub fn in_parentheses<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(b'(')?;
        let result = read(self)?;
        self.expect(b')')?;
        Ok(result)
    }

    /// Elements with commas between them, up to and including `close`.
    pub fn list<T>(
        &mut self,
        close: u8,
        mut element: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut elements = Vec::new();
        while !self.eat(close) {
            if !elements.is_empty() && !self.eat(b',') {
                return Err(self.expected(&format!("`,` or `{}`", close as char)));
            }
            elements.push(element(self)?);
        }
        Ok(elements)
    }

    /// Runs `read` one level deeper. All recursion of the parser goes through here.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        check_depth(self.depth + 1, self.span())?;
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Accounts for memory that the length of the text does not.
    pub fn spend(&mut self, bytes: usize, span: Span) -> Result<()> {
        ensure!(
            bytes <= self.budget,
            span,
            "wide constants, long masks or attribute groups expand past the limit of {} MiB",
            limits::EXPANSION_BYTES >> 20
        );
        self.budget -= bytes;
        Ok(())
    }
}

pub(super) fn check_depth(depth: u32, span: Span) -> Result<()> {
    let limit = limits::NESTING;
    ensure!(depth <= limit, span, "this is nested deeper than the limit of {limit} levels");
    Ok(())
}

pub(super) fn unquoted(text: &str) -> &str {
    text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text)
}

/// Whether `text` stands for itself, in every encoding.
pub(super) fn is_literal(text: &str) -> bool {
    text.bytes().fold(true, |all, byte| all & byte.is_ascii() & (byte != b'\\'))
}
