//! Runs another program to its end or to a deadline. Neither it nor its children outlive us.

use std::ffi::OsStr;
use std::io::{self, ErrorKind, Read, Write};
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// Between two looks at a running program.
const SHORTEST_PAUSE: Duration = Duration::from_micros(250);
const LONGEST_PAUSE: Duration = Duration::from_millis(10);

/// Runs `program` with `input` as its standard input.
///
/// The error's kind is `NotFound` if there is no such program, `TimedOut` at the deadline, and
/// `FileTooLarge` if it prints more than a gigabyte.
pub fn run(
    program: impl AsRef<OsStr>,
    args: &[impl AsRef<OsStr>],
    input: &[u8],
    deadline: Instant,
) -> io::Result<Output> {
    run_command(Command::new(program).args(args), input, deadline, 1 << 30)
}

/// [`run`], with a `limit` on the bytes of each output.
pub fn run_command(
    command: &mut Command,
    input: &[u8],
    deadline: Instant,
    limit: u64,
) -> io::Result<Output> {
    let mut job = Job::start(command, input, limit)?;
    poll(deadline, || job.output())?
}

/// A program that has been given its input, and whose outputs are being read.
pub(crate) struct Job {
    running: Option<Running>,
    status: Option<ExitStatus>,
    outputs: Option<[Collector; 2]>,
}

impl Job {
    pub fn start(command: &mut Command, input: &[u8], limit: u64) -> io::Result<Job> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut running = Running::start(command)?;
        feed(running.child.stdin.take(), input.to_vec())?;
        let stdout = Collector::start(running.child.stdout.take(), limit)?;
        let stderr = Collector::start(running.child.stderr.take(), limit)?;
        Ok(Job { running: Some(running), status: None, outputs: Some([stdout, stderr]) })
    }

    /// The process, until it has ended.
    pub fn child(&mut self) -> Option<&mut Child> {
        self.running.as_mut().map(|running| &mut running.child)
    }

    /// What it gave, once it has ended. This does not wait, and answers only once.
    pub fn output(&mut self) -> Option<io::Result<Output>> {
        if self.outputs.as_ref()?.iter().any(Collector::is_flooded) {
            return Some(Err(flood()));
        }
        if let Some(child) = self.child() {
            match child.try_wait().transpose()? {
                // What the program left running could keep its outputs open.
                Ok(status) => (self.status, self.running) = (Some(status), None),
                Err(error) => return Some(Err(error)),
            }
        }
        let outputs = self.outputs.take_if(|both| both.iter().all(|it| it.thread.is_finished()))?;
        let (status, [stdout, stderr]) = (self.status?, outputs.map(Collector::join));
        Some(stdout.and_then(|stdout| Ok(Output { status, stdout, stderr: stderr? })))
    }
}

/// Asks `ready` until it has an answer, ever less often. The error is `TimedOut`.
pub fn poll<T>(deadline: Instant, mut ready: impl FnMut() -> Option<T>) -> io::Result<T> {
    let start = Instant::now();
    loop {
        match ready() {
            Some(value) => return Ok(value),
            None if Instant::now() >= deadline => return Err(ErrorKind::TimedOut.into()),
            None => thread::sleep((start.elapsed() / 16).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)),
        }
    }
}

/// Writes `input` to the pipe, on a thread of its own.
pub fn feed(pipe: Option<impl Write + Send + 'static>, input: Vec<u8>) -> io::Result<()> {
    // That thread frees it.
    crate::limit::count(-(input.capacity() as isize));
    // A program may end without reading everything: its status tells whether that is a fault.
    let write = move || {
        block_sigpipe();
        pipe.map(|mut pipe| pipe.write_all(&input))
    };
    thread::Builder::new().spawn(write).map(drop)
}

/// Keeps a closed pipe from ending the whole process, whatever its action for the signal is.
fn block_sigpipe() {
    // SAFETY: `sigemptyset` initialises the set, and the mask is this thread's alone.
    #[cfg(unix)]
    unsafe {
        let mut set = std::mem::MaybeUninit::uninit();
        libc::sigemptyset(set.as_mut_ptr());
        libc::sigaddset(set.as_mut_ptr(), libc::SIGPIPE);
        libc::pthread_sigmask(libc::SIG_BLOCK, set.as_ptr(), std::ptr::null_mut());
    }
}

/// The error for a program that prints more than its limit.
pub fn flood() -> io::Error {
    io::Error::new(ErrorKind::FileTooLarge, "it printed too much")
}

/// Reads a pipe to its end or to a limit, on a thread of its own.
pub struct Collector {
    thread: JoinHandle<io::Result<Vec<u8>>>,
    is_flooded: Arc<AtomicBool>,
}

impl Collector {
    pub fn start(pipe: Option<impl Read + Send + 'static>, limit: u64) -> io::Result<Collector> {
        let is_flooded = Arc::new(AtomicBool::new(false));
        let flag = is_flooded.clone();
        let thread = thread::Builder::new().spawn(move || {
            let mut bytes = Vec::new();
            let mut pipe = pipe.ok_or(ErrorKind::BrokenPipe)?.take(limit + 1);
            flag.store(pipe.read_to_end(&mut bytes)? as u64 > limit, Relaxed);
            if flag.load(Relaxed) { Err(flood()) } else { Ok(bytes) }
        })?;
        Ok(Collector { thread, is_flooded })
    }

    pub fn is_flooded(&self) -> bool {
        self.is_flooded.load(Relaxed)
    }

    pub fn finish(self, deadline: Instant) -> io::Result<Vec<u8>> {
        poll(deadline, || self.thread.is_finished().then_some(()))?;
        self.join()
    }

    fn join(self) -> io::Result<Vec<u8>> {
        self.thread.join().map_err(|_| io::Error::from(ErrorKind::Other))?
    }
}

/// A program that is ended, with all that it started, when this is dropped.
pub struct Running {
    pub child: Child,
    _guard: Option<Guard>,
}

impl Running {
    pub fn start(command: &mut Command) -> io::Result<Running> {
        let guard = Guard::over(command);
        Ok(Running { child: command.spawn()?, _guard: guard })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // These fail only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A shell that leads a new process group, and kills that group when a pipe from us closes. The
/// system closes it however we end. Unlike `PR_SET_PDEATHSIG`, this reaches the solver behind a
/// wrapper script, and does not depend on which thread lives.
struct Guard(Child);

impl Guard {
    #[cfg(unix)]
    fn over(command: &mut Command) -> Option<Guard> {
        use std::os::unix::process::CommandExt;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read line; kill -s KILL 0"]).env_clear().process_group(0);
        let shell = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let guard = Guard(shell.spawn().ok()?);
        command.process_group(guard.0.id() as i32);
        Some(guard)
    }

    #[cfg(not(unix))]
    fn over(_: &mut Command) -> Option<Guard> {
        None
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // `wait` closes the pipe first.
        let _ = self.0.wait();
    }
}
