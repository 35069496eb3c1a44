//! Rewrites for many shapes.

use irlaw_ir::template::{Shape, Template};
use irlaw_ir::{Error, Module, Source};

fn template(text: &str) -> Result<Option<Template>, Error> {
    Template::read(&Source::new("a.ll", text))
}

fn instances(text: &str) -> Result<Vec<String>, Error> {
    let template = template(text)?.expect("a template");
    let text = |shape: &Shape| Ok(template.instance(shape, false)?.text().to_owned());
    template.shapes(false)?.iter().map(text).collect()
}

fn shapes(head: &str, is_big: bool) -> String {
    let shapes = template(&format!("{head}\n${{0}}")).unwrap().unwrap().shapes(is_big).unwrap();
    Vec::from_iter(shapes.iter().map(Shape::to_string)).join("; ")
}

#[test]
fn arithmetic_is_that_of_c_with_no_width() {
    for (formula, value) in [
        ("1 + 2 * N", "15"),
        ("20 - N - 3", "10"),
        ("-N / 2", "-3"),
        ("-N % 4", "-3"),
        ("N % -4", "3"),
        ("1 << 2 + 1", "8"),
        ("-N >> 1", "-4"),
        ("N & 3 == 3", "1"),
        ("1 | 6 ^ N & 3", "5"),
        ("3 > 2 > 1", "0"),
        ("N<8 == N>=7", "1"),
        ("0 || N && !0", "1"),
        ("~N", "-8"),
        ("0 ? 1 : 0 ? 2 : 3", "3"),
        ("N == 7 || 1 / 0", "1"),
        ("N ? 4 : 1 / 0", "4"),
        ("0x1F + 010 + 0b11", "42"),
        ("(1 << 100) - 1", "1267650600228229401496703205375"),
        ("min(N, 2) * 100 + max(N, 2) * 10 + abs(-1)", "271"),
        ("log2(N) + log2(8)", "5"),
        ("is_power_of_2(N) * 4 + is_power_of_2(1) * 2 + is_power_of_2(0)", "2"),
        ("BIG * 2 + LITTLE", "1"),
    ] {
        let text = format!("; FOR N = 7\n${{{formula}}}");
        assert_eq!(instances(&text).unwrap(), [value], "{formula}");
    }
}

#[test]
fn shapes_come_smallest_first_and_meet_each_condition() {
    assert_eq!(
        shapes("; FOR N = 1..2, M = {4, 1..2, 2}", false),
        "N=1 M=1; N=1 M=2; N=2 M=1; N=1 M=4; N=2 M=2; N=2 M=4"
    );
    assert_eq!(
        shapes(";FOR N=1..2 ; lanes\n;; WHERE 0\n; if it is so, N = 1\n; FOR I = 0..N-1", false),
        "N=1 I=0; N=2 I=0; N=2 I=1"
    );
    let head = "; WHERE N != 0\n; FOR N = 0..6\n; WHERE 6 % N == 0 && (BIG || N > 2)";
    assert_eq!([false, true].map(|big| shapes(head, big)), ["N=3; N=6", "N=1; N=2; N=3; N=6"]);
}

#[test]
fn each_makes_lists_and_chains_and_if_chooses() {
    let list = "; FOR N = 0..2\n<${EACH i = 1..N: {i8 ${N - i}, [${EACH j = 1..i: ${j}}]}}>";
    assert_eq!(instances(list).unwrap(), ["<>", "<{i8 0, [1]}>", "<{i8 1, [1]}, {i8 0, [1, 2]}>"]);
    let chain =
        "; FOR N = 3\n; EACH i = 1..N\n; IF i % 2\nodd${i}\n; ELSE\neven\n; END\n; END\nlast";
    assert_eq!(instances(chain).unwrap(), ["odd1\neven\nodd3\nlast"]);
}

#[test]
fn comments_are_left_alone_and_strings_are_filled() {
    let text = "; FOR N = 2\n; ${no}\n\"a;${N}\n; b\" /* \" ${no}\n; */ ${N} ; ${no}";
    assert_eq!(instances(text).unwrap(), ["\"a;2\n; b\" /* \" ${no}\n; */ 2 ; ${no}"]);
}

#[test]
fn a_plain_module_with_such_words_stays_plain() {
    for comment in ["; FOR EXAMPLE", "; FOR: i = 1", "; FOR i = 0..3", "; for N = 1..4", "; END"] {
        assert!(
            template(&format!("{comment}\n@g = global [4 x i8] c\"${{N}}\"")).unwrap().is_none(),
            "{comment}"
        );
    }
}

#[test]
fn an_error_has_its_line_and_the_values() {
    let deep = format!("${{{}1}}", "(".repeat(100_000));
    let nested = "; IF 1\n".repeat(100_000);
    for (head, body, line, cause) in [
        ("N = 1..3", "\n${6 / (N - 2)}", 3, "with N=2: this divides by zero"),
        ("N = 1..3", "${EACH i = 0..N: ${1 << i - 1}}", 2, "with N=1 i=0: a shift by -1"),
        ("N = 1..3", "; WHERE log2(N - 1)\n${N}", 2, "with N=1: 0 has no logarithm"),
        ("N = 1..3", "${M}", 2, "`M` has no value; there is N"),
        ("N = 1..3", "${N +}", 2, "expected a number or a variable"),
        ("N = 1..3", "${N N}", 2, "expected an operator"),
        ("N = 1..3", "${N\n}", 2, "not closed"),
        ("N = 1..3", "${1ULL}", 2, "`1ULL` is no number"),
        ("N = 1..3", "${pow(2, N)}", 2, "no function"),
        ("N = 1..3", "${(1 << 99999) << 99999}", 2, "more than"),
        ("N = 1..3", "; EACH i = 1..N\n${i}", 2, "no `; END`"),
        ("N = 1..3", "${N}\n; END", 3, "no `EACH`"),
        ("N = 1..3", "; IF N\n${N}\n; ELSE IF 1\n; END", 4, "alone"),
        ("N = 1..3", "; IF N\n; WHERE N\n; END\n${N}", 3, "cannot stand inside"),
        ("N = 1..3", "${EACH N = 1..2: 0}", 2, "a variable `N` already"),
        ("N = 1..3", "${EACH i = 1..1 << 60: }", 2, "grows past"),
        ("N = 1..3", &deep, 2, "operands"),
        ("N = 1..3", &(nested + "${N}"), 18, "nest"),
        ("N = 1..3", "; IF N = 1\nret\n; END", 2, "expected `==`"),
        ("N in 1..3", "; IF N == 1\nret\n; END", 1, "looks like a directive"),
        ("N = 1..3", "; IF N\n; ELIF N == 2\n; END", 3, "looks like a directive"),
        ("N = 1..3", "; where N > 1\n${N}", 2, "looks like a directive"),
        ("N = 1..3", "; WHERE: N > 1\n${N}", 2, "looks like a directive"),
        ("N = 1..3", "; IF N\n; else\n; END", 3, "looks like a directive"),
        ("N = 1..3 M = 1..3", "${N}", 1, "found `M`"),
        ("N = 1..20000", "${N}", 1, "limit of 16384"),
        ("N = 1..9999, M = 1..9999", "; WHERE 1 / 0\n${N}", 1, "more combinations"),
        ("N = -(1 << 63)..(1 << 63) - 1", "${N}", 1, "more combinations"),
        ("N = 1..1 << 64", "${N}", 1, "64 bits"),
    ] {
        let error = instances(&format!("; FOR {head}\n{body}")).unwrap_err();
        assert!(error.line() == Some(line) && error.cause().contains(cause), "{cause}: {error}");
    }
}

#[test]
fn a_line_of_an_instance_has_the_number_of_its_origin() {
    let text = "; FOR N = 3\n\n; EACH i = 1..N\n@g${i} = global i8 0\n; END\n; x\n@h = global i${N - 3} 0\n";
    for end in ["\n", "\r\n", "\r"] {
        let template = template(&text.replace('\n', end)).unwrap().unwrap();
        let source = template.instance(&"N=3".parse().unwrap(), false).unwrap();
        assert_eq!(Module::parse(source).unwrap_err().line(), Some(7));
    }
}

#[test]
fn the_reader_of_plain_modules_says_what_a_hole_is() {
    let cause = |head| super::parse(&format!("{head}\n@g = global i${{N}} 0")).unwrap_err();
    assert!(cause("; for N in 1..4").cause().contains("needs a line such as"));
    assert!(cause("; FOR N = 1..4").cause().contains("many shapes"));
}
