//! Which `opt` to run. It is never irlaw itself, though irlaw may be on PATH by that name.

use super::Opt;
use crate::llvm;
use irlaw_ir::Error;
use irlaw_smt::process;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const VERSION_TIME: Duration = Duration::from_secs(10);

/// Lists, as PATH does, the programs that irlaw is running as opt above this process. If one of
/// them leads back to irlaw, as a script or a copy may, that irlaw goes on to another.
pub(super) const CHAIN: &str = "IRLAW_OPT_CHAIN";

pub fn is_run_by_irlaw() -> bool {
    env::var_os(CHAIN).is_some()
}

fn chain() -> Vec<PathBuf> {
    env::var_os(CHAIN).map_or(Vec::new(), |list| env::split_paths(&list).collect())
}

pub(super) fn chain_with(opt: &Path) -> OsString {
    let real = opt.canonicalize().unwrap_or(opt.to_owned());
    let mut list =
        env::var_os(CHAIN).map_or(OsString::new(), |it| [it, ":".into()].into_iter().collect());
    list.push(real);
    list
}

fn is_irlaw(path: &Path) -> bool {
    let own = env::current_exe().and_then(|it| it.canonicalize());
    path.canonicalize().is_ok_and(|real| chain().contains(&real) || own.is_ok_and(|it| it == real))
}

impl Opt {
    /// The one that is `given`, or else the newest `opt` or `opt-NN` on PATH.
    pub fn newest(given: Option<&Path>) -> Result<Opt, Error> {
        Opt::given_or(given, || newest_in(&env::var_os("PATH")?))
    }

    /// The one that is `given`, or else the newest in the first folder of PATH that has any. So a
    /// build that comes first is taken, as by a shell. A `name` such as `opt-22` asks for that one.
    pub fn nearest(given: Option<&Path>, name: &str) -> Result<Opt, Error> {
        Opt::given_or(given, || {
            let path = env::var_os("PATH")?;
            let mut exact = llvm::all_named(name, &path).filter(|it| !is_irlaw(it));
            let exact = version_in_name(name.as_ref()).and_then(|_| exact.next());
            exact.or_else(|| env::split_paths(&path).find_map(|it| newest_in(it.as_os_str())))
        })
    }

    pub fn major_version(&self) -> Option<u32> {
        major_version(self.path())
    }

    fn given_or(given: Option<&Path>, find: impl Fn() -> Option<PathBuf>) -> Result<Opt, Error> {
        if let Some(given) = given {
            let on_path = |path: OsString| llvm::all_named(given, &path).find(|it| !is_irlaw(it));
            let is_bare = given.components().count() == 1;
            let found = env::var_os("PATH").filter(|_| is_bare).and_then(on_path);
            let found = found.or_else(|| which::which(given).ok());
            match found {
                Some(found) if is_irlaw(&found) && is_run_by_irlaw() => {}
                Some(found) if is_irlaw(&found) => {
                    let cause = format!("{} is irlaw itself; name LLVM's opt", given.display());
                    return Err(Error::in_file("--opt", cause));
                }
                None if is_bare => {
                    let cause = format!("cannot run {}: it is not on PATH", given.display());
                    return Err(Error::in_file("--opt", cause));
                }
                _ => return Ok(Opt::new(found.as_deref().unwrap_or(given), given, given)),
            }
        }
        let missing = "there is no `opt` or `opt-NN` on PATH; install LLVM, or give `--opt PATH`";
        let found = find().ok_or_else(|| Error::in_file("opt", missing))?;
        Ok(Opt::new(&found, &found, found.file_name().unwrap_or_default().as_ref()))
    }
}

/// A plain `opt` is often older than the `opt-NN` beside it.
fn newest_in(path: &OsStr) -> Option<PathBuf> {
    let mut tools = llvm::tools_in("opt", path).filter(|tool| !is_irlaw(tool));
    let first = tools.next()?;
    let numbered = tools.find(|tool| version_in_name(tool).is_some());
    Some(numbered.filter(|it| major_version(it) > major_version(&first)).unwrap_or(first))
}

fn version_in_name(opt: &Path) -> Option<u32> {
    opt.file_name()?.to_str()?.strip_prefix("opt-")?.parse().ok()
}

/// Asking opt takes as long as a small test does, so a name such as `llvm-22/bin/opt` comes first.
fn major_version(opt: &Path) -> Option<u32> {
    let in_folder = || {
        let real = opt.canonicalize().ok()?;
        real.ancestors().nth(2)?.file_name()?.to_str()?.strip_prefix("llvm-")?.parse().ok()
    };
    let asked = || {
        let mut command = Opt::new(opt, opt, opt).command();
        let deadline = Instant::now() + VERSION_TIME;
        let output = process::run_command(command.arg("--version"), b"", deadline, 1 << 20).ok()?;
        let text = String::from_utf8_lossy(&output.stdout);
        text.split_once("LLVM version ")?.1.split('.').next()?.parse().ok()
    };
    version_in_name(opt).or_else(in_folder).or_else(asked)
}
