//! What irlaw's interpreter says that a program leaves in `@out`.

use super::machine::Target;
use super::program::{OUT_BYTES, UNTOUCHED};
use irlaw_checker::refine::{End, Options, Program, Scenario, run};
use irlaw_ir::{Module, Source};
use irlaw_smt::BitVec;
use irlaw_spec::layout::Padding;
use irlaw_spec::value::Cell;

/// Only the interpreter is told that `@in` is constant. A compiler would fold its loads away.
pub fn module(target: &Target, name: &str, program: &str) -> Result<Module, String> {
    let text = target.module(&program.replace("@in = global", "@in = constant"));
    Module::parse(Source::new(name, text)).map_err(|error| error.render(false))
}

/// Each byte, or `None` where it is undef: in the gaps of a struct or an array. Padding is zero, as
/// the Language Reference has it, so it is compared too.
pub fn expected(module: &Module) -> Result<Vec<Option<u8>>, String> {
    let function = module.function("program").ok_or("there is no @program")?;
    let options = Options { padding: Padding::Zero, ..Options::default() };
    let execution = run(Program { module, function }, &options, &Scenario::default())
        .map_err(|error| format!("{error:?}"))?;
    if !matches!(execution.end, End::Returned(_)) {
        return Err(format!("it does not return: {:?}", execution.end));
    }
    let mut bytes = vec![Some(UNTOUCHED); OUT_BYTES];
    for irlaw_checker::refine::Write { location, cells, .. } in &execution.writes {
        let offset = location.strip_prefix("@out+").and_then(|offset| offset.parse::<usize>().ok());
        let offset = offset.ok_or_else(|| format!("it writes to {location}"))?;
        for (byte, cell) in bytes[offset..].iter_mut().zip(cells) {
            *byte = settled(cell)
                .ok_or_else(|| format!("{location} has poison or stray undef bits"))?;
        }
    }
    match execution
        .writes
        .iter()
        .flat_map(|write| &write.cells)
        .any(|cell| cell.undef_mask().all_clear())
    {
        true => Ok(bytes),
        false => Err("it writes no settled byte".to_owned()),
    }
}

fn settled(cell: &Cell<BitVec>) -> Option<Option<u8>> {
    let undef = cell.undef_mask();
    let is_sound = cell.poison.all_clear() && (undef.all_set() || undef.all_clear());
    is_sound.then(|| cell.bits.to_u64().filter(|_| undef.all_clear()).map(|byte| byte as u8))
}
