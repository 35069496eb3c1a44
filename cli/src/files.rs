//! The files that a command line names.

use crate::status::Status;
use crate::{llvm, output};
use irlaw_checker::shapes::instance;
use irlaw_ir::template::{Shape, Template};
use irlaw_ir::{Error, Module, Source, is_bitcode};
use irlaw_spec::layout::Endian;
use irlaw_spec::targets::verified;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The text of one file.
pub struct Input {
    pub source: Source,
    path: PathBuf,
    is_bitcode: bool,
}

impl Input {
    /// Reads a file, or standard input for `-`. Bitcode goes through `llvm-dis`.
    pub fn read(path: &Path) -> Result<Input, Error> {
        let name = name(path);
        let bytes = read_bytes(path, &name)?;
        let is_bitcode = is_bitcode(&bytes);
        let text = if is_bitcode { llvm::disassemble(&name, &bytes)? } else { bytes };
        Ok(Input { source: Source::decode(&name, text)?, path: path.to_owned(), is_bitcode })
    }

    /// Reads a file that a folder happens to hold. `None` if it is no text.
    pub fn read_if_text(path: &Path) -> Result<Option<Input>, Error> {
        let name = name(path);
        if !is_ll(path)
            && path.metadata().is_ok_and(|it| Source::check_size(&name, it.len()).is_err())
        {
            return Ok(None);
        }
        let source = Source::decode(&name, read_bytes(path, &name)?).ok();
        let source = source.filter(|it| is_ll(path) || !it.text().contains('\0'));
        Ok(source.map(|source| Input { source, path: path.to_owned(), is_bitcode: false }))
    }

    pub fn parse(&self) -> Result<Module, Error> {
        Module::parse(self.source.clone())
    }

    /// [`Input::parse`], for a module whose functions are to be run.
    pub fn program(&self) -> Result<Module, Error> {
        self.parse().and_then(verified)
    }

    /// [`Input::program`] of one shape of a template. Without `endian` it is the module's own.
    pub fn instance(&self, shape: &Shape, endian: Option<Endian>) -> Result<Module, Error> {
        let template = Template::read(&self.source)?.ok_or_else(|| self.has_no_shapes())?;
        let shape = template.shape(shape)?;
        let module = instance(&template, &shape, endian.unwrap_or_default())?;
        match endian.is_none() && module.layout.big_endian {
            true => instance(&template, &shape, Endian::Big),
            false => Ok(module),
        }
    }

    pub fn has_no_shapes(&self) -> Error {
        Error::in_file(
            self.source.name(),
            "`--shape` needs a file whose code depends on a `FOR` line",
        )
    }

    /// Fails if [`Input::write`] surely would.
    pub fn check_writable(&self) -> Result<(), Error> {
        let what = match self {
            _ if is_stdin(&self.path) => "standard input",
            _ if self.is_bitcode => "bitcode",
            _ => return Ok(()),
        };
        Err(Error::in_file(
            self.source.name(),
            format!("cannot write to {what}; leave out `--write` to print the text"),
        ))
    }

    /// Replaces the file atomically with `new`, which comes from [`Source::with_text`].
    pub fn write(&self, new: &Source) -> Result<(), Error> {
        self.check_writable()?;
        let written = crate::atomic::replace(&self.path, &new.bytes());
        written.map_err(|error| {
            io_error(self.source.name(), "cannot write, so it is unchanged", &error)
        })
    }
}

/// Reads and parses one file.
pub fn module(path: &Path) -> Result<Module, Error> {
    Input::read(path)?.parse()
}

/// Runs `work` on each file that `paths` stand for. An error in one is reported, and the rest go on.
pub fn for_each(paths: &[PathBuf], mut work: impl FnMut(Input) -> Result<Status, Error>) -> Status {
    let results = expand(paths).into_iter().map(|path| work(Input::read(&path?)?));
    results.map(|result| result.unwrap_or_else(output::error)).collect()
}

/// Puts in the place of each folder the `.ll` files under it, in sorted order. Links to folders
/// are not followed on the way down.
pub fn expand(paths: &[PathBuf]) -> Vec<Result<PathBuf, Error>> {
    let mut files = Vec::new();
    for path in paths {
        let before = files.len();
        match !is_stdin(path) && path.is_dir() {
            true => files.extend(ll_files(path)),
            false => files.push(Ok(path.clone())),
        }
        if files.len() == before {
            files.push(Err(Error::in_file(&name(path), "there is no `.ll` file in this folder")));
        }
    }
    files
}

fn ll_files(folder: &Path) -> impl Iterator<Item = Result<PathBuf, Error>> {
    // A broken link is kept, so that reading it gives an error.
    let is_wanted = |path: &PathBuf| is_ll(path) && (path.is_file() || !path.exists());
    WalkDir::new(folder).sort_by_file_name().into_iter().filter_map(move |entry| match entry {
        Ok(entry) => Some(entry.into_path()).filter(is_wanted).map(Ok),
        Err(error) => {
            let name = name(error.path().unwrap_or(folder));
            Some(Err(io_error(&name, "cannot list", &error.into_io_error()?)))
        }
    })
}

pub fn io_error(name: &str, action: &str, error: &io::Error) -> Error {
    let cause = error.to_string();
    Error::in_file(
        name,
        format!("{action}: {}", cause.split(" (os error").next().unwrap_or(&cause)),
    )
}

pub fn is_ll(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "ll")
}

fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn name(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".to_owned() } else { path.display().to_string() }
}

/// Most of the time that a large file takes to read goes to faults on small pages.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages(buffer: &mut Vec<u8>) {
    const PAGE: usize = 2 << 20;
    let skipped = buffer.as_ptr().align_offset(PAGE);
    if let Some(pages) = buffer.spare_capacity_mut().get_mut(skipped..)
        && pages.len() >= PAGE
    {
        let length = pages.len() - pages.len() % PAGE;
        // SAFETY: the range is the buffer's own, and this advice changes no content.
        unsafe { libc::madvise(pages.as_mut_ptr().cast(), length, libc::MADV_HUGEPAGE) };
    }
}

fn read_bytes(path: &Path, name: &str) -> Result<Vec<u8>, Error> {
    let failed = |error| io_error(name, "cannot read", &error);
    let (reader, size): (Box<dyn Read>, u64) = if is_stdin(path) {
        (Box::new(io::stdin().lock()), 0)
    } else {
        let file = std::fs::File::open(path).map_err(failed)?;
        let size = file.metadata().map_err(failed)?.len();
        (Box::new(file), size)
    };
    Source::check_size(name, size)?;
    // A pipe or a device has no size, so the reading stops just past the limit.
    let mut bytes = Vec::with_capacity(size as usize);
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(&mut bytes);
    reader.take(irlaw_ir::limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}
