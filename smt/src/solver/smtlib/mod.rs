//! Queries as standard SMT-LIB 2.6. Each term is written once, under a name.

mod expression;
mod float;

use super::Query;
use crate::{Bits, FloatOp, Format, Head, Op, Symbol, Term, post_order_where, softfloat};
use rustc_hash::{FxHashMap, FxHashSet};

/// A script that asks `query`. It starts with `comments`, and each declaration has a comment from
/// `describe`. Neither text can be read as a command.
pub fn smtlib(query: Query<'_>, comments: &str, describe: &dyn Fn(Symbol) -> String) -> String {
    let comments: String = comments.lines().map(|line| comment(line) + "\n").collect();
    let script = Script::new(query, describe);
    format!("{comments}(set-info :smt-lib-version 2.6)\n{}(exit)\n", script.text)
}

/// Escapes all but printable ASCII, since solvers differ on what else ends a line.
fn comment(text: &str) -> String {
    let escape = |c: char| match c {
        ' '..='~' => c.to_string(),
        _ => c.escape_default().to_string(),
    };
    format!("; {}", text.chars().map(escape).collect::<String>()).trim_end().to_string()
}

#[cfg_attr(not(feature = "processes"), expect(dead_code, reason = "no reply is read"))]
pub(super) struct Script {
    /// From `set-logic` to `check-sat`.
    pub text: String,
    /// The variables and applications that no quantifier binds, operands first, with their names.
    pub unknowns: Vec<(Term, String)>,
    /// Whether `unknowns` holds every application, so that their values make a whole model.
    pub is_complete: bool,
}

/// A term is written in the sort that suits it, and converted where it is used.
#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Bool,
    Bits(u32),
    Float(Format),
}

impl std::fmt::Display for Sort {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Sort::Bool => write!(f, "Bool"),
            Sort::Bits(width) => write!(f, "(_ BitVec {width})"),
            Sort::Float(format) => write!(f, "(_ FloatingPoint {})", float::indices(*format)),
        }
    }
}

#[derive(Clone)]
struct Written {
    name: String,
    sort: Sort,
    /// Whether it depends on a quantified variable.
    is_bound: bool,
}

#[derive(Default)]
struct Writer {
    terms: FxHashMap<Term, Written>,
    /// The floats whose encodings have been declared.
    encoded: FxHashSet<Term>,
    declared: FxHashSet<Symbol>,
    declarations: String,
    definitions: String,
    /// The quantifier's variables, what they must meet, and the definitions under it.
    binders: Vec<String>,
    premises: Vec<String>,
    lets: Vec<String>,
    has_functions: bool,
    has_floats: bool,
    for_all: FxHashSet<Term>,
    /// As in [`Script`].
    unknowns: Vec<(Term, String)>,
    has_bound_application: bool,
}

impl Script {
    pub fn new(query: Query<'_>, describe: &dyn Fn(Symbol) -> String) -> Script {
        let for_all = query.for_all.iter().copied().collect();
        let mut writer = Writer { for_all, ..Writer::default() };
        writer.write(query.assertions, describe);
        let (unknowns, is_complete) =
            (std::mem::take(&mut writer.unknowns), !writer.has_bound_application);
        Script { text: writer.finish(query.assertions), unknowns, is_complete }
    }
}

impl Writer {
    /// Defines `roots`, and all under them that has no definition yet.
    fn write(&mut self, roots: &[Term], describe: &dyn Fn(Symbol) -> String) {
        for term in post_order_where(roots, |term| !self.terms.contains_key(&term)) {
            if self.terms.contains_key(&term) {
                continue;
            }
            let written = match term.op() {
                // Z3's `fp.rem` is wrong on subnormal divisors, so every solver gets the circuit.
                Some(Op::Float(op @ FloatOp::Rem, format)) => {
                    let circuit = softfloat::apply(op, format, &term.args());
                    self.write(&[circuit], describe);
                    self.terms[&circuit].clone()
                }
                _ => self.write_one(term, describe),
            };
            self.terms.insert(term, written);
        }
    }

    fn write_one(&mut self, term: Term, describe: &dyn Fn(Symbol) -> String) -> Written {
        let is_quantified = self.for_all.contains(&term);
        if let Some(symbol) = term.symbol() {
            self.declare(term, symbol, is_quantified, describe);
        }
        let written = self.define(term, is_quantified);
        match (term.symbol(), written.is_bound) {
            (Some(_), false) => self.unknowns.push((term, written.name.clone())),
            (Some(_), true) => self.has_bound_application |= term.arity() > 0,
            (None, _) => {}
        }
        written
    }

    fn declare(
        &mut self,
        term: Term,
        id: Symbol,
        bound: bool,
        describe: &dyn Fn(Symbol) -> String,
    ) {
        if !self.declared.insert(id) {
            return;
        }
        let (name, sort) = (format!("s{}", id.0), Sort::Bits(term.width()));
        let args: Vec<_> = term.args().iter().map(|a| Sort::Bits(a.width()).to_string()).collect();
        self.has_functions |= !args.is_empty();
        self.declarations += &if bound {
            self.binders.push(format!("({name} {sort})"));
            comment(&format!("for all {name}: {}", describe(id))) + "\n"
        } else {
            format!("(declare-fun {name} ({}) {sort}) {}\n", args.join(" "), comment(&describe(id)))
        };
    }

    fn define(&mut self, term: Term, is_quantified: bool) -> Written {
        let (args, bits) = (term.args(), Sort::Bits(term.width()));
        let is_bound = is_quantified || args.iter().any(|arg| self.terms[arg].is_bound);
        let (sort, body) = match term.head() {
            Head::Constant(value) => (bits, expression::constant(&value)),
            Head::Symbol(symbol) => (bits, self.call(&format!("s{}", symbol.0), &args, None)),
            Head::Op(op) => self.operation(op, &args, term.width()),
        };
        if args.is_empty() && body.len() <= 40 {
            return Written { name: body, sort, is_bound };
        }
        let name = format!("t{}", self.terms.len());
        match is_bound {
            true => self.lets.push(format!("  (let (({name} {body}))\n")),
            false => self.definitions += &format!("(define-fun {name} () {sort} {body})\n"),
        }
        Written { name, sort, is_bound }
    }

    fn logic(&self) -> String {
        let part = |present: bool, part: &'static str| if present { part } else { "" };
        let (free, functions) = (self.binders.is_empty(), self.has_functions);
        if self.has_floats && (functions || !free) {
            // Some releases of Z3 know no other name for these.
            return "ALL".into();
        }
        [part(free, "QF_"), part(functions, "UF"), "BV", part(self.has_floats, "FP")].concat()
    }

    fn finish(mut self, assertions: &[Term]) -> String {
        let (mut commands, mut bound) = (String::new(), Vec::new());
        for assertion in assertions {
            let condition = self.operand(*assertion, Sort::Bool);
            match self.terms[assertion].is_bound {
                true => bound.push(condition),
                false => commands += &format!("(assert {condition})\n"),
            }
        }
        if !bound.is_empty() {
            let mut body = expression::chain("and", &bound);
            if !self.premises.is_empty() {
                body = format!("(=> {} {body})", expression::chain("and", &self.premises));
            }
            let (binders, lets) = (self.binders.join(" "), self.lets.concat());
            let close = ")".repeat(self.lets.len());
            commands += &format!("(assert (forall ({binders})\n{lets}  {body}{close}))\n");
        }
        let Writer { declarations, definitions, .. } = &self;
        format!("(set-logic {})\n{declarations}{definitions}{commands}(check-sat)\n", self.logic())
    }
}
