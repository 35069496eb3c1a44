use crate::{parse, read};
use irlaw_ir::*;

const LOOSE: &str = include_str!("data/loose.ll");

fn instructions<'a>(module: &'a Module, name: &str) -> &'a [Instruction] {
    &module.function(name).unwrap().body.as_ref().unwrap().instructions
}

#[test]
fn names_resolve_forwards_and_take_numbers() {
    let module = read(LOOSE);
    let (old, code) = (module.function("old").unwrap(), instructions(&module, "old"));
    let blocks = &old.body.as_ref().unwrap().blocks;
    assert_eq!(Vec::from_iter(blocks.iter().map(|block| &block.name)), ["2", "later", "a|b)"]);
    assert_eq!(code[1].name, "5");
    assert_eq!(code[3].operation, Operation::Jump(BlockId(2)));
    let Operation::Ret(Some(Operand { value: Value::Local(sum), .. })) = code[4].operation else {
        panic!("{:?}", code[4])
    };
    assert_eq!(old.definition(sum).unwrap().name, "sum");
    let printf = module.function("printf").unwrap();
    assert!(printf.variadic && printf.parameters.len() == 1 && printf.body.is_none());
}

#[test]
fn what_the_model_lacks_keeps_its_name_and_type() {
    let module = read(LOOSE);
    let others = instructions(&module, "unwinds").iter().filter_map(|it| match &it.operation {
        Operation::Other { opcode, successors, .. } => {
            Some(format!("{opcode} {} {}", it.ty, successors.len()))
        }
        _ => None,
    });
    assert_eq!(
        Vec::from_iter(others).join("; "),
        "invoke i8 2; cmpxchg { i8, i1 } 0; atomicrmw i8 0; va_arg b16 0; fence void 0; \
         callbr void 2; landingpad { ptr, i32 } 0; resume void 0; catchswitch token 1; \
         catchpad token 0; catchret void 1"
    );
    let table = module.global("v").unwrap().initializer.as_ref().unwrap();
    let Value::Other(pointer) = &table.value else { panic!("{table:?}") };
    assert_eq!(
        (pointer.as_str(), &pointer.parts.words[..]),
        ("inrange", &["-8".into(), "8".into()][..])
    );
}

#[test]
fn what_the_model_lacks_keeps_its_operands() {
    let module = read(LOOSE);
    let function = module.function("unwinds").unwrap();
    let names = |index: usize| {
        let mut names = Vec::new();
        instructions(&module, "unwinds")[index].operation.each_operand(|operand| {
            names.push(match &operand.value {
                Value::Local(local) => function.definition(*local).map_or("p", |it| &it.name),
                Value::Global(name) => name,
                _ => "constant",
            })
        });
        names
    };
    assert_eq!(
        [names(0), names(1), names(3)],
        [&["thrower"][..], &["p", "r", "constant"], &["p", "byte"]]
    );
    assert_eq!(function.clauses[0].1.value, Value::Global("old".into()));
}

#[test]
fn no_attribute_is_dropped() {
    let module = read(LOOSE);
    let function = module.function("unwinds").unwrap();
    let all = function.attributes.iter().chain(function.parameters[0].attributes.iter());
    insta::assert_snapshot!(String::from_iter(all.map(|attribute| format!("{attribute:?}\n"))));
}

#[test]
fn metadata_has_spans_and_fields() {
    let module = read(LOOSE);
    let node = module.node(4).unwrap();
    let fields = ["line", "flags", "name"].map(|name| module.field(node, name));
    assert_eq!(fields, [Some("12"), Some("A | B"), None]);
    let line = module.source.slice(module.node_span(4).unwrap());
    assert!(line.starts_with("!4 = distinct") && line.ends_with("B)"));
    assert_eq!(module.source.slice(module.layout_span.unwrap()), "E-A5");
    assert_eq!(Vec::from_iter(module.nodes().map(|(id, _)| id)), [4]);
}

#[test]
fn every_cut_and_deletion_gives_a_module_or_an_error_that_names_the_file() {
    for at in 0..LOOSE.len() {
        for text in [&LOOSE[..at], &[&LOOSE[..at], &LOOSE[at + 1..]].concat()] {
            assert!(parse(text).err().is_none_or(|error| error.render(false).contains("a.ll:")));
        }
    }
}
