//! What must be known before functions are read: the target, named types and attribute groups.

use super::named_types::{Definition, NamedTypes};
use super::types::FunctionType;
use super::verify::Position;
use super::{Fault, Item, ItemKind, Parser, Result, ensure};
use crate::lexer::Kind;
use crate::{Attributes, DataLayout, Name, Source, Span, limits, quote};
use rustc_hash::FxHashMap;

pub(super) struct Context<'a> {
    pub source: &'a Source,
    pub layout: DataLayout,
    pub layout_span: Option<Span>,
    pub triple: Name,
    /// `None` while the named types themselves are being read.
    pub types: Option<NamedTypes>,
    pub function_types: FxHashMap<Name, FunctionType>,
    pub groups: FxHashMap<u32, Attributes>,
}

enum Target {
    Layout(Box<DataLayout>, Span),
    Triple(Name),
}

impl<'a> Context<'a> {
    pub fn empty(source: &'a Source) -> Self {
        Context {
            source,
            layout: DataLayout::default(),
            layout_span: None,
            triple: Name::default(),
            types: None,
            function_types: FxHashMap::default(),
            groups: FxHashMap::default(),
        }
    }

    pub fn read(source: &'a Source, items: &[Item]) -> Result<Self> {
        let mut context = Context::empty(source);
        for target in context.each(items, ItemKind::Target, |parser| parser.target())? {
            match target {
                Target::Triple(triple) => context.triple = triple,
                Target::Layout(layout, span) => {
                    (context.layout, context.layout_span) = (*layout, Some(span));
                }
            }
        }
        let definitions = context.each(items, ItemKind::Type, |parser| parser.type_definition())?;
        let (functions, definitions): (Vec<_>, Vec<_>) =
            definitions.into_iter().partition(|(_, function)| function.is_some());
        let definitions = Vec::from_iter(definitions.into_iter().map(|(definition, _)| definition));
        context.types = Some(NamedTypes::resolve(&definitions)?);
        context.function_types = context.read_function_types(functions)?;
        // As in LLVM, the last definition of a group stands.
        let groups = context.each(items, ItemKind::Group, |parser| parser.group())?;
        context.groups = groups.into_iter().collect();
        Ok(context)
    }

    /// Reads the function types again, now that the names in them are known.
    fn read_function_types(
        &self,
        definitions: Vec<(Definition, Option<Span>)>,
    ) -> Result<FxHashMap<Name, FunctionType>> {
        let (mut parser, mut types) =
            (Parser::new(self, limits::EXPANSION_BYTES), FxHashMap::default());
        for (Definition { name, span, .. }, text) in definitions {
            let is_taken = types.contains_key(&name)
                || self.types.as_ref().is_some_and(|types| types.get(&name, span).is_ok());
            ensure!(!is_taken, span, "the type `%{}` is defined twice", quote(&name));
            parser.seek(text.unwrap_or_default());
            types.insert(name, parser.callee_type()?);
        }
        Ok(types)
    }

    fn each<T>(
        &self,
        items: &[Item],
        kind: ItemKind,
        read: fn(&mut Parser<'_>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut parser = Parser::new(self, limits::EXPANSION_BYTES);
        items.iter().filter(|item| item.kind == kind).map(|item| parser.item(item, read)).collect()
    }
}

impl Parser<'_> {
    fn target(&mut self) -> Result<Target> {
        self.advance();
        let is_triple = self.eat_word("triple");
        if !is_triple && !self.eat_word("datalayout") {
            return Err(self.expected("`triple` or `datalayout`"));
        }
        self.expect(b'=')?;
        let quoted = self.span();
        let text = self.string()?;
        if is_triple {
            return Ok(Target::Triple(text));
        }
        let layout = DataLayout::parse(&text).map_err(|cause| Fault::new(quoted, cause))?;
        Ok(Target::Layout(layout.into(), Span { start: quoted.start + 1, end: quoted.end - 1 }))
    }

    /// A definition, and the text of its body if that is a function type.
    fn type_definition(&mut self) -> Result<(Definition, Option<Span>)> {
        let (name, span) = (self.name(), self.span());
        self.advance();
        self.expect(b'=')?;
        let is_type = self.eat_word("type");
        ensure!(is_type, span, "an instruction must be inside a function: `define ... {{ ... }}`");
        if self.eat_word("opaque") {
            return Ok((Definition { name, span, body: None }, None));
        }
        let (place, start) = (self.place, self.span());
        if self.callee_type()?.1.is_some() {
            return Ok((Definition { name, span, body: None }, Some(self.since(start))));
        }
        self.place = place;
        Ok((Definition { name, span, body: Some(self.element_type()?) }, None))
    }

    fn group(&mut self) -> Result<(u32, Attributes)> {
        self.advance();
        let id = self.id(Kind::Group, "an attribute group such as `#0`")?;
        self.expect(b'=')?;
        self.expect(b'{')?;
        let attributes = self.attributes(Position::Anywhere)?;
        self.expect(b'}')?;
        Ok((id, attributes))
    }
}
