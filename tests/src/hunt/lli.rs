//! Compares irlaw's interpreter with `lli`, on runs that meet no poison and no choice.

use super::case::program;
use super::judge::samples;
use super::{Tally, llvm};
use crate::oracle::{Inputs, constant};
use irlaw_checker::refine::{self, End, Options, Program, Scenario, Shown};
use irlaw_ir::Type;
use irlaw_spec::layout::{Padding, PaddingAt};
use std::io;

pub fn compare(functions: &[String], tally: &mut Tally) -> io::Result<()> {
    let module = llvm::read(&functions.concat())?;
    let plain = Options { undef_input: false, poison_input: false, ..Options::default() };
    // Machine code takes the padding that it loads to be zero.
    let options = Options { padding: Padding::Zero, padding_at: PaddingAt::High, ..plain };
    let (mut text, mut expected, mut main) = (String::new(), Vec::new(), String::new());
    // LLVM 22 loses the sign of a `<1 x iN>` whose lane has fewer than 8 bits.
    for (index, function) in functions.iter().enumerate().filter(|it| !it.1.contains("<1 x i")) {
        let program = program(&module, &format!("f{index}")).expect("it was generated");
        let earlier = expected.len();
        for input in samples(&Inputs { program, options: &options }, 4) {
            let scenario = input.scenario(program);
            if let Some(result) = clean_result(program, &options, &scenario) {
                text += &caller(expected.len(), program, &scenario);
                main += &format!("  call void @run{}()\n", expected.len());
                expected.push((function, scenario, result));
            }
        }
        text.extend((expected.len() > earlier).then_some(function.as_str()));
    }
    text += "@format = constant [6 x i8] c\"%llu \\00\"\ndeclare i32 @printf(ptr, ...)\n";
    text += &format!("define i32 @main() {{\n{main}  ret i32 0\n}}\n");
    let output = match llvm::execute(&text, &[]) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            eprintln!("{error}");
            tally.add("batches on which lli crashed", 1);
            return Ok(());
        }
        output => output?,
    };
    let mut found = output.split(' ').map(|word| word.parse::<u128>().ok());
    for (function, scenario, result) in expected {
        let found = Vec::from_iter(found.by_ref().take(result.lanes.len()));
        if result.lanes.iter().map(|lane| lane.bits.to_u128()).eq(found.iter().copied()) {
            tally.add("lli agrees on a run", 1);
        } else {
            tally.add("FAULT: lli disagrees", 1);
            let found = constant(&result.ty, &mut found.into_iter());
            println!("; lli gives {found} and irlaw {} on {scenario:?}\n{function}", result.text);
        }
    }
    Ok(())
}

fn clean_result(program: Program, options: &Options, scenario: &Scenario) -> Option<Shown> {
    let run = refine::run(program, options, scenario).ok()?;
    let mut lanes = run.steps.iter().flat_map(|step| &step.value).flat_map(|shown| &shown.lanes);
    let is_clean = run.choices.is_none() && lanes.all(|lane| lane.poison.is_surely(false));
    let End::Returned(Some(result)) = run.end else { return None };
    (is_clean && result.lanes.iter().all(|lane| lane.poison.is_surely(false))).then_some(result)
}

/// `@run{number}`, which sets up memory, makes the call and prints each lane of the result.
fn caller(number: usize, program: Program, scenario: &Scenario) -> String {
    let function = program.function;
    let mut lines =
        ["obj1", "obj2"].map(|it| format!("%{it} = alloca [16 x i8], align 16")).to_vec();
    let mut address = |location: &str, bytes: &[&str]| {
        let ((object, offset), name) = (location.split_once('+')?, format!("%at{}", lines.len()));
        lines.push(format!("{name} = getelementptr i8, ptr %{object}, i64 {offset}"));
        if !bytes.is_empty() {
            let text = bytes.join("\\");
            lines.push(format!("store [{} x i8] c\"\\{text}\", ptr {name}", bytes.len()));
        }
        Some(name)
    };
    for (location, bytes) in scenario.settings.iter().filter_map(|it| it.split_once('=')) {
        address(location, &Vec::from_iter(bytes.split(' ')));
    }
    let argument = |(parameter, text): (&irlaw_ir::Parameter, &String)| {
        let (ty, element) = (&parameter.ty, parameter.ty.scalar());
        let typed =
            || text.replace('<', &format!("<{element} ")).replace(", ", &format!(", {element} "));
        format!("{ty} {}", address(text, &[]).unwrap_or_else(typed))
    };
    let arguments =
        Vec::from_iter(function.parameters.iter().zip(&scenario.arguments).map(argument));
    let ty = &function.result;
    lines.push(format!("%result = call {ty} @{}({})", function.name, arguments.join(", ")));
    let (count, width) = (super::vocabulary::lanes_of(ty).max(1), super::vocabulary::width_of(ty));
    let lanes = super::vocabulary::shaped(if count == 1 { 0 } else { count }, Type::Int(width));
    lines.push(format!("%lanes = bitcast {ty} %result to {lanes}"));
    for lane in 0..count {
        lines.push(match count {
            1 => format!("%lane0 = bitcast {lanes} %lanes to {lanes}"),
            _ => format!("%lane{lane} = extractelement {lanes} %lanes, i32 {lane}"),
        });
        lines.push(format!("%wide{lane} = zext i{width} %lane{lane} to i64"));
        lines.push(format!("call i32 (ptr, ...) @printf(ptr @format, i64 %wide{lane})"));
    }
    format!("define void @run{number}() {{\n  {}\n  ret void\n}}\n", lines.join("\n  "))
}
