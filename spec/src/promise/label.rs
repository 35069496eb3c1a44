//! Metadata that says which accesses do not alias: `!alias.scope` with `!noalias`, and `!tbaa`.
//! All that it says of one access is its *label*.

use super::tbaa::{Typed, reference};
use crate::attribute::metadata_number;
use crate::fault::Result;
use crate::run::{CALL_BITS, Run};
use irlaw_ir::{Instruction, Metadata};
use irlaw_smt::{Bits, Bool};
use std::rc::Rc;

pub fn is_about_aliasing(kind: &str) -> bool {
    matches!(kind, "alias.scope" | "noalias" | "tbaa" | "tbaa.struct")
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Scope<B> {
    domain: u32,
    node: u32,
    /// How often it had been declared on the way to the access.
    declarations: B,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Label<B>(Option<Rc<Parts<B>>>);

#[derive(Clone, PartialEq, Eq, Hash)]
struct Parts<B> {
    scopes: Vec<Scope<B>>,
    noalias: Vec<Scope<B>>,
    typed: Option<Typed>,
}

/// Some bytes of a copy, with a label of their own.
pub struct Field<B> {
    pub offset: u64,
    pub size: u64,
    pub label: Label<B>,
}

impl<B> Default for Label<B> {
    fn default() -> Self {
        Label(None)
    }
}

impl<B> Parts<B> {
    const NONE: Self = Parts { scopes: Vec::new(), noalias: Vec::new(), typed: None };
}

impl<B: Bits> Label<B> {
    pub(crate) fn of(run: &Run<B>, instruction: &Instruction) -> Result<Self> {
        let mut parts = Parts::NONE;
        for attachment in &instruction.attachments {
            let node = &attachment.node;
            let read = match &*attachment.kind {
                "alias.scope" => scopes(run, node).map(|scopes| parts.scopes = scopes),
                "noalias" => scopes(run, node).map(|scopes| parts.noalias = scopes),
                "tbaa" => Typed::read(run.module, node).map(|typed| parts.typed = Some(typed)),
                _ => Some(()),
            };
            if read.is_none() {
                return run.unsupported(format!("this form of !{}", attachment.kind));
            }
        }
        Ok(Label((parts != Parts::NONE).then(|| Rc::new(parts))))
    }

    /// `!tbaa.struct` on a copy lists its fields, each with an offset, a size and a tag. The bytes
    /// between them need not be copied.
    pub(crate) fn fields(&self, run: &Run<B>, copy: &Instruction) -> Result<Option<Vec<Field<B>>>> {
        let Some(attachment) = copy.attachments.iter().find(|it| it.kind == "tbaa.struct") else {
            return Ok(None);
        };
        let field = |entry: &[Metadata]| {
            let [offset, size, tag] = entry else { return None };
            let typed = Some(Typed::read(run.module, tag)?);
            let parts = Parts { typed, ..self.0.as_deref().cloned().unwrap_or(Parts::NONE) };
            let (offset, size) = (metadata_number(offset)?, metadata_number(size)?);
            Some(Field { offset, size, label: Label(Some(Rc::new(parts))) })
        };
        let fields =
            run.module.tuple(&attachment.node).and_then(|it| it.chunks(3).map(field).collect());
        fields.map_or_else(|| run.unsupported("this form of !tbaa.struct"), |it| Ok(Some(it)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Whether the two accesses promise not to alias, and by which metadata; unless they surely do not.
    pub fn excludes(&self, other: &Self) -> Option<(Bool<B>, &'static str)> {
        let (a, b) = (self.0.as_ref()?, other.0.as_ref()?);
        let by_scope = covers(&a.noalias, &b.scopes).or(&covers(&b.noalias, &a.scopes));
        let by_type = a.typed.as_ref().zip(b.typed.as_ref()).is_some_and(|(a, b)| !a.may_alias(b));
        match by_type && !by_scope.is_surely(true) {
            true => Some((Bool::yes(), "!tbaa")),
            false => (!by_scope.is_surely(false)).then_some((by_scope, "!noalias")),
        }
    }
}

/// Whether, in some domain, `noalias` lists all of `scopes`.
fn covers<B: Bits>(noalias: &[Scope<B>], scopes: &[Scope<B>]) -> Bool<B> {
    let is_listed = |scope: &Scope<B>| {
        let listed = noalias.iter().find(|it| it.node == scope.node);
        listed.map_or(Bool::no(), |it| it.declarations.equals(&scope.declarations))
    };
    let domains = scopes.chunk_by(|a, b| a.domain == b.domain);
    Bool::any(domains.map(|domain| Bool::all(domain.iter().map(is_listed))))
}

/// Reads a list of scopes. A scope is `!{itself or a name, domain, ...}`.
fn scopes<B: Bits>(run: &Run<B>, list: &Metadata) -> Option<Vec<Scope<B>>> {
    let scope = |scope: &Metadata| {
        let (node, domain) = (reference(scope)?, reference(run.module.tuple(scope)?.get(1)?)?);
        let declarations = run.state.scopes.get(&node).cloned().unwrap_or(B::zero(CALL_BITS));
        Some(Scope { domain, node, declarations })
    };
    let mut scopes: Vec<_> = run.module.tuple(list)?.iter().map(scope).collect::<Option<_>>()?;
    scopes.sort_unstable_by_key(|scope| (scope.domain, scope.node));
    Some(scopes)
}

/// `llvm.experimental.noalias.scope.decl`: each time it runs, its scopes are new ones.
pub fn declare_scopes<B: Bits>(run: &mut Run<B>, list: &Metadata) -> Result<()> {
    let Some(scopes) = scopes(run, list) else {
        return run.unsupported("this form of a scope list");
    };
    let again = |it: Scope<B>| (it.node, it.declarations.add(&it.declarations.like(1)));
    Rc::make_mut(&mut run.state.scopes).extend(scopes.into_iter().map(again));
    Ok(())
}
