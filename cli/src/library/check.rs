//! Checking one pair.

use super::error::{Error, source};
use irlaw_checker::refine::{self, Cache, Pair, Program};
use irlaw_ir::Module;
use irlaw_report::verdict::reason;
use irlaw_smt::solver::Backend;
use irlaw_spec::layout;
use std::thread;
use std::time::Duration;

/// A deadline much further off would overflow the clock.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(1 << 30);

/// What [`check`] is asked. Start from [`Options::default`], which has the command's defaults.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The name of the source function, without `@`. The default is `src`.
    pub src_fn: String,
    /// The name of the target function, without `@`. The default is `tgt`.
    pub tgt_fn: String,
    /// The byte order. The default, `None`, is the module's own.
    pub endian: Option<Endian>,
    /// Whether an input may be undef. The default is that it may.
    pub undef_input: bool,
    /// Whether an input may be poison. The default is that it may.
    pub poison_input: bool,
    /// The time after which the verdict is [`Verdict::Unknown`]. The default is 10 seconds.
    pub timeout: Duration,
}

impl Default for Options {
    fn default() -> Options {
        let refine::Options { undef_input, poison_input, timeout, .. } = Default::default();
        let (src_fn, tgt_fn) = ("src".into(), "tgt".into());
        Options { src_fn, tgt_fn, endian: None, undef_input, poison_input, timeout }
    }
}

/// A byte order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Endian {
    /// The least significant byte comes first.
    Little,
    /// The most significant byte comes first.
    Big,
}

/// Whether the target refines the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It does on every input.
    Proved,
    /// There is an input on which it does not.
    Refuted,
    /// It does up to a bound on loops or on `vscale`.
    Bounded,
    /// Time or memory ran out, or a solver is missing.
    Unknown,
    /// A function uses something that irlaw does not model.
    Unsupported,
}

/// The answer of [`check`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The verdict.
    pub verdict: Verdict,
    /// The `reason` of `irlaw check --json`, such as `value mismatch`. It is `vacuous` for a proof
    /// whose source is undefined or poison on every input.
    pub reason: String,
    /// For a refutation, each argument of the counterexample, as `irlaw run --arg` takes it.
    pub arguments: Vec<String>,
    /// The rest of the counterexample, such as memory, as `irlaw run --set` takes it.
    pub settings: Vec<String>,
}

/// Checks whether one function of `module` refines another, in one byte order.
///
/// The work is done on a thread of its own, which has a deep stack. It may start a solver from
/// `PATH`, as the command does.
///
/// # Errors
///
/// If the text is not valid LLVM IR, or does not define both functions.
///
/// # Examples
///
/// ```
/// use irlaw::{Endian, Options, Verdict};
///
/// let module = "
/// define i8 @src(<2 x i8> noundef %v) {
///   %lane = extractelement <2 x i8> %v, i32 0
///   ret i8 %lane
/// }
/// define i8 @tgt(<2 x i8> noundef %v) {
///   %word = bitcast <2 x i8> %v to i16
///   %lane = trunc i16 %word to i8
///   ret i8 %lane
/// }";
/// let mut options = Options::default();
/// assert_eq!(irlaw::check(module, &options)?.verdict, Verdict::Proved);
///
/// options.endian = Some(Endian::Big);
/// let report = irlaw::check(module, &options)?;
/// assert_eq!((report.verdict, &*report.reason), (Verdict::Refuted, "value mismatch"));
/// assert_eq!(report.arguments.len(), 1);
///
/// options.tgt_fn = "other".into();
/// assert!(irlaw::check(module, &options).is_err());
/// # Ok::<(), irlaw::Error>(())
/// ```
pub fn check(module: &str, options: &Options) -> Result<Report, Error> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(irlaw_smt::limit::stack_bytes());
        let thread = thread.spawn_scoped(scope, || decide(module, options));
        let thread =
            thread.map_err(|error| Error::new(format!("cannot start a thread: {error}")))?;
        let bug = |_| Ok(refine::Verdict::Unknown(refine::Reason::Bug("a bug in irlaw".into())));
        thread.join().unwrap_or_else(bug).map(report)
    })
}

fn decide(module: &str, options: &Options) -> Result<refine::Verdict, Error> {
    let module = &Module::parse(source(module)?)
        .and_then(irlaw_spec::targets::verified)
        .map_err(Error::of)?;
    let program = |name: &str| match module.function(name).filter(|it| it.body.is_some()) {
        Some(function) => Ok(Program { module, function }),
        None => Err(Error::new(format!("@{name} is not defined"))),
    };
    let pair = Pair { src: program(&options.src_fn)?, tgt: program(&options.tgt_fn)? };
    let options = refine::Options {
        endian: options.endian.map(|endian| match endian {
            Endian::Little => layout::Endian::Little,
            Endian::Big => layout::Endian::Big,
        }),
        undef_input: options.undef_input,
        poison_input: options.poison_input,
        timeout: options.timeout.min(LONGEST_TIMEOUT),
        ..Default::default()
    };
    Ok(refine::check(pair, &options, &mut Backend::Auto, &Cache::default()).verdict)
}

fn report(found: refine::Verdict) -> Report {
    let reason = reason(&found);
    let (verdict, scenario) = match found {
        refine::Verdict::Refuted(counterexample) => (Verdict::Refuted, counterexample.scenario),
        refine::Verdict::Proved { .. } => (Verdict::Proved, Default::default()),
        refine::Verdict::Bounded(_) => (Verdict::Bounded, Default::default()),
        refine::Verdict::Unknown(_) => (Verdict::Unknown, Default::default()),
        refine::Verdict::Unsupported { .. } => (Verdict::Unsupported, Default::default()),
    };
    Report { verdict, reason, arguments: scenario.arguments, settings: scenario.settings }
}
