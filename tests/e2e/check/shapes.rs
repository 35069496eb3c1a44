//! Rewrites for many shapes.

use super::{assert_reproduces, column, listing};
use crate::support::{Run, Sandbox, irlaw, root};
use serde_json::{Value, json};

/// Whether it holds for `N` lanes of `M` bits, and whether the target is big-endian.
type Truth = fn(i64, i64, bool) -> bool;

/// Each example, with its condition as the layout rules give it, and as it is printed.
const EXAMPLES: [(&str, Truth, &str); 13] = [
    ("any-lane-set", |_, _, _| true, ""),
    ("bitcast-is-store-load", |_, _, _| true, ""),
    ("copied-as-integer", |n, m, _| n * m % 8 == 0, "N * M is a multiple of 8"),
    ("even-lanes-are-trunc", |_, _, big| !big, "little-endian"),
    ("first-lane-load", |_, m, big| m % 8 == 0 || !big, "M is a multiple of 8, or little-endian"),
    ("lane-by-shift", |n, _, big| n == 1 || !big, "N is 1, or little-endian"),
    ("lane-load", |n, m, _| m % 8 == 0 || n == 1, "M is a multiple of 8, or N is 1"),
    ("lane-store", |n, m, _| m % 8 == 0 || n == 1, "M is a multiple of 8, or N is 1"),
    ("mask-bit", |n, _, big| n == 1 || !big, "N is 1, or little-endian"),
    ("merge-stores", |n, m, _| m % 8 == 0 || n == 1, "M is a multiple of 8, or N is 1"),
    ("narrow-index", |n, m, _| n - 1 < 1 << (m - 1), "N is at most 1 << (M - 1)"),
    ("reverse-is-bitreverse", |_, m, _| m == 1, "M is 1"),
    ("sign-spread", |_, _, big| !big, "little-endian"),
];

#[test]
fn each_example_holds_just_where_it_should() {
    assert_eq!(root().join("examples/shapes").read_dir().unwrap().count(), EXAMPLES.len());
    for (name, holds, condition) in EXAMPLES {
        let file = format!("examples/shapes/{name}.ll");
        let run = irlaw(&["check", &file, "--endian", "both", "--json", "--timeout", "600"]);
        let lines = run.exits(i32::from(!condition.is_empty())).json();
        let widths = if name == "narrow-index" { 6 } else { 32 };
        assert_eq!(lines.len(), 2);
        for (line, is_big) in lines.iter().zip([false, true]) {
            let mut wrong =
                Vec::from_iter((1..=16).flat_map(|n| (1..=widths).map(move |m| (n, m))));
            wrong.retain(|(n, m)| !holds(*n, *m, is_big));
            wrong.sort_by_key(|(n, m)| n * m);
            let (shapes, count) = (&line["shapes"], wrong.len() as i64);
            let wrong = Value::from_iter(wrong.iter().map(|(n, m)| json!({"N": n, "M": m})));
            assert_eq!((&shapes["refuted"], &line["shape"]), (&wrong, &wrong[0]), "{name}");
            assert_eq!([&shapes["count"], &shapes["proved"]], [16 * widths, 16 * widths - count]);
            assert_eq!(shapes["condition"].as_str().unwrap_or(""), condition, "{name}");
            if count > 0 {
                assert_reproduces(root(), line);
            }
        }
    }
}

/// Both functions return what their lines call `%r`.
fn template(head: &str, src: &str, tgt: &str) -> String {
    let function = |name, body| {
        format!(
            "define i${{M}} @{name}(<${{N}} x i${{M}}> noundef %v) {{\n{body}\nret i${{M}} %r\n}}\n"
        )
    };
    format!("{head}\n{}{}", function("src", src), function("tgt", tgt))
}

const SMALL: &str = "; FOR N = 1..3, M = 1..4";
const FIRST: &str = "%r = extractelement <${N} x i${M}> %v, i32 0";
/// It is [`FIRST`] on little-endian targets, and with one lane.
const LOW_BITS: &str = "%w = bitcast <${N} x i${M}> %v to i${N * M}
; IF N > 1
%r = trunc i${N * M} %w to i${M}
; ELSE
%r = or i${M} %w, 0
; END";

fn check(text: &str, flags: &[&str]) -> Run {
    Sandbox::new().write("a.ll", text).irlaw(&[&["check", "a.ll"], flags].concat())
}

#[test]
fn the_other_byte_order_is_drawn_and_does_not_set_the_verdict() {
    let run = check(&template(SMALL, FIRST, LOW_BITS), &[]).exits(0);
    insta::assert_snapshot!(run.stdout, @r"
    proved: @src => @tgt in a.ll for all 12 shapes of N = 1..3, M = 1..4
      warning: this holds on little-endian targets only; `--endian big` refutes it

            little-endian   big-endian
        M = 1234            1234
      N = 1 ++++            ++++
          2 ++++            xxxx
          3 ++++            xxxx

      + proved   x refuted

      in this range, it holds exactly where: N is 1, or little-endian
      ; WHERE N == 1 || LITTLE
    ");
}

#[test]
fn the_printed_guard_mends_the_rewrite_and_the_printed_shape_fails_alone() {
    let (sandbox, text) = (Sandbox::new(), template(SMALL, FIRST, LOW_BITS));
    let flags =
        ["check", "a.ll", "--endian", "both", "--json", "--failures", "out", "--svg", "g.svg"];
    let line = sandbox.write("a.ll", &text).irlaw(&flags).exits(1).json().remove(1);
    assert_eq!(listing(&sandbox, "out"), ["a.src.N2.M1.big.ll"]);
    assert_eq!(sandbox.read("out/a.src.N2.M1.big.ll"), line["ir"]);
    sandbox.irlaw(&["check", "out"]).exits(1);
    let picture = sandbox.read("g.svg");
    // Each kind is in the key too.
    assert_eq!(["#s0", "#s1"].map(|kind| picture.matches(kind).count()), [16 + 1, 8 + 1]);
    assert!(picture.contains("N is 1, or little-endian"));

    let guarded = format!("; WHERE {}\n{text}", line["shapes"]["where"].as_str().unwrap());
    check(&guarded, &["--endian", "both"]).exits(0).says("all 12 shapes").says("all 4 shapes");
    check(&text, &["--endian", "big", "--shape", "M=40,N=1"]).exits(0).says("for N=1 M=40");
    check(&text, &["--endian", "big", "--shape", "N=1"]).exits(0).says("all 4 shapes");
    check(&text, &["--shape", "K=1"]).exits(2).says("no variable `K`");

    let line = check(&format!("target datalayout = \"e-p:32:32\"\n{text}"), &flags[2..5]).json();
    check(line[1]["ir"].as_str().unwrap(), &[]).exits(1);
}

#[test]
fn a_shape_that_is_not_proved_is_named_and_sets_the_verdict() {
    let at_one_shape = |special: &str| format!("; IF N == 2 && M == 3\n{special}\n; END\n{FIRST}");
    let unsupported = template(SMALL, &at_one_shape("%x = va_arg ptr null, i8"), FIRST);
    check(&unsupported, &[]).exits(3).says("unsupported for 1 shape: N=2 M=3").says("a.ll:4:");
    let line = check(&unsupported, &["--json"]).json().remove(0);
    assert_eq!((&line["verdict"], &line["shapes"]["proved"]), (&json!("unsupported"), &json!(11)));

    let both = template(SMALL, &at_one_shape("%x = va_arg ptr null, i8"), LOW_BITS);
    let run = check(&both, &["--endian", "big"]).exits(1).says("unsupported for 1 shape: N=2 M=3");
    assert!(!run.stdout.contains("WHERE"));
    let sandbox = Sandbox::new();
    sandbox.write("a.ll", both).irlaw(&["check", "a.ll", "--endian=big", "--report=r"]).exits(1);
    sandbox.irlaw(&["check", "a.ll", "--endian=big", "--known=r"]).exits(3).says("(known)");

    let vacuous = template(SMALL, &at_one_shape("%x = udiv i8 1, 0"), FIRST);
    check(&vacuous, &["--quiet"]).exits(0).says("vacuous for 1 shape: N=2 M=3");

    let turns = "br label %l\nl:\n%i = phi i8 [0, %0], [%j, %l]\n%j = add i8 %i, 1\n\
                 %c = icmp ult i8 %j, 99\nbr i1 %c, label %l, label %e\ne:";
    let unknown = template(SMALL, &at_one_shape(turns), FIRST);
    let line = check(&unknown, &["--json", "--src-unroll", "2"]).exits(3).json().remove(0);
    assert_eq!(
        [&line["verdict"], &line["shapes"]["unknown"]],
        [&json!("unknown"), &json!([{"N": 2, "M": 3}])]
    );
}

#[test]
fn a_bad_shape_is_an_error_before_any_verdict() {
    let cast =
        "%w = bitcast <${N} x i${M}> %v to i${N * M}\n%r = trunc i${N * M} %w to i${min(M, 3)}";
    let other_pair = "define void @src${N}() { ret void }\ndefine void @tgt${N}() { ret void }";
    for (text, place, cause) in [
        (template("; FOR N = 2..3, M = 1..4", FIRST, cast), "a.ll:9:", "with N=2 M=4"),
        (template("; FOR N = 0..3, M = 1..4", FIRST, FIRST), "a.ll:2:", "with N=0 M=1"),
        (template("; FOR N = 3..1, M = 1..4", FIRST, FIRST), "a.ll:1:", "no shape"),
        (template(&format!("{SMALL}\n; WHERE BIG"), FIRST, FIRST), "a.ll:1:", "on little-endian"),
        (template("; FOR N = 1..1000, M = 1..1000", FIRST, FIRST), "a.ll:1:", "limit of 16384"),
        (
            template(
                &format!("{SMALL}\n; IF N == 2\ntarget datalayout = \"E\"\n; END"),
                FIRST,
                FIRST,
            ),
            "a.ll:1:",
            "byte order",
        ),
        (template(SMALL, FIRST, FIRST) + other_pair, "a.ll:1:", "a pair in some shapes only"),
        (template(SMALL, FIRST, FIRST).replace("tgt(", "tgt(i${N}, "), "a.ll:6:", "signatures"),
    ] {
        assert_eq!(check(&text, &[]).exits(2).says(place).says(cause).stdout, "");
    }
}

#[test]
fn templates_and_plain_files_go_together_in_any_encoding() {
    let (sandbox, text) = (Sandbox::new(), template(SMALL, FIRST, LOW_BITS));
    let saved = format!("\u{feff}{}", text.replace('\n', " \r\n"));
    sandbox.write("a.ll", &text).write("b.ll", super::pair("", super::SHIFT));
    sandbox.write("c.ll", Vec::from_iter(saved.encode_utf16().flat_map(u16::to_le_bytes)));
    let run = sandbox.irlaw(&["check", "a.ll", "b.ll", "--endian", "big", "--json"]);
    assert_eq!(column(&run, "verdict"), ["refuted", "proved"]);
    let all = sandbox.irlaw(&["check", ".", "--endian", "big", "--json"]).json();
    assert_eq!((&all[0]["shapes"], &all[0]["shape"]), (&all[2]["shapes"], &all[2]["shape"]));
    sandbox.irlaw(&["run", "a.ll", "--func", "src"]).exits(2).says("--shape");
}

#[test]
fn a_certificate_has_each_shape() {
    let sandbox = Sandbox::new();
    sandbox.write("a.ll", template(SMALL, FIRST, LOW_BITS));
    let flags = ["check", "a.ll", "--endian", "both", "--certificate", "out", "--unsimplified"];
    sandbox.irlaw(&flags).exits(1);
    let run = sandbox.irlaw(&["recheck", "out"]).exits(0).says("16 proved, 8 refuted");
    run.says("a.src.N3.M4.little is proved, and rests on a checked proof of the raw formula");
}

#[test]
fn a_reading_that_only_larger_shapes_need_is_named() {
    let sum = |name: &str, term: &str| {
        format!(
            "define float @{name}(<${{N}} x float> noundef %v) {{
              %s0 = extractelement <${{N}} x float> %v, i32 ${{{first}}}
            ; EACH i = 1..N-1
              %x${{i}} = extractelement <${{N}} x float> %v, i32 ${{{term}}}
              %s${{i}} = fadd fast float %s${{i - 1}}, %x${{i}}
            ; END
              ret float %s${{N - 1}}
            }}\n",
            first = term.replace('i', "0")
        )
    };
    let text = format!("; FOR N = {{1, 4}}\n{}{}", sum("src", "i"), sum("tgt", "N - 1 - i"));
    let readings = |shape| {
        check(&text, &["--json", "--timeout=60", "--shape", shape]).exits(0).json()[0]["readings"]
            .clone()
    };
    assert_eq!(["N=1", ""].map(readings), [json!(null), json!(["fast-math"])]);
}
