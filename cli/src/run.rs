//! `irlaw run`.

use crate::check::{MAX_VSCALE, on_deep_stack, unroll};
use crate::output::{self, UNSURE, paint};
use crate::policy::PaddingArgs;
use crate::{files, status::Status};
use irlaw_checker::modules::{find_definition, global, guarded};
use irlaw_checker::refine::{self, End, Execution, Options, Program, RunError, Scenario};
use irlaw_ir::template::Shape;
use irlaw_ir::{Error, Function, Level, Message, Module, Source, Span, printable};
use irlaw_report::Named;
use irlaw_report::execution::{self, Detail};
use irlaw_spec::layout::Endian;
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "\
Exit status: 0 it ran, 1 undefined behaviour, 2 bad input, 3 unsupported or past the loop bound.

Examples:
  irlaw run fold.ll --func src --arg '<1, poison, -3, 4>' --endian big
  irlaw run load.ll --arg obj1+0 --set obj1.size=2 --set 'obj1+0=21 43'")]
pub struct Args {
    /// The module; `-` is standard input
    file: PathBuf,
    /// The function to run [default: the only one that is defined]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    func: Option<String>,
    /// The shape of a file with a FOR line, such as N=3,M=7
    #[arg(long, value_name = "VALUES")]
    shape: Option<Shape>,
    /// The next argument: `5`, `<i4 1, i4 2>`, `<1, poison>`, `null`, `obj1+4`
    #[arg(long = "arg", value_name = "VALUE", allow_hyphen_values = true)]
    arguments: Vec<String>,
    /// Memory, or a choice that the program leaves open: `obj1.size=16`, `obj1+0=21 43`, `vscale=2`
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<String>,
    /// The byte order [default: the module's]
    #[arg(long, value_name = "ORDER", value_parser = crate::policy::parser::<Endian>())]
    endian: Option<Endian>,
    #[command(flatten)]
    padding: PaddingArgs,
    /// How often the run may take each loop's back edge, up to 65536
    #[arg(long, value_name = "N", value_parser = unroll())]
    unroll: Option<u32>,
    /// Show the value of each instruction too
    #[arg(long)]
    trace: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Status, Error> {
    let input = files::Input::read(&args.file)?;
    let module =
        args.shape.as_ref().map_or_else(|| input.program(), |it| input.instance(it, args.endian));
    let module: &Module = Box::leak(module?.into());
    let (source, function) = (&module.source, chosen(module, args.func.as_deref())?);
    let endian = args.endian.unwrap_or(Endian::of(module));
    let options = Options {
        endian: Some(endian),
        padding: args.padding.padding,
        padding_at: args.padding.padding_at,
        src_unroll: args.unroll,
        tgt_unroll: args.unroll,
        max_vscale: MAX_VSCALE,
        ..Options::default()
    };
    let scenario = Scenario { arguments: args.arguments.clone(), settings: args.settings.clone() };
    let execute = || guarded(|| refine::run(Program { module, function }, &options, &scenario));
    let result = on_deep_stack(execute)?.map_err(|cause| Error::in_file(source.name(), cause))?;
    let (status, text, more) = match result {
        Ok(execution) => finished(args, source, &execution),
        Err(RunError::Unsupported { what, span }) => unsupported(source, &what, span),
        Err(RunError::Input(cause)) => return Err(Error::new(source, function.span, cause)),
    };
    let name = function.name.as_str();
    let head = json!({"file": source.name(), "function": name, "endian": endian.name()});
    if args.json {
        output::json(&output::extended(head, more))
    } else {
        output::line(text)
    }
    Ok(status)
}

fn chosen<'a>(module: &'a Module, name: Option<&str>) -> Result<&'a Function, Error> {
    let defined = Vec::from_iter(module.functions.iter().filter(|it| it.body.is_some()));
    let found = match (name, &defined[..]) {
        (None, [only]) => Some(*only),
        _ => name.and_then(|name| find_definition(module, name)),
    };
    found.ok_or_else(|| {
        let mut names = Vec::from_iter(defined.iter().take(5).map(|it| global(&it.name)));
        names.extend((defined.len() > 5).then(|| "...".to_owned()));
        let cause = match (name, names.join(", ")) {
            _ if names.is_empty() => "no function is defined here".to_owned(),
            (Some(name), names) => format!("`{name}` is not defined here; there is {names}"),
            (None, names) => format!("choose a function with `--func`: {names}"),
        };
        Error::in_file(module.source.name(), cause)
    })
}

fn finished(args: &Args, source: &Source, execution: &Execution) -> (Status, String, Value) {
    let (detail, steps) = (Detail::Whole, execution.steps.iter().filter(|_| args.trace));
    let mut lines = Vec::from_iter(steps.filter_map(|step| detail.step(source, step)));
    lines.extend(execution.writes.iter().map(|write| detail.write(write)));
    lines.push(detail.end(source, &execution.end));
    let mut lines = Vec::from_iter(lines.iter().map(|line| printable(line)));
    let status = match &execution.end {
        End::Returned(_) | End::Left { .. } => Status::Success,
        End::Undefined { span, .. } => {
            lines
                .push(source.snippet(&Message::new(Level::Note, "the run ends here", *span), true));
            Status::Finding
        }
        End::Cut => {
            lines.push(format!("{}: `--unroll N` lets it go further", paint(UNSURE, "note")));
            Status::Undecided
        }
    };
    (status, lines.join("\n"), execution::to_json(source, execution, args.trace))
}

fn unsupported(source: &Source, what: &str, span: Span) -> (Status, String, Value) {
    let place = source.snippet(&Message::new(Level::Note, "irlaw does not model this", span), true);
    let text = format!("{}: {}\n{place}", paint(UNSURE, "unsupported"), printable(what));
    (
        Status::Undecided,
        text,
        json!({"end": "unsupported", "line": source.line(span), "cause": what}),
    )
}
