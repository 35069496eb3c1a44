//! `irlaw layout`: draws a type in a register, as an integer and in memory.

mod svg;
mod text;

pub use text::drawing_lines;

use crate::policy::{Orders, PaddingArgs};
use crate::{files, output, status::Status};
use irlaw_ir::{DataLayout, Error, Type, parse_type};
use irlaw_report::layout::{Request, Subject, Target};
use irlaw_spec::layout::Endian;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  irlaw layout '<3 x i3>' '<1, 3, 6>'
  irlaw layout '<4 x i4>' '<1, poison, 3, 4>' --as '<2 x i8>'")]
pub struct Args {
    /// A vector, scalar, array or struct type, as LLVM writes it
    #[arg(value_name = "TYPE")]
    ty: String,
    /// A constant, with or without the types of its lanes
    #[arg(allow_negative_numbers = true)]
    value: Option<String>,
    /// The byte order [default: that of --datalayout, or else both]
    #[arg(long)]
    endian: Option<Orders>,
    #[command(flatten)]
    padding: PaddingArgs,
    /// Show which lanes a bitcast to this type mixes
    #[arg(long = "as", value_name = "TYPE")]
    cast: Option<String>,
    /// A target's data layout string, for byte order, pointers and alignment
    #[arg(long, value_name = "STRING")]
    datalayout: Option<String>,
    /// The vscale at which a scalable vector is drawn
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    vscale: u32,
    /// For contrast, show the array of the same elements
    #[arg(long)]
    array: bool,
    /// For contrast, show each element padded to whole bytes, as some DSPs store it
    #[arg(long)]
    padded_elements: bool,
    /// Also write the picture as SVG; `-` prints it in place of the text
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Print one JSON object for each byte order
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Status, Error> {
    let layout = args.datalayout.as_deref().map(data_layout).transpose()?;
    let endians = match (args.endian, &layout) {
        (None, Some(layout)) => vec![if layout.big_endian { Endian::Big } else { Endian::Little }],
        (orders, _) => orders.unwrap_or(Orders::Both).endians(),
    };
    let target = Target { layout: &layout.unwrap_or_default(), vscale: args.vscale };
    let subject = Subject::new(&parse_type(&args.ty)?, args.value.as_deref(), target)?;
    let request = Request {
        value: args.value.as_deref(),
        target,
        policies: endians.into_iter().map(|endian| args.padding.policy(endian)).collect(),
        cast: args.cast.as_deref().map(|text| subject.cast_type(text, target)).transpose()?,
        contrasts: contrasts(args, &subject, target)?,
        subject,
        is_roomy: false,
    };
    let picture = std::cell::LazyCell::new(|| request.picture());
    match args.svg.as_deref() {
        Some(path) if path == Path::new("-") && args.json => {
            return Err(Error::in_file("--svg", "`--svg -` and `--json` both print; name a file"));
        }
        Some(path) if path == Path::new("-") => {
            output::bytes(svg::render(&picture).as_bytes());
            return Ok(Status::Success);
        }
        Some(path) => write(path, &svg::render(&picture))?,
        None => {}
    }
    match args.json {
        true => request.policies.iter().for_each(|policy| output::json(&request.json(*policy))),
        false => output::line(text::render(&picture)),
    }
    Ok(Status::Success)
}

fn write(path: &Path, text: &str) -> Result<(), Error> {
    let written = crate::atomic::write(path, text.as_bytes());
    written.map_err(|error| files::io_error(&path.to_string_lossy(), "cannot write", &error))
}

/// Takes the string alone, or the whole line of a module.
fn data_layout(text: &str) -> Result<DataLayout, Error> {
    let string = text.split('"').nth(1).unwrap_or(text);
    DataLayout::parse(string).map_err(|cause| Error::in_file("--datalayout", cause))
}

fn contrasts(
    args: &Args,
    subject: &Subject,
    Target { layout, vscale }: Target,
) -> Result<Vec<(&'static str, String, Subject)>, Error> {
    if (args.array || args.padded_elements) && !matches!(subject.ty, Type::Vector { .. }) {
        let flag = if args.array { "--array" } else { "--padded-elements" };
        return Err(Error::in_file(flag, format!("`{}` is not a vector", subject.ty)));
    }
    let (element, mut contrasts) = (subject.ty.scalar(), Vec::new());
    if args.array {
        let array = subject.spread(layout.alloc_size(element, vscale).unwrap_or(0))?;
        let note = format!(
            "{} takes {}.",
            array.ty,
            irlaw_report::count(array.store_size as usize, "byte")
        );
        contrasts.push(("array", note, array));
    }
    if args.padded_elements {
        let padded = subject.spread(layout.store_size(element, vscale).unwrap_or(0))?;
        let note = "each element in whole bytes, as on some DSPs. This is not LLVM's layout.";
        contrasts.push(("padded", note.to_owned(), padded));
    }
    Ok(contrasts)
}
