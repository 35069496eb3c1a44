//! Each integer and vector operation at small widths, on every input, three ways.
//!
//! A function unpacks its one parameter into the lanes of the operands and their poison flags. The
//! interpreter must agree with the second evaluator on each value of the parameter. Then the solver
//! must prove the function and the table of those results to refine each other.

use super::case::{Case, parse, program};
use super::judge::interpreters_agree;
use super::on_deep_stack;
use super::vocabulary::*;
use crate::oracle::{Behaviour, Inputs, behaviour, constant};
use irlaw_checker::refine::{Cache, Options, Scenario, Verdict};
use irlaw_ir::Type;
use std::collections::BTreeMap;
use std::time::Duration;

/// An operation with more bits of input, poison flags included, is left out at that type.
const MOST_BITS: u32 = 10;
/// Funnel shifts need more, to reach a width that is no power of two.
const MOST_FUNNEL_BITS: u32 = 12;

/// An instruction on `%a`, `%b` and `%c`, with the types of its result and of those.
struct Operation(String, Type, Vec<Type>);

fn call(name: &str, result: &Type, operands: &[&Type], more: &str) -> Operation {
    let arguments =
        operands.iter().zip(["%a", "%b", "%c"]).map(|(ty, name)| format!("{ty} {name}"));
    let text =
        format!("call {result} @llvm.{name}({}{more})", Vec::from_iter(arguments).join(", "));
    Operation(text, result.clone(), operands.iter().copied().cloned().collect())
}

/// The opcode with each subset of its flags.
fn flagged((name, flags): (&str, &[&str])) -> Vec<String> {
    let with = |words: Vec<String>, flag: &&str| {
        words.iter().flat_map(|word| [word.clone(), format!("{word} {flag}")]).collect()
    };
    flags.iter().fold(vec![name.to_owned()], with)
}

fn instructions(ty: &Type) -> Vec<Operation> {
    let (lanes, mut all) = (lanes_of(ty), Vec::new());
    let (bit, two) = (shaped(lanes, Type::Int(1)), vec![ty.clone(); 2]);
    for name in BINARY.into_iter().flat_map(flagged) {
        all.push(Operation(format!("{name} {ty} %a, %b"), ty.clone(), two.clone()));
    }
    for name in flagged(("icmp", &["samesign"])) {
        let compare =
            |how| Operation(format!("{name} {how} {ty} %a, %b"), bit.clone(), two.clone());
        all.extend(PREDICATES.iter().map(compare));
    }
    for width in (1..=4).filter(|width| *width != width_of(ty)) {
        let casts = if width < width_of(ty) { &CASTS[..1] } else { &CASTS[1..] };
        let to = shaped(lanes, Type::Int(width));
        let cast =
            |name| Operation(format!("{name} {ty} %a to {to}"), to.clone(), vec![ty.clone()]);
        all.extend(casts.iter().copied().flat_map(flagged).map(cast));
    }
    for of in [Type::Int(1), bit].into_iter().take(1 + lanes as usize) {
        let text = format!("select {of} %c, {ty} %a, {ty} %b");
        all.push(Operation(text, ty.clone(), vec![ty.clone(), ty.clone(), of]));
    }
    all
}

fn intrinsics(ty: &Type) -> Vec<Operation> {
    let (suffix, lanes, mut all) = (mangled(ty), lanes_of(ty), Vec::new());
    let mut add = |names: &[&str], infix: &str, result: &Type, count: usize, more: &str| {
        let one = |name| call(&format!("{name}{infix}.{suffix}"), result, &vec![ty; count], more);
        all.extend(names.iter().map(one));
    };
    add(UNARY_INTRINSICS, "", ty, 1, "");
    add(STRICT_INTRINSICS, "", ty, 1, ", i1 false");
    add(STRICT_INTRINSICS, "", ty, 1, ", i1 true");
    add(BINARY_INTRINSICS, "", ty, 2, "");
    add(FUNNELS, "", ty, 3, "");
    add(OVERFLOWS, ".with.overflow", &pair_of(ty, &shaped(lanes, Type::Int(1))), 2, "");
    let order = shaped(lanes, Type::Int(3));
    add(THREE_WAY, &format!(".{}", mangled(&order)), &order, 2, "");
    if lanes == 0 {
        add(&["get.active.lane.mask"], ".v3i1", &Type::vector(3, Type::Int(1)), 2, "");
    }
    all
}

fn lane_moves(ty: &Type) -> Vec<Operation> {
    let (suffix, lanes, element, mut all) = (mangled(ty), lanes_of(ty), ty.scalar(), Vec::new());
    let mut add = |text: String, result: &Type, operands: &[&Type]| {
        all.push(Operation(text, result.clone(), operands.iter().copied().cloned().collect()));
    };
    for index in [&Type::Int(1), &Type::Int(2)] {
        add(format!("extractelement {ty} %a, {index} %b"), element, &[ty, index]);
        add(format!("insertelement {ty} %a, {element} %b, {index} %c"), ty, &[ty, element, index]);
    }
    let (last, size) = (2 * lanes - 1, lanes * width_of(ty));
    let mask = format!("<4 x i32> <i32 {last}, i32 0, i32 poison, i32 {lanes}>");
    add(
        format!("shufflevector {ty} %a, {ty} %b, {mask}"),
        &Type::vector(4, element.clone()),
        &[ty, ty],
    );
    for count in (0..=size).filter(|count| size.is_multiple_of(*count.max(&1))) {
        let other = shaped(count, Type::Int(size / count.max(1)));
        add(format!("bitcast {ty} %a to {other}"), &other, &[ty]);
        add(format!("bitcast {other} %a to {ty}"), ty, &[&other]);
    }
    let reduce = |name| call(&format!("vector.reduce.{name}.{suffix}"), element, &[ty], "");
    all.extend(REDUCTIONS.iter().map(reduce));
    let [one, double] = [1, 2 * lanes].map(|count| Type::vector(count, element.clone()));
    let (part, whole) = (mangled(&one), mangled(&double));
    all.extend([
        call(&format!("vector.reverse.{suffix}"), ty, &[ty], ""),
        call(&format!("vector.splice.left.{suffix}"), ty, &[ty, ty], ", i32 1"),
        call(&format!("vector.splice.right.{suffix}"), ty, &[ty, ty], ", i32 1"),
        call(&format!("vector.extract.{part}.{suffix}"), &one, &[ty], ", i64 1"),
        call(&format!("vector.insert.{suffix}.{part}"), ty, &[ty, &one], ", i64 1"),
        call(&format!("vector.interleave2.{whole}"), &double, &[ty, ty], ""),
        call(&format!("vector.deinterleave2.{whole}"), &pair_of(ty, ty), &[&double], ""),
    ]);
    all
}

/// The lines that make the operands from `%in`, and the number of its bits that they use.
fn unpacking(operands: &[Type]) -> (String, u32) {
    let (mut text, mut at) = (String::new(), 0);
    for (ty, name) in operands.iter().zip(["a", "b", "c"]) {
        let (element, count) = (ty.scalar(), lanes_of(ty).max(1));
        let (vector, mut so_far) = (Type::vector(count, element.clone()), "poison".to_owned());
        for lane in 0..count {
            text += &format!(
                "%flag{at} = lshr iN %in, {at}\n%poison{at} = trunc iN %flag{at} to i1\n\
                 %rest{at} = lshr iN %flag{at}, 1\n%bits{at} = trunc iN %rest{at} to {element}\n\
                 %lane{at} = select i1 %poison{at}, {element} poison, {element} %bits{at}\n\
                 %lanes{at} = insertelement {vector} {so_far}, {element} %lane{at}, i32 {lane}\n"
            );
            (so_far, at) = (format!("%lanes{at}"), at + 1 + width_of(ty));
        }
        text += &format!("%{name} = bitcast {vector} {so_far} to {ty}\n");
    }
    (text.replace("iN", &format!("i{at}")), at)
}

/// Whether it was small enough to check.
fn check(Operation(instruction, result, operands): &Operation, layout: &str) -> bool {
    let (unpacking, bits) = unpacking(operands);
    if bits > if instruction.contains("fsh") { MOST_FUNNEL_BITS } else { MOST_BITS } {
        return false;
    }
    let define = |body: String| format!("define {result} @f(i{bits} noundef %in) {{\n{body}}}\n");
    let function = define(format!("{unpacking}%r = {instruction}\nret {result} %r\n"));
    let layout = format!("target datalayout = \"{layout}\"\n");
    let module = parse(&format!("{layout}{function}")).unwrap_or_else(|error| panic!("{error}"));
    let options = Options { timeout: Duration::from_secs(600), ..Options::default() };
    let (program, mut table) = (program(&module, "f").unwrap(), BTreeMap::<_, Vec<u32>>::new());
    for value in 0..1 << bits {
        let scenario = Scenario { arguments: vec![value.to_string()], settings: Vec::new() };
        let input = Inputs { program, options: &options }.read(&scenario).unwrap();
        assert_eq!(interpreters_agree(program, &options, &input), Ok(()), "{instruction}");
        let end = match behaviour(program, &input).expect(instruction) {
            Behaviour::Undefined(_) => "unreachable".into(),
            Behaviour::Ends(ends) => {
                format!("ret {result} {}", constant(result, &mut ends[0].result[0].iter().copied()))
            }
        };
        table.entry(end).or_default().push(value);
    }
    let (mut cases, mut blocks) = (String::new(), String::new());
    for (index, (end, values)) in table.iter().enumerate() {
        cases.extend(values.iter().map(|value| format!("i{bits} {value}, label %end{index}\n")));
        blocks += &format!("end{index}:\n{end}\n");
    }
    let table = define(format!("switch i{bits} %in, label %end0 [\n{cases}]\n{blocks}"));
    for (src, tgt) in [(&function, &table), (&table, &function)] {
        let verdict = Case::of(&layout, src, tgt, &options).unwrap().verdict(&Cache::default());
        assert!(matches!(verdict, Verdict::Proved { .. }), "{instruction}: {verdict:?}");
    }
    true
}

fn count_checked(
    family: fn(&Type) -> Vec<Operation>,
    shapes: &[(u32, u32)],
    layout: &str,
) -> usize {
    let types = shapes.iter().map(|(lanes, width)| shaped(*lanes, Type::Int(*width)));
    on_deep_stack(|| Ok(types.flat_map(|ty| family(&ty)).filter(|it| check(it, layout)).count()))
        .unwrap()
}

const SHAPES: [(u32, u32); 5] = [(0, 1), (0, 2), (0, 3), (0, 4), (2, 1)];
const VECTORS: [(u32, u32); 4] = [(2, 1), (3, 1), (2, 2), (2, 3)];

#[test]
fn instructions_agree_on_every_input() {
    assert_eq!(count_checked(instructions, &SHAPES, "e"), 305);
}

#[test]
fn intrinsics_agree_on_every_input() {
    assert_eq!(count_checked(intrinsics, &SHAPES, "e"), 142);
}

#[test]
fn lane_moves_agree_on_every_input_in_both_byte_orders() {
    assert_eq!(["e", "E"].map(|layout| count_checked(lane_moves, &VECTORS, layout)), [91; 2]);
}
