use irlaw_ir::{Edit, Module, Source, Span, Value, quote};

const TEXT: &str = "; caf\u{e9}\r\n@g = global i8 1\r\n!0 = !{}";

#[test]
fn each_encoding_is_read_and_written_back() {
    let marked = format!("\u{FEFF}{TEXT}");
    let wide = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    let files: [Vec<u8>; 5] = [
        TEXT.into(),
        marked.clone().into(),
        TEXT.chars().map(|character| character as u8).collect(),
        wide(&marked, u16::to_le_bytes),
        wide(&marked, u16::to_be_bytes),
    ];
    for bytes in files {
        let source = Source::decode("a.ll", bytes.clone()).unwrap();
        assert_eq!((source.text(), source.encode(TEXT)), (TEXT, bytes));
        let module = Module::parse(source.clone()).unwrap();
        assert_eq!(source.line(module.node_span(0).unwrap()), 3);
    }
}

#[test]
fn utf16_with_no_mark_is_not_guessed() {
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let source = Source::decode("a.ll", TEXT.encode_utf16().flat_map(unit).collect()).unwrap();
        assert!(Module::parse(source).unwrap_err().cause().contains("no byte-order mark"));
    }
}

#[test]
fn a_string_keeps_its_latin1_bytes() {
    let source = Source::decode("a.ll", b"@g = global [2 x i8] c\"\xE9\\E9\"".into()).unwrap();
    let initializer = Module::parse(source).unwrap().globals[0].initializer.clone().unwrap();
    assert_eq!(initializer.value, Value::String([0xE9, 0xE9].into()));
}

#[test]
fn names_are_spelled_as_they_were_read() {
    let names = [
        "a.b",
        "7",
        r#""../x""#,
        r#""7up""#,
        r#""\22\0A""#,
        r#""\FF""#,
        r#""\5CFF""#,
        r#""\C3\A9""#,
    ];
    let module = crate::read(&names.map(|name| format!("declare void @{name}()\n")).concat());
    assert_eq!(Vec::from_iter(module.functions.iter().map(|it| quote(&it.name))), names);
}

#[test]
fn edits_apply_in_any_order() {
    let edit = |start, end, text: &str| Edit { span: Span { start, end }, text: text.into() };
    let edits = [edit(3, 4, ""), edit(1, 2, "B"), edit(1, 1, "<"), edit(1, 1, ">")];
    assert_eq!(Source::new("a.ll", "abcde").apply(edits), "a<>Bce");
}
