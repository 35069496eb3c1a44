//! Writes a user's file whole or not at all.

use crate::interrupts::uninterrupted;
use atomic_write_file::AtomicWriteFile;
use std::io::{self, Write};
use std::path::Path;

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
