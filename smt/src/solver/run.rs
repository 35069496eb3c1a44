//! An outside solver at work.

use super::Stop;
use super::reply::Reply;
use crate::process::{self, Job};
use crate::{Room, limit};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

/// The most that a solver may print.
const MAX_REPLY: u64 = 64 << 20;
/// The memory that a solver gets however small the room is.
const LEAST_MEMORY: usize = 256 << 20;
/// How long to wait for a solver that has been killed.
const TIME_TO_DIE: Duration = Duration::from_millis(30);
#[cfg(unix)]
const LOW_PRIORITY: libc::c_int = 10;

fn cannot_run(file: &Path, error: &std::io::Error) -> Stop {
    Stop::Failed(format!("running {} failed: {error}", file.display()))
}

/// A solver at work on one script. It is ended when this is dropped.
pub(super) enum Run {
    Process(Process),
    #[cfg(feature = "z3")]
    Linked(super::linked::Run),
}

impl Run {
    /// This does not wait, and answers only once.
    pub fn reply(&mut self) -> Option<Result<Reply, Stop>> {
        match self {
            Run::Process(process) => process.reply(),
            #[cfg(feature = "z3")]
            Run::Linked(run) => run.reply(),
        }
    }

    /// Lowers its priority, if it is a process.
    pub fn give_way(&mut self) {
        #[cfg(unix)]
        if let Run::Process(Process { job: Some(job), .. }) = self
            && let Some(child) = job.child()
        {
            // SAFETY: this has no preconditions. A failure leaves the priority as it was.
            unsafe { libc::setpriority(libc::PRIO_PROCESS, child.id(), LOW_PRIORITY) };
        }
    }
}

pub(super) struct Process {
    solver: &'static str,
    file: PathBuf,
    job: Option<Job>,
}

impl Process {
    pub fn start(
        solver: &'static str,
        file: &Path,
        args: &[&str],
        script: &str,
    ) -> Result<Process, Stop> {
        let job = Job::start(Command::new(file).args(args), script.as_bytes(), MAX_REPLY);
        let mut job = job.map_err(|error| cannot_run(file, &error))?;
        if let Some(child) = job.child() {
            limit::confine(child.id(), Room::current().bytes().max(LEAST_MEMORY));
        }
        Ok(Process { solver, file: file.into(), job: Some(job) })
    }

    fn reply(&mut self) -> Option<Result<Reply, Stop>> {
        let output = self.job.as_mut()?.output()?;
        Some(output.map_err(|error| cannot_run(&self.file, &error)).map(|output| Reply {
            solver: self.solver,
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
            failure: Some(output.status).filter(|status| !status.success()),
        }))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let Some(child) = self.job.as_mut().and_then(Job::child) else { return };
        let _ = child.kill();
        if process::poll(Instant::now() + TIME_TO_DIE, || child.try_wait().transpose()).is_err() {
            super::drop_aside(self.job.take());
        }
    }
}
