//! The solvers that read SMT-LIB. Each query is one script, given to a fresh solver.

use super::reply::Reply;
use super::run::{Process, Run};
use super::smtlib::Script;
use super::{Backend, GET_Z3, Query, Stop};
use crate::{BitVec, Bits, Evaluator, Model, Term};
use std::cell::RefCell;
use std::ffi::OsStr;
use std::path::PathBuf;

pub(super) struct Program {
    name: &'static str,
    backend: Backend,
    /// What makes it read SMT-LIB from its standard input.
    args: &'static [&'static str],
    /// What follows the request for a model.
    epilogue: &'static str,
    hint: &'static str,
}

const WHY: &str = "(get-info :reason-unknown)\n";

/// In the order that `Backend::Auto` prefers.
const PROGRAMS: [Program; 3] = [
    Program {
        name: "z3",
        backend: Backend::Z3,
        args: &["-in", "-smt2", "-memory:4096"],
        epilogue: WHY,
        hint: GET_Z3,
    },
    Program {
        name: "bitwuzla",
        backend: Backend::Bitwuzla,
        args: &["--lang", "smt2"],
        epilogue: "",
        hint: "get it from https://bitwuzla.github.io",
    },
    // Without `--fp-exp` it takes only 32-bit and 64-bit floats. Without the last option it
    // gives up on a function of a quantified variable.
    Program {
        name: "cvc5",
        backend: Backend::Cvc5,
        args: &["--lang=smt2", "--fp-exp", "--full-saturate-quant"],
        epilogue: WHY,
        hint: "get it from https://cvc5.github.io",
    },
];

pub(super) enum External {
    Process(&'static Program, PathBuf),
    #[cfg(feature = "z3")]
    Linked,
}

impl External {
    /// The solvers that `backend` stands for, best first, of which there is at least one. A program
    /// makes a better rival than a library, since it can be ended at once.
    pub fn find(backend: Backend, _is_rival: bool) -> Result<Vec<External>, Stop> {
        let found = External::on_path(backend, &std::env::var_os("PATH").unwrap_or_default());
        #[cfg(feature = "z3")]
        if matches!(backend, Backend::Auto | Backend::Z3) {
            let mut all = found.unwrap_or_default();
            let z3 = all.extract_if(.., |it| it.backend() == Backend::Z3).next();
            all.insert(0, z3.filter(|_| _is_rival).unwrap_or(External::Linked));
            return Ok(all);
        }
        found
    }

    pub fn on_path(backend: Backend, path: &OsStr) -> Result<Vec<External>, Stop> {
        let wanted = || PROGRAMS.iter().filter(|it| [Backend::Auto, it.backend].contains(&backend));
        let all = Vec::from_iter(wanted().filter_map(|program| {
            // An empty entry of PATH would stand for the current folder.
            let mut files = which::which_in_global(program.name, Some(path)).ok()?;
            Some(External::Process(program, files.find(|file| file.components().count() > 1)?))
        }));
        match wanted().next() {
            _ if !all.is_empty() => Ok(all),
            Some(Program { name, hint, .. }) => {
                Err(Stop::Missing(format!("{name} was not found: {hint}")))
            }
            None => Err(Stop::Missing(format!(
                "the embedded solver cannot decide this: use `--solver auto`, and {GET_Z3}"
            ))),
        }
    }

    fn backend(&self) -> Backend {
        match self {
            External::Process(program, _) => program.backend,
            #[cfg(feature = "z3")]
            External::Linked => Backend::Z3,
        }
    }

    /// Whether it runs only when no other outside solver is left. cvc5 seldom beats the others, and
    /// calls its small floats experimental.
    pub fn is_reserve(&self) -> bool {
        self.backend() == Backend::Cvc5
    }

    pub fn start(&self, script: &str) -> Result<Run, Stop> {
        match self {
            External::Process(program, file) => {
                Process::start(program.name, file, program.args, script).map(Run::Process)
            }
            #[cfg(feature = "z3")]
            External::Linked => super::linked::Run::start(script).map(Run::Linked),
        }
    }
}

/// A query as a script that asks for a model.
pub(super) struct Request {
    text: String,
    unknowns: Vec<Term>,
    is_complete: bool,
}

impl Request {
    pub fn new(query: Query<'_>) -> Request {
        let Script { mut text, unknowns, is_complete } = Script::new(query, &|_| String::new());
        let (unknowns, names): (Vec<Term>, Vec<String>) = unknowns.into_iter().unzip();
        if !names.is_empty() {
            text += &format!("(get-value ({}))\n", names.join(" "));
        }
        Request { text, unknowns, is_complete }
    }

    pub fn script(&self, solver: &External) -> String {
        let (prologue, epilogue) = match solver {
            External::Process(p, _) => ("(set-option :produce-models true)\n", p.epilogue),
            #[cfg(feature = "z3")]
            External::Linked => ("", WHY),
        };
        [prologue, &self.text, epilogue].concat()
    }

    /// The model in `reply`, or none if `query` is unsatisfiable.
    pub fn read(&self, query: Query<'_>, reply: &Reply) -> Result<Option<Model>, Stop> {
        if !reply.is_satisfiable()? {
            return Ok(None);
        }
        let widths: Vec<u32> = self.unknowns.iter().map(Term::width).collect();
        let model = model(&self.unknowns, reply.values(&widths)?);
        // A quantified variable is zero here: what holds for all values holds for that one.
        match !self.is_complete || super::satisfies(&model, query.assertions) {
            true => Ok(Some(model)),
            false => Err(super::bad_model(reply.solver)),
        }
    }
}

/// The model in which each of `terms` has its value. Operands come before their users.
fn model(terms: &[Term], values: Vec<BitVec>) -> Model {
    let model = RefCell::new(Model::default());
    let mut evaluator = Evaluator::new(|symbol, args: &[BitVec], width| {
        model.borrow().get(symbol, args).cloned().unwrap_or_else(|| BitVec::zero(width))
    });
    for (term, value) in terms.iter().zip(values) {
        let args: Vec<BitVec> = term.args().iter().map(|arg| evaluator.value(*arg)).collect();
        model.borrow_mut().0.extend(term.symbol().map(|symbol| ((symbol, args), value)));
    }
    model.take()
}
