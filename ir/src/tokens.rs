//! Finds the parts of an instruction or a header in its text, for edits of that text.

use crate::lexer::{Kind, Lexer, Token};
use crate::{Source, Span};

impl Source {
    fn tokens(&self, span: Span) -> impl Iterator<Item = Token> {
        let mut lexer = Lexer::new(self.text(), span);
        std::iter::from_fn(move || Some(lexer.next()).filter(|token| token.kind != Kind::End))
    }

    /// Each token in `span` that is spelled exactly so, such as `%x` or `inbounds`.
    pub fn mentions(&self, span: Span, spelling: &str) -> Vec<Span> {
        self.tokens(span).map(|token| token.span).filter(|it| self.slice(*it) == spelling).collect()
    }

    /// The text between the commas of `span` that are in no brackets.
    pub fn between_commas(&self, span: Span) -> Vec<&str> {
        let (mut pieces, mut start, mut depth) = (Vec::new(), span.start, 0);
        for token in self.tokens(span) {
            match token.kind {
                Kind::Mark(b'(' | b'[' | b'{' | b'<') => depth += 1,
                Kind::Mark(b')' | b']' | b'}' | b'>') => depth -= 1,
                Kind::Mark(b',') if depth == 0 => {
                    pieces.push(Span { start, end: token.span.start });
                    start = token.span.end;
                }
                _ => {}
            }
        }
        pieces.push(Span { start, ..span });
        pieces.into_iter().map(|piece| self.slice(piece).trim()).collect()
    }

    /// The inside of the brackets that follow the first `@name` in `span`: the parameters of a
    /// function, or the arguments of a direct call.
    pub fn list_after_name(&self, span: Span) -> Option<Span> {
        let name = self.tokens(span).find(|token| token.kind == Kind::Global)?;
        let mut lexer = Lexer::new(self.text(), Span { start: name.span.end, ..span });
        let open = Some(lexer.next()).filter(|token| token.kind == Kind::Mark(b'('))?;
        let is_closed = lexer.close_bracket(b'(', b')');
        is_closed.then(|| Span { start: open.span.end, end: lexer.position() - 1 })
    }
}

#[cfg(test)]
mod tests {
    use crate::{Source, Span};

    #[test]
    fn strings_comments_and_brackets_hide_what_is_in_them() {
        let text = "call range(i8 0, 2) i8 @f(<2 x i8> <i8 1, i8 2>, ptr @\"a,%x\", i8 %x) ; %x";
        let (source, whole) = (Source::new("a.ll", text), Span::new(0, text.len()));
        assert_eq!(source.mentions(whole, "%x").len(), 1);
        let arguments = source.between_commas(source.list_after_name(whole).unwrap());
        assert_eq!(arguments, ["<2 x i8> <i8 1, i8 2>", "ptr @\"a,%x\"", "i8 %x"]);
    }
}
