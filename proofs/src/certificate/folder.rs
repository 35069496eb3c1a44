//! Reading and writing a certificate's folder.

use super::{Certificate, Manifest, VERSION};
use crate::{Files, digest};
use irlaw_ir::Error;
use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use tempfile::{NamedTempFile, TempPath};

const MANIFEST: &str = "manifest.json";

fn error(path: &Path, cause: impl Into<String>) -> Error {
    Error::in_file(&path.display().to_string(), cause)
}

/// Reads a plain file inside the folder. A manifest may come from anyone, so no link is followed.
fn read(folder: &Path, name: &str) -> io::Result<String> {
    let mut path = folder.to_owned();
    for part in Path::new(name).components() {
        path.push(part);
        if !matches!(part, Component::Normal(_)) || path.is_symlink() {
            return Err(io::Error::other("it lies outside the folder"));
        }
    }
    if path.metadata()?.is_file() {
        fs::read_to_string(path)
    } else {
        Err(io::Error::other("it is no file"))
    }
}

pub fn manifest(folder: &Path) -> Result<Manifest, Error> {
    let fail = |cause| error(&folder.join(MANIFEST), cause);
    let text = read(folder, MANIFEST).map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => {
            error(folder, format!("this is no certificate: it has no {MANIFEST}"))
        }
        _ => fail(format!("cannot read: {cause}")),
    })?;
    let malformed = |cause: serde_json::Error| fail(format!("this is no manifest: {cause}"));
    let version =
        serde_json::from_str::<serde_json::Value>(&text).map_err(malformed)?["version"].take();
    if !(1..=VERSION).any(|known| version == known) {
        return Err(fail(format!(
            "its version is {version}, and this release reads versions 1 to {VERSION}"
        )));
    }
    serde_json::from_str(&text).map_err(malformed)
}

/// Each file that the manifest lists, or else why some are not as it says.
pub fn files(folder: &Path, manifest: &Manifest) -> Result<Files, Vec<String>> {
    let (mut files, mut faults) = (Files::new(), Vec::new());
    for (name, hash) in &manifest.files {
        match read(folder, name) {
            Ok(text) if digest(&text) == *hash => files.extend([(name.clone(), text.into())]),
            Ok(_) => faults.push(format!("{name} does not have the hash that the manifest gives")),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                faults.push(format!("{name} is missing"))
            }
            Err(cause) => faults.push(format!("{name} cannot be read: {cause}")),
        }
    }
    if faults.is_empty() { Ok(files) } else { Err(faults) }
}

impl Certificate {
    /// Replaces any certificate in `folder`, and leaves all other files as they are. If a write
    /// fails, the old certificate stays whole.
    pub fn write(&self, folder: &Path) -> Result<(), Error> {
        if self.files.is_empty() {
            return Err(error(folder, "nothing was checked, so no certificate is written"));
        }
        let path = folder.join(MANIFEST);
        let old = if path.exists() { manifest(folder)?.files } else { Default::default() };
        let is_ours =
            |name: &str| read(folder, name).is_ok_and(|it| old.get(name) == Some(&digest(&it)));
        for (name, text) in &self.files {
            let is_taken = folder.join(name).symlink_metadata().is_ok();
            if is_taken && !is_ours(name) && !read(folder, name).is_ok_and(|it| it == **text) {
                return Err(error(
                    &folder.join(name),
                    "irlaw did not write this file; choose another folder",
                ));
            }
        }
        let text = serde_json::to_string_pretty(&self.manifest())
            .map_err(|it| error(&path, it.to_string()))?;
        let texts = self.files.iter().map(|(name, text)| (folder.join(name), &**text));
        write_all(texts, (path, &(text + "\n"))).inspect_err(|_| {
            self.files.keys().for_each(|name| remove_empty_folders(folder, name));
        })?;
        for name in old.keys().filter(|name| !self.files.contains_key(*name) && is_ours(name)) {
            let stale = folder.join(name);
            fs::remove_file(&stale)
                .map_err(|cause| error(&stale, format!("cannot remove: {cause}")))?;
            remove_empty_folders(folder, name);
        }
        Ok(())
    }
}

/// Those between `folder` and the file `name` in it.
fn remove_empty_folders(folder: &Path, name: &str) {
    for above in Path::new(name).ancestors().skip(1).filter(|it| *it != Path::new("")) {
        // This fails, as it should, while the folder holds anything.
        let _ = fs::remove_dir(folder.join(above));
    }
}

/// Writes each file, and `last` after the others. No old file is touched until all that needs space
/// on the disk is done, and a failure before then leaves no new one.
fn write_all<'a>(
    files: impl Iterator<Item = (PathBuf, &'a str)>,
    last: (PathBuf, &'a str),
) -> Result<(), Error> {
    let cannot = |path: &Path, cause: io::Error| error(path, format!("cannot write: {cause}"));
    let drafted = |(path, text): (PathBuf, &str)| match draft(path.parent().unwrap_or(&path), text)
    {
        Ok(file) => Ok((file.into_temp_path(), path)),
        Err(cause) => Err(cannot(&path, cause)),
    };
    let drafts = files.map(drafted).collect::<Result<Vec<_>, _>>()?;
    let last = drafted(last)?;
    let (replaced, new): (Vec<_>, Vec<_>) = drafts.into_iter().partition(|it| it.1.exists());
    let added = Vec::from_iter(new.iter().map(|it| it.1.clone()));
    let rename = |(file, path): (TempPath, PathBuf)| {
        file.persist(&path).map_err(|it| cannot(&path, it.error))
    };
    // A new name may need space in its folder. One that is taken needs none.
    new.into_iter().try_for_each(rename).inspect_err(|_| {
        added.iter().for_each(|path| _ = fs::remove_file(path));
    })?;
    replaced.into_iter().chain([last]).try_for_each(rename)
}

/// A whole file in `folder` under a temporary name, so that no one sees half of it under its own.
pub fn draft(folder: &Path, text: &str) -> io::Result<NamedTempFile> {
    if folder.is_file() {
        return Err(io::Error::other(format!("{} is not a folder", folder.display())));
    }
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.prefix(".irlaw-").tempfile_in(folder)?;
    file.as_file_mut().write_all(text.as_bytes())?;
    Ok(file)
}
