//! A run of opt whose standard error is read while it lasts. opt waits whenever its reader does.

use super::program::output_limit;
use super::{Invocation, Opt, pipeline};
use irlaw_smt::process::{self, Collector, Running};
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::process::{ChildStderr, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

/// How many bytes of other lines are kept for a message, and how far opt may be ahead in its log.
const KEPT_BYTES: usize = 16 << 10;
const AHEAD_BYTES: usize = 4096;

/// How often a silent opt is looked at, for a flood on its standard output.
const GLANCE: Duration = Duration::from_millis(100);

pub enum Event {
    /// A pass begins. Its `name` in pipelines is known only if opt may skip it.
    Pass { number: u32, class: String, name: Option<String> },
    /// With `-print-changed`: the pass that began last has changed something.
    Change,
}

pub struct Log<'a> {
    opt: &'a Opt,
    running: Running,
    stdout: Collector,
    events: Receiver<io::Result<Result<Event, String>>>,
    /// What opt has said since the last pass began.
    said: String,
}

impl<'a> Log<'a> {
    pub fn start(
        opt: &'a Opt,
        input: &[u8],
        invocation: &Invocation,
        more: &[String],
    ) -> Result<Log<'a>, String> {
        let start = || {
            let mut command = opt.printing(invocation, more);
            command.arg("-print-pass-numbers").stdin(Stdio::piped());
            let mut running =
                Running::start(command.stdout(Stdio::piped()).stderr(Stdio::piped()))?;
            let (limit, (sender, events)) = (output_limit(input), mpsc::sync_channel(0));
            let stderr = running.child.stderr.take().ok_or(ErrorKind::BrokenPipe)?;
            shorten(&stderr);
            process::feed(running.child.stdin.take(), input.to_vec())?;
            let stdout = Collector::start(running.child.stdout.take(), limit)?;
            std::thread::Builder::new().spawn(move || {
                read(stderr, limit, &sender).unwrap_or_else(|error| _ = sender.send(Err(error)));
            })?;
            Ok(Log { opt, running, stdout, events, said: String::new() })
        };
        start().map_err(|error: io::Error| opt.trouble(&error))
    }

    /// `None` at the end of the log.
    pub fn next(&mut self, deadline: Instant) -> Result<Option<Event>, String> {
        let error = loop {
            match self.events.recv_timeout(GLANCE) {
                _ if Instant::now() >= deadline => break ErrorKind::TimedOut.into(),
                _ if self.stdout.is_flooded() => break process::flood(),
                Ok(Ok(Ok(event))) => {
                    self.said.clear();
                    return Ok(Some(event));
                }
                Ok(Ok(Err(line))) => self.said += &line,
                Ok(Err(error)) => break error,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
            }
        };
        Err(self.opt.trouble(&error))
    }

    /// The module that opt printed at its end.
    pub fn finish(mut self, deadline: Instant) -> Result<Vec<u8>, String> {
        let trouble = |error| self.opt.trouble(&error);
        let status = process::poll(deadline, || self.running.child.try_wait().transpose());
        let status = status.and_then(|status| status).map_err(trouble)?;
        drop(self.running);
        let module = self.stdout.finish(deadline).map_err(trouble)?;
        if status.success() { Ok(module) } else { Err(self.opt.failure(status, &self.said)) }
    }
}

/// Sends each event, and the first lines of whatever else stands between two passes.
fn read(
    stderr: ChildStderr,
    limit: u64,
    sender: &SyncSender<io::Result<Result<Event, String>>>,
) -> io::Result<()> {
    let mut reader = BufReader::with_capacity(AHEAD_BYTES, stderr).take(limit);
    let (mut bytes, mut name, mut room) = (Vec::new(), None, KEPT_BYTES);
    while reader.read_until(b'\n', &mut bytes)? > 0 {
        bytes.truncate(KEPT_BYTES);
        let line = String::from_utf8_lossy(&bytes);
        let item = if let Some(pass) = pipeline::run_in(&line) {
            name = Some(pass.to_owned());
            None
        } else if let Some((number, class)) = beginning(&line) {
            reader.set_limit(limit);
            room = KEPT_BYTES;
            Some(Ok(Event::Pass { number, class: class.to_owned(), name: name.take() }))
        } else if line.starts_with("*** IR ") {
            // What follows is IR, and says nothing of a failure.
            is_change(&line).then(|| room = 0).map(|()| Ok(Event::Change))
        } else {
            room = room.saturating_sub(line.len());
            (room > 0).then(|| Err(line.into_owned()))
        };
        if item.is_some_and(|item| sender.send(Ok(item)).is_err()) {
            return Ok(());
        }
        bytes.clear();
    }
    if reader.limit() == 0 { Err(process::flood()) } else { Ok(()) }
}

/// ` Running pass 7 SROAPass on f`
fn beginning(line: &str) -> Option<(u32, &str)> {
    let (number, rest) = line.strip_prefix(" Running pass ")?.split_once(' ')?;
    Some((number.parse().ok()?, rest.split_once(" on ")?.0))
}

/// A pass that deletes its loop is `invalidated`, and so is each pass manager around it.
fn is_change(banner: &str) -> bool {
    let is_dump = banner.starts_with("*** IR Dump After") && !banner.ends_with("no change ***\n");
    is_dump || banner.ends_with(" invalidated ***\n") || banner.starts_with("*** IR Deleted")
}

/// Keeps opt from running far ahead of its reader, and so from filling the disk with dumps.
fn shorten(_pipe: &ChildStderr) {
    // SAFETY: the descriptor is open, and a failure leaves the pipe as it was.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::fcntl(std::os::fd::AsRawFd::as_raw_fd(_pipe), libc::F_SETPIPE_SZ, AHEAD_BYTES as i32);
    }
}
