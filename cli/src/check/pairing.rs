//! The pairs of a unit, and the words for why it has none.

use super::Args;
use super::load::Unit;
use irlaw_checker::modules::{NoPair, Pairing, global};
use irlaw_ir::{Error, Module};

pub fn pair_up<'a>(args: &Args, unit: &'a Unit) -> Result<Pairing<'a>, Error> {
    let before = &unit.before.module;
    match unit.after.as_ref().map(|file| &*file.module) {
        None => within(args, before),
        Some(after) if args.runs_opt() => Ok(Pairing::by_name(before, after)),
        Some(after) => {
            args.stems().across(before, after).map_err(|why| none_across(args, before, after, why))
        }
    }
}

pub fn within<'a>(args: &Args, module: &'a Module) -> Result<Pairing<'a>, Error> {
    args.stems()
        .within(module)
        .map_err(|why| why.of_half(module).unwrap_or_else(|| none_within(args, module)))
}

fn none_within(args: &Args, module: &Module) -> Error {
    let [src, tgt] = [&args.src_fn, &args.tgt_fn].map(|stem| global(stem.trim_start_matches('@')));
    let cause = format!(
        "there is no pair to check: define {src} and {tgt}, name two functions with `--src-fn` and `--tgt-fn`, give a second module, or run opt with `--passes`"
    );
    Error::in_file(module.source.name(), cause)
}

fn none_across(args: &Args, before: &Module, after: &Module, why: NoPair) -> Error {
    let (here, there) = (after.source.name(), before.source.name());
    let cause = match why {
        NoPair::LayoutsDiffer => {
            let cause = match before.layout_span {
                Some(_) => format!("the data layout differs from that of {there}"),
                None => format!(
                    "the data layout differs from that of {there}, which has none and so has the default"
                ),
            };
            return Error::new(&after.source, after.layout_span.unwrap_or_default(), cause);
        }
        NoPair::NoCommonName => format!("no function is defined here and in {there}"),
        NoPair::NoStem | NoPair::Half { .. } => {
            format!("no `{}` is defined here with a `{}` in {there}", args.tgt_fn, args.src_fn)
        }
    };
    Error::in_file(here, format!("there is no pair to check: {cause}"))
}
