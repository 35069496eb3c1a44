//! The solvers that read SMT-LIB. Each query is one script, given to a fresh solver.

use super::reply::Reply;
use super::smtlib::Script;
use super::{Answer, Backend, GET_Z3, Query, Solver, Stop};
use crate::{BitVec, Bits, Evaluator, Model, Term};
use std::cell::RefCell;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

/// The most that a solver may print.
const MAX_REPLY: u64 = 64 << 20;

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
    // Without `--fp-exp` it takes only 32-bit and 64-bit floats. Without the last option it
    // gives up on a function of a quantified variable.
    Program {
        name: "cvc5",
        backend: Backend::Cvc5,
        args: &["--lang=smt2", "--fp-exp", "--full-saturate-quant"],
        epilogue: WHY,
        hint: "get it from https://cvc5.github.io",
    },
    Program {
        name: "bitwuzla",
        backend: Backend::Bitwuzla,
        args: &["--lang", "smt2"],
        epilogue: "",
        hint: "get it from https://bitwuzla.github.io",
    },
];

pub(super) enum External {
    Process(&'static Program, PathBuf),
    #[cfg(feature = "z3")]
    Linked,
}

impl External {
    pub fn find(backend: Backend) -> Result<External, Stop> {
        #[cfg(feature = "z3")]
        if matches!(backend, Backend::Auto | Backend::Z3) {
            return Ok(External::Linked);
        }
        External::on_path(backend, &std::env::var_os("PATH").unwrap_or_default())
    }

    pub fn on_path(backend: Backend, path: &OsStr) -> Result<External, Stop> {
        let mut missing = None;
        for program in PROGRAMS.iter().filter(|p| [Backend::Auto, p.backend].contains(&backend)) {
            let Program { name, hint, .. } = program;
            // An empty entry of PATH would stand for the current folder.
            let found = which::which_in_global(name, Some(path)).into_iter().flatten();
            match { found }.find(|file| file.components().count() > 1) {
                Some(file) => return Ok(External::Process(program, file)),
                None => missing.get_or_insert_with(|| format!("{name} was not found: {hint}")),
            };
        }
        let embedded =
            || format!("the embedded solver cannot decide this: use `--solver auto`, and {GET_Z3}");
        Err(Stop::Missing(missing.unwrap_or_else(embedded)))
    }

    pub fn run(&self, script: &str, deadline: Instant) -> Result<Reply, Stop> {
        match self {
            External::Process(program, file) => program.run(file, script, deadline),
            #[cfg(feature = "z3")]
            External::Linked => super::linked::run(script, deadline),
        }
    }

    fn search(&self, query: Query<'_>, deadline: Instant) -> Result<Option<Model>, Stop> {
        let Script { text, unknowns, is_complete } = Script::new(query, &|_| String::new());
        let (terms, names): (Vec<Term>, Vec<String>) = unknowns.into_iter().unzip();
        let get = match names.is_empty() {
            true => String::new(),
            false => format!("(get-value ({}))\n", names.join(" ")),
        };
        let (prologue, epilogue) = match self {
            External::Process(p, _) => ("(set-option :produce-models true)\n", p.epilogue),
            #[cfg(feature = "z3")]
            External::Linked => ("", WHY),
        };
        let reply = self.run(&[prologue, &text, &get, epilogue].concat(), deadline)?;
        if !reply.is_satisfiable()? {
            return Ok(None);
        }
        let widths: Vec<u32> = terms.iter().map(Term::width).collect();
        let model = model(&terms, reply.values(&widths)?);
        // A quantified variable is zero here: what holds for all values holds for that one.
        match !is_complete || super::satisfies(&model, query.assertions) {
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

impl Program {
    fn run(&self, file: &Path, script: &str, deadline: Instant) -> Result<Reply, Stop> {
        let mut command = Command::new(file);
        command.args(self.args);
        let output =
            crate::process::run_command(&mut command, script.as_bytes(), deadline, MAX_REPLY);
        let output = output.map_err(|error| match error.kind() {
            std::io::ErrorKind::TimedOut => Stop::Timeout,
            _ => Stop::Failed(format!("running {} failed: {error}", file.display())),
        })?;
        Ok(Reply {
            solver: self.name,
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
            failure: Some(output.status).filter(|status| !status.success()),
        })
    }
}

impl Solver for External {
    fn solve(&mut self, query: Query<'_>, deadline: Instant) -> Answer {
        self.search(query, deadline).into()
    }
}
