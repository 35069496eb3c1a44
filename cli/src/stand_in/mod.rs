//! `irlaw opt`. The user's command runs as it is, on the user's own standard output and error, so
//! all that it prints is opt's. Beside it a second run of opt, the *shadow*, gets the same input
//! and flags, and gives irlaw the module before and after the passes.

mod input;
mod shadow;

use crate::check;
use crate::files::io_error;
use crate::opt::{CommandLine, Opt, is_run_by_irlaw};
use crate::output;
use crate::status::Status;
use input::Input;
use irlaw_ir::Error;
use irlaw_smt::process::{self, Running};
use shadow::Shadow;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{ExitCode, ExitStatus};
use std::time::Instant;

#[derive(clap::Args)]
#[command(
    disable_help_flag = true,
    after_help = "\
It prints what opt prints and exits as opt does, except that a refutation exits with 1 and is
reported on standard error. The flags of `irlaw check` come from the variable IRLAW_FLAGS. A link
to irlaw that is named `opt` does the same.

Examples:
  irlaw opt -S -passes=instcombine test.ll
  llvm-lit -Dopt=\"env IRLAW_FLAGS='--opt $PWD/bin/opt' irlaw opt\" ../llvm/test/Transforms/GVN"
)]
pub struct Args {
    /// What opt takes
    #[arg(value_name = "ARGUMENT", trailing_var_arg = true, allow_hyphen_values = true)]
    pub arguments: Vec<OsString>,
}

/// The name by which opt is asked for and its arguments, if that is what `words` do.
pub fn asked_for(words: &[OsString]) -> Option<(String, &[OsString])> {
    let own = Path::new(words.first()?).file_stem()?.to_str()?;
    let is_numbered = own.strip_prefix("opt-").is_some_and(|it| it.parse::<u32>().is_ok());
    match words.get(1) {
        _ if check::is_reduction_trial(words) => None,
        _ if own == "opt" || is_numbered => Some((own.to_owned(), &words[1..])),
        Some(command) if command == "opt" => Some(("opt".to_owned(), &words[2..])),
        _ => None,
    }
}

pub fn run(name: &str, arguments: &[OsString]) -> ExitCode {
    match stand_in(name, arguments) {
        Ok(Ok(status)) => end_as(status),
        Ok(Err(status)) => ExitCode::from(status.code()),
        Err(error) => ExitCode::from(output::error(error).code()),
    }
}

/// opt's status, or else irlaw's own.
fn stand_in(name: &str, arguments: &[OsString]) -> Result<Result<ExitStatus, Status>, Error> {
    let args = check::Args::of_stand_in()?;
    let opt = Opt::nearest(args.opt.as_deref(), name)?;
    let trouble = |name: &str, error: io::Error| Error::in_file(name, opt.trouble(&error));
    let words = with_response_files(arguments);
    let texts = Vec::from_iter(words.iter().map(|word| word.to_string_lossy().into_owned()));
    let line = CommandLine::parse(&texts);
    let mut command = opt.command();
    command.args(arguments);
    if line.is_question || is_run_by_irlaw() {
        return command.status().map(Ok).map_err(|error| trouble("opt", error));
    }
    let checker = check::StandIn::new(&args, opt.clone())?;
    let file = line.operands.first().map(|at| PathBuf::from(&words[*at]));
    let input = Input::take(file, &mut command);
    let (name, deadline) = (crate::files::name(&input.path), Instant::now() + args.opt_timeout);
    let mut running = Running::start(&mut command).map_err(|error| trouble(&name, error))?;
    let (input, invocation) =
        ((input, running.child.stdin.take()), checker.invocation(line.invocation));
    let shadow = Shadow::start(input, invocation, (!args.each_pass).then(|| opt.clone()), deadline);
    let mut shadow = shadow.map_err(|error| trouble(&name, error))?;
    // The user's run prints past irlaw, so only the shadow shows a flood.
    let flood = opt.trouble(&process::flood());
    let ended = process::poll(deadline, || match running.child.try_wait().transpose() {
        None if shadow.has_failed_by(&flood) => Some(Err(process::flood())),
        ended => ended,
    });
    drop(running);
    let ended = ended.and_then(|ended| ended).map_err(|error| trouble(&name, error));
    let done = shadow.finish(ended.as_ref().is_ok_and(ExitStatus::success));
    let status = match ended {
        Ok(status) => status,
        Err(error) => {
            checker.record(error.clone());
            return Err(error);
        }
    };
    match done {
        _ if line.operands.len() > 1 && status.success() => {
            let cause = "several arguments could be the input; attach each flag's value with `=`";
            return Err(Error::in_file(&name, cause));
        }
        Some(Ok((request, rewrite))) if status.success() => {
            return Ok(checker.check(request, rewrite)?.map_or(Ok(status), Err));
        }
        Some(Ok((_, Some(Err(cause))))) => checker.record(Error::in_file(&name, cause)),
        Some(Err(error)) => checker.record(io_error(&name, "cannot read", &error)),
        _ => checker.record(Error::in_file(&name, opt.failure(status, ""))),
    }
    Ok(Ok(status))
}

/// The arguments as opt sees them, with the words of each `@FILE` in its place.
fn with_response_files(arguments: &[OsString]) -> Vec<OsString> {
    let inside = |word: &OsString| {
        shlex::split(&std::fs::read_to_string(word.to_str()?.strip_prefix('@')?).ok()?)
    };
    let expand = |word: &OsString| match inside(word) {
        Some(words) => words.into_iter().map(OsString::from).collect(),
        None => vec![word.clone()],
    };
    arguments.iter().flat_map(expand).collect()
}

/// Ends by opt's signal if it had one, so that `not --crash` sees a crash.
fn end_as(status: ExitStatus) -> ExitCode {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        // SAFETY: none of these has preconditions. opt has left its own core, if any.
        unsafe {
            libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
    ExitCode::from(status.code().map_or(Status::Error.code(), |code| code as u8))
}
