//! `--report`: a file of JSON lines that many processes append to at once.

use crate::files::io_error;
use crate::interrupts::uninterrupted;
use crate::output::json_line;
use irlaw_ir::Error;
use serde_json::Value;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

pub struct Journal {
    file: File,
    name: String,
}

impl Journal {
    pub fn open(path: &Path) -> Result<Journal, Error> {
        let name = path.display().to_string();
        let file = File::options().create(true).append(true).open(path);
        let file = file.map_err(|error| io_error(&name, "cannot write", &error))?;
        // With its value forgotten, the flag takes the first input for the report.
        let mut start = Vec::new();
        if path.is_file() {
            _ = File::open(path).and_then(|old| old.take(1).read_to_end(&mut start));
        }
        match start.iter().all(|byte| *byte == b'{') {
            true => Ok(Journal { file, name }),
            false => {
                Err(Error::in_file(&name, "this is not a report, so nothing is appended to it"))
            }
        }
    }

    /// Adds all of the lines, or none.
    pub fn append(&mut self, objects: &[Value]) -> Result<(), Error> {
        let lines = String::from_iter(objects.iter().map(json_line));
        let appended = uninterrupted(|| {
            self.lock(true);
            let length = self.file.metadata().map(|file| file.len());
            let written = self.file.write_all(lines.as_bytes());
            if let (Err(_), Ok(length)) = (&written, length) {
                _ = self.file.set_len(length);
            }
            self.lock(false);
            written
        });
        appended.map_err(|error: io::Error| io_error(&self.name, "cannot write", &error))
    }

    /// Where a file system has no locks, one write in append mode is still whole.
    fn lock(&self, _is_locked: bool) {
        // SAFETY: the descriptor is open.
        #[cfg(unix)]
        unsafe {
            let operation = if _is_locked { libc::LOCK_EX } else { libc::LOCK_UN };
            libc::flock(std::os::fd::AsRawFd::as_raw_fd(&self.file), operation);
        }
    }
}
