//! The module that opt is given. irlaw needs its own copy, and opt must not notice.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::Arc;

/// A file is read before opt can overwrite it.
pub struct Input {
    /// The file that it comes from, or `-`.
    pub path: PathBuf,
    /// `None` for standard input.
    bytes: Option<io::Result<Vec<u8>>>,
}

impl Input {
    pub fn take(file: Option<PathBuf>, command: &mut Command) -> Input {
        let is_stdin =
            |file: &PathBuf| ["-", "/dev/stdin", "/dev/fd/0"].map(Path::new).contains(&&**file);
        let Some(path) = file.filter(|file| !is_stdin(file)) else {
            command.stdin(Stdio::piped());
            // lit gives most tests as `< %s`, and a report should name the test all the same.
            let behind = Path::new("/dev/stdin").canonicalize().ok().filter(|it| it.is_file());
            return Input { path: behind.unwrap_or("-".into()), bytes: None };
        };
        let bytes = match path.is_file() || !path.exists() {
            true => std::fs::read(&path),
            false => read_and_put_back(&path),
        };
        Input { path, bytes: Some(bytes) }
    }

    /// All of the input. Standard input goes on to opt as it comes.
    pub fn pass_on(self, mut pipe: Option<ChildStdin>) -> io::Result<Arc<[u8]>> {
        let bytes = self.bytes.unwrap_or_else(|| {
            let (mut all, mut stdin) = (Vec::new(), io::stdin().lock());
            while let start = all.len()
                && stdin.by_ref().take(1 << 16).read_to_end(&mut all)? > 0
            {
                pipe.as_mut().map_or(Ok(()), |pipe| pipe.write_all(&all[start..]))?;
            }
            Ok(all)
        });
        bytes.map(Arc::from)
    }
}

/// A pipe such as the `/dev/fd/63` of `<(...)` can be read once, so opt gets a copy by that name.
fn read_and_put_back(path: &Path) -> io::Result<Vec<u8>> {
    #[cfg(unix)]
    if let Some(descriptor) = path.to_str().and_then(|path| {
        path.strip_prefix("/dev/fd/").or(path.strip_prefix("/proc/self/fd/"))?.parse().ok()
    }) {
        let (bytes, mut copy) = (std::fs::read(path)?, tempfile::tempfile()?);
        copy.write_all(&bytes)?;
        io::Seek::rewind(&mut copy)?;
        // SAFETY: the descriptor was inherited for opt's sake, and nothing in this process owns it.
        unsafe { libc::dup2(std::os::fd::AsRawFd::as_raw_fd(&copy), descriptor) };
        return Ok(bytes);
    }
    match path == Path::new("/dev/null") {
        true => Ok(Vec::new()),
        false => Err(io::Error::other("it is not a regular file, so only opt has read it")),
    }
}
