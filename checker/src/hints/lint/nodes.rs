//! What is wrong with one hint on its own.

use crate::hints::entry::Entry;
use crate::hints::finding::Finding;
use crate::hints::rules::spelling;
use crate::hints::text::{aspect_names, node};
use crate::hints::vocabulary::{Takes, suggestion, takes};
use irlaw_ir::Module;
use irlaw_smt::BitVec;
use irlaw_spec::hints::{Aspect, Dialect, Form, Hint, Name, Value, is_documented, read, rejects};

/// What a switch's node seems to say: on or off.
pub(super) fn intent(hint: &Hint<BitVec>) -> Option<bool> {
    let is_zero = hint.known_integer().is_some_and(|(_, value)| value == 0);
    match hint.known_name() {
        Name::Enable(_) => Some(!is_zero),
        Name::Disable(_) => (!is_zero).then_some(false),
        _ => None,
    }
}

/// The documented hint that says what `hint` seems to. `None` if it says nothing, or lacks a number.
fn documented(dialect: Dialect, hint: &Hint<BitVec>) -> Option<Hint<BitVec>> {
    let (name, value) = (hint.known_name(), hint.known_integer().map(|(_, value)| value));
    match (name.switch(), takes(name.text())?) {
        _ if name.is_class() => None,
        (Some(switch), _) => spelling(dialect, switch, intent(hint)?)
            .map(|(name, operand)| operand.write(name, hint)),
        (None, Takes::Nothing) => (value != Some(0)).then(|| Hint::new(name, Form::Flag)),
        (None, _) => {
            Some(Hint::integer(name, 32, value?)).filter(|it| rejects(dialect, it).is_surely(false))
        }
    }
}

fn fix(dialect: Dialect, hint: &Hint<BitVec>) -> String {
    match (documented(dialect, hint), hint.known_name()) {
        (Some(better), _) => format!("write `{}`", node(&better)),
        (None, Name::Align) => "give it one `i32` that is a power of two".to_owned(),
        (None, name) if takes(name.text()) == Some(Takes::Number) => "give it one `i32`".to_owned(),
        (None, _) => "delete it".to_owned(),
    }
}

pub(super) fn rejected(module: &Module, dialect: Dialect, entry: &Entry) -> Finding {
    let message = format!("the verifier of {dialect} rejects `{}`", entry.brief(module));
    Finding::error("rejected", entry.span(), message, fix(dialect, &entry.hint))
}

pub(super) fn check(module: &Module, dialect: Dialect, entry: &Entry) -> Option<Finding> {
    let hint = &entry.hint;
    match entry.name {
        _ if rejects(dialect, hint).is_surely(true) => None,
        _ if hint.known_form() == Form::Null => Some(Finding::error(
            "crash",
            entry.span(),
            "LLVM crashes on `null` here".to_owned(),
            "delete it",
        )),
        None => nested_list(module, entry),
        Some(name) if entry.known_name().is_class() => unspecified(module, entry, name),
        Some(_) => specified(module, dialect, entry),
    }
}

/// Clang used to wrap the hints of a followup in a loop ID of their own.
fn nested_list(module: &Module, entry: &Entry) -> Option<Finding> {
    let inner = Entry::all(module, module.tuple(entry.node)?);
    inner.iter().any(|it| it.known_name() != Name::Other).then(|| {
        let message =
            "LLVM does not look inside a node that has no name, so these hints are ignored"
                .to_owned();
        Finding::error(
            "ignored",
            entry.span(),
            message,
            "list the hints themselves in the place of this node",
        )
    })
}

/// Judges a hint by what the specification reads from a loop that has nothing else.
fn specified(module: &Module, dialect: Dialect, entry: &Entry) -> Option<Finding> {
    let (hint, shown) = (&entry.hint, entry.brief(module));
    let meaning =
        |list: &[Hint<BitVec>]| Aspect::ALL.map(|aspect| read(dialect, list, aspect).known(aspect));
    let error = |code, message, fix: &str| Some(Finding::error(code, entry.span(), message, fix));
    let (actual, fix) = (meaning(std::slice::from_ref(hint)), fix(dialect, hint));
    if let Some(aspect) =
        Aspect::ALL.into_iter().find(|it| actual[*it as usize] == Value::Undefined)
    {
        let subject = aspect_names(aspect).1;
        return error(
            "crash",
            format!("`{shown}` has the wrong operands: LLVM may crash as it reads {subject}"),
            &fix,
        );
    }
    let factor = [(Name::Width, Aspect::Width, 64), (Name::Interleave, Aspect::Interleave, 16)];
    if let Some((_, aspect, most)) = factor.into_iter().find(|it| it.0 == entry.known_name())
        && hint.known_integer().is_some_and(|(_, value)| value != 0)
        && actual[aspect as usize] == Value::Number(0)
    {
        return error(
            "ignored",
            format!("the vectorizer ignores `{shown}`"),
            &format!("use a power of two up to {most}"),
        );
    }
    if is_documented(dialect, hint).is_surely(true) {
        return None;
    }
    let (meant, nothing) =
        (documented(dialect, hint).map(|better| meaning(&[better])), meaning(&[]));
    let is_lost = |aspect: &Aspect| {
        meant.is_some_and(|meant| meant[*aspect as usize] != actual[*aspect as usize])
    };
    let choice = if meant.is_some() {
        format!("{fix} if that is meant, or else delete it")
    } else {
        fix.clone()
    };
    match Aspect::ALL.into_iter().find(is_lost) {
        _ if actual == nothing && meant != Some(nothing) => {
            // A node that its 0 cancels says nothing, so nothing is lost.
            let found = error("ignored", format!("{dialect} ignores `{shown}`"), &choice);
            let is_cancelled = meant.is_none() && hint.known_integer().is_some_and(|it| it.1 == 0);
            found.map(|it| it.error_if(!is_cancelled))
        }
        Some(aspect) => error(
            "ignored",
            format!("in {dialect}, `{shown}` is ignored for {}", aspect_names(aspect).1),
            &choice,
        ),
        None if meant.is_none() => error(
            "operand",
            format!("the unroller obeys `{shown}` whatever its operand"),
            "drop the operand, or delete the node",
        ),
        None => error(
            "operand",
            format!("`{shown}` has the wrong operand type or count for {dialect}"),
            &fix,
        )
        .map(|harmless| harmless.as_warning()),
    }
}

fn unspecified(module: &Module, entry: &Entry, name: &str) -> Option<Finding> {
    let error = |code, message, fix: &str| Finding::error(code, entry.span(), message, fix);
    if let Some(modern) = entry.modern_name() {
        let fix = format!("rename it to `{modern}`, or run `irlaw hints migrate`");
        return Some(error("ignored", format!("no pass has read `{name}` since LLVM 3.5"), &fix));
    }
    let Some(takes) = takes(name) else {
        let message = format!("LLVM has no loop hint `{name}`");
        return match suggestion(name) {
            Some(meant) => {
                Some(error("unknown-name", message, &format!("did you mean `{meant}`?")))
            }
            // Front ends have names of their own, such as `julia.simdloop`.
            None => name
                .starts_with("llvm.")
                .then(|| error("unknown-name", message, "delete it").as_warning()),
        };
    };
    let (fits, fix) = match takes {
        Takes::Nothing => (entry.operands.is_empty(), "write it as a node with no operand"),
        Takes::Boolean => {
            (entry.hint.known_integer().is_some_and(|it| it.0 == 1), "give it one `i1`")
        }
        Takes::Number => (entry.hint.known_integer().is_some(), "give it one `i32`"),
        Takes::Nodes => (true, "write it as a node"),
    };
    let shown = entry.brief(module);
    match entry.is_bare() {
        true => Some(error("ignored", format!("LLVM ignores the bare string `{shown}`"), fix)),
        false => (!fits).then(|| {
            error("operand", format!("`{shown}` has the wrong operand type or count"), fix)
                .as_warning()
        }),
    }
}
