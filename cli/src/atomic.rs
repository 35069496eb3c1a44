//! Writes a user's file whole or not at all.

use crate::files::io_error;
use crate::interrupts::uninterrupted;
use atomic_write_file::AtomicWriteFile;
use irlaw_ir::Error;
use irlaw_proofs::draft;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// The characters that one name from the input may add to a file's name.
const PART_LENGTH: usize = 64;

/// [`replace`] for a path that may be new, or a device.
pub fn write(path: &Path, contents: &[u8]) -> io::Result<()> {
    match path.metadata() {
        Ok(old) if old.is_file() => replace(path, contents),
        Err(_) if !path.is_symlink() => commit(path, contents),
        // A device has no old contents to lose, and nor has a link to a file that is not there yet.
        _ => std::fs::write(path, contents),
    }
}

/// Gives the file at `path` these contents. Until they are safely on disk the old ones stay, so a
/// full disk or a kill loses nothing. A symbolic link is followed, and permissions are kept.
pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let target = path.canonicalize()?;
    let old = target.metadata()?;
    if !old.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if old.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    commit(&target, contents)?;
    // Only the superuser can keep another's file theirs. Anyone else keeps at least the group.
    #[cfg(unix)]
    let _ =
        std::os::unix::fs::chown(&target, None, Some(std::os::unix::fs::MetadataExt::gid(&old)));
    Ok(())
}

fn commit(path: &Path, contents: &[u8]) -> io::Result<()> {
    uninterrupted(|| {
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(contents)?;
        file.commit()
    })
}

/// Letters, digits, `_` and inner `-` only. A long name keeps its end too, where a mangled one differs.
pub fn harmless(name: &str) -> String {
    let keep = |(at, character): (usize, char)| {
        let is_harmless = character.is_ascii_alphanumeric() || character == '-' && at > 0;
        if is_harmless { character } else { '_' }
    };
    let mut name: String = name.chars().enumerate().map(keep).collect();
    if name.len() > PART_LENGTH {
        name.replace_range(PART_LENGTH / 2..name.len() - PART_LENGTH / 2, "");
    }
    name
}

/// Writes `STEM.KIND`, or `STEM.2.KIND` and so on if another file has that name.
pub fn save_new(folder: &Path, stem: &str, kind: &str, text: &str) -> Result<PathBuf, Error> {
    uninterrupted(|| save_under_free_name(folder, stem, kind, text))
}

fn save_under_free_name(
    folder: &Path,
    stem: &str,
    kind: &str,
    text: &str,
) -> Result<PathBuf, Error> {
    let within = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let mut path = folder.join(format!("{stem}.{kind}"));
    let mut file = draft(within, text).map_err(|error| cannot_write(&path, &error))?;
    for attempt in 2.. {
        match file.persist_noclobber(&path) {
            Ok(_) => break,
            Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => {
                return Err(cannot_write(&path, &failure.error));
            }
            Err(_) if holds(&path, text) => break,
            Err(failure) => file = failure.file,
        }
        path = folder.join(format!("{stem}.{attempt}.{kind}"));
    }
    Ok(path)
}

fn holds(path: &Path, text: &str) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() == text.len() as u64)
        && std::fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes())
}

pub fn cannot_write(path: &Path, error: &io::Error) -> Error {
    io_error(&path.display().to_string(), "cannot write", error)
}
