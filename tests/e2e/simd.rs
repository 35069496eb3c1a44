//! The intrinsics of targets: their list, their signatures, and the routines of docs/simd.md.

use crate::support::{Run, Sandbox, irlaw, irlaw_on, root};
use std::process::Command;

const NEON: &str = "--target=aarch64-linux-gnu";
const BIG_NEON: &str = "--target=aarch64_be-linux-gnu";

/// Each routine, the flag that it needs, and a constant of its SIMD side with a wrong one.
const ROUTINES: [(&str, &str, [&str; 2]); 9] = [
    ("hex_encode.c", "-mssse3", ["set1_epi8(0x0f)", "set1_epi8(0x07)"]),
    ("hex_decode.c", "-mssse3", ["0x0110", "0x1001"]),
    ("base64.c", "-mssse3", ["-19, -16", "-19, -17"]),
    ("memchr.c", "-msse2", ["0x10000", "0x20000"]),
    ("neon_movemask.c", NEON, ["6, 7}", "6, 6}"]),
    ("neon_movemask.c", BIG_NEON, ["6, 7}", "6, 6}"]),
    ("dot.c", "-mavx2", ["0x4e", "0x4f"]),
    ("average_loop.c", "-msse2", ["(char)200", "(char)201"]),
    ("distance.rs", "-Ctarget-feature=+sse2", ["::<4>", "::<5>"]),
];

fn checked(name: &str, flag: &str, text: &str, flags: &[&str]) -> Run {
    let sandbox = Sandbox::new();
    sandbox.write(name, text);
    let command = match name.ends_with(".rs") {
        true => {
            "rustc --edition 2024 --crate-type lib --target x86_64-unknown-linux-gnu -O -C no-vectorize-loops --emit llvm-ir"
        }
        false => {
            "clang-22 -O2 -fno-vectorize -fno-unroll-loops --target=x86_64-linux-gnu -ffreestanding -S -emit-llvm"
        }
    };
    let mut compiler = Command::new("timeout");
    compiler.arg("120").args(command.split(' ')).args([flag, name, "-o", "out.ll"]);
    Run::of(compiler.current_dir(sandbox.path("")), b"").exits(0);
    sandbox.irlaw(
        &[&["check", "out.ll", "--src-fn=scalar", "--tgt-fn=simd", "--timeout=120"], flags]
            .concat(),
    )
}

#[test]
#[ignore = "needs clang-22"]
fn each_routine_of_the_guide_is_proved_and_a_wrong_constant_is_refuted() {
    for (name, flag, [right, wrong]) in ROUTINES {
        let text = std::fs::read_to_string(root().join("examples/simd").join(name)).unwrap();
        let flags: &[&str] = if name == "memchr.c" { &["--disable-poison-input"] } else { &[] };
        checked(name, flag, &text, flags).exits(0).says("proved: @scalar => @simd");
        assert_eq!(text.matches(right).count(), 1, "{name}");
        checked(name, flag, &text.replace(right, wrong), flags)
            .exits(1)
            .says("needs no undef or poison");
    }
}

#[test]
#[ignore = "needs clang-22"]
fn a_refutation_that_needs_poison_in_memory_gives_the_flag() {
    let text = std::fs::read_to_string(root().join("examples/simd/memchr.c")).unwrap();
    checked("memchr.c", "-msse2", &text, &[])
        .exits(1)
        .says("`--disable-poison-input` rules it out");
}

#[test]
fn the_faults_of_llvm_are_refuted() {
    let lines = irlaw(&["check", "examples/simd/llvm", "--json", "--timeout=120"]).exits(1).json();
    assert_eq!(Vec::from_iter(lines.iter().map(|it| &it["verdict"])), ["refuted"; 4]);
}

#[test]
#[ignore = "needs opt-22"]
fn instcombine_has_those_faults() {
    let sandbox = Sandbox::new();
    let folder = root().join("examples/simd/llvm");
    let flags =
        ["--passes=instcombine", "--opt=opt-22", "--func=src", "--reduce-timeout=0", "--json"];
    let lines =
        sandbox.irlaw(&[&["check", folder.to_str().unwrap()], &flags[..]].concat()).exits(1).json();
    assert_eq!(Vec::from_iter(lines.iter().map(|it| &it["verdict"])), ["refuted"; 4]);
}

#[test]
fn the_list_has_each_form_and_says_what_is_untested() {
    irlaw(&["intrinsics", "vcvtss2si32"])
        .exits(0)
        .says("i32 @llvm.x86.avx512.vcvtss2si32(<4 x float>, i32 4|8..11)\n");
    irlaw(&["intrinsics", "pshufb"]).exits(0).says("@llvm.x86.ssse3.pshuf.b.128(");
    irlaw(&["intrinsics", "bextri.u32"]).exits(0).says("untested");
    irlaw(&["intrinsics", "--target=sve", "pshuf"]).exits(3).says("no known intrinsic");
    let lines = irlaw(&["intrinsics", "@llvm.aarch64.neon.tbl1.v8i8", "--json"]).exits(0).json();
    assert_eq!((lines.len(), &lines[0]["name"]), (1, &"llvm.aarch64.neon.tbl1".into()));
    assert_eq!((&lines[0]["target"], &lines[0]["tested"]), (&"neon".into(), &true.into()));
    assert_eq!(lines[0]["forms"][1]["result"], "<16 x i8>");
}

#[test]
fn the_manual_counts_the_intrinsics_of_each_target() {
    let page = std::fs::read_to_string(root().join("docs/intrinsics.md")).unwrap();
    for target in ["x86", "neon", "sve", "s390x", "powerpc"] {
        let count = irlaw(&["intrinsics", "--json", "--target", target]).exits(0).json().len();
        assert!(page.contains(&format!("| `{target}` | {count} |")), "{target} has {count}");
    }
}

/// A pair whose source makes this call, and whose target does not.
fn calling(result: &str, call: &str) -> String {
    let header = "(<8 x i16> %v, <4 x i32> %w, <4 x float> %f, i32 %n)";
    format!(
        "define {result} @src{header} {{\n  %r = call {result} @llvm.{call}\n  ret {result} %r\n}}\n\
         define {result} @tgt{header} {{\n  ret {result} zeroinitializer\n}}\n"
    )
}

#[test]
fn a_wrong_signature_is_bad_input() {
    for (result, call, cause) in [
        (
            "<4 x i32>",
            "x86.sse2.psrli.w(<4 x i32> %w, i32 %n)",
            "must have the type `<8 x i16> (<8 x i16>, i32)`",
        ),
        ("<8 x i16>", "x86.sse2.psrli.w(<8 x i16> %v)", "must have the type"),
        (
            "<4 x float>",
            "x86.sse41.round.ps(<4 x float> %f, i32 %n)",
            "needs a constant as argument 2",
        ),
        (
            "<8 x i16>",
            "aarch64.neon.sqadd.v8i16(<8 x i16> %v, <4 x i32> %w)",
            "`<8 x i16> (<8 x i16>, <8 x i16>)`",
        ),
        ("<8 x i16>", "aarch64.neon.sqxtn.v8i16(<4 x i32> %w)", "`<8 x i16> (<8 x i32>)`"),
        ("i32", "aarch64.sve.cntb(i32 31)", "`i64 (i32)`"),
    ] {
        for command in [&["check", "-"][..], &["run", "-", "--func=tgt"]] {
            irlaw_on(&calling(result, call), command).exits(2).says(cause).says(":2:");
        }
    }
}

#[test]
fn an_intrinsic_cannot_be_invoked() {
    let text = "define void @f() personality ptr null {\n  invoke void @llvm.x86.avx.vzeroupper() to label %a unwind label %b\n\
                a:\n  ret void\nb:\n  %e = landingpad i8 cleanup\n  ret void\n}";
    irlaw_on(text, &["run", "-"]).exits(2).says("can only be called with `call`");
}

#[test]
fn what_has_no_row_is_unsupported_by_name() {
    for (result, name, arguments) in [
        ("<8 x i16>", "x86.sse2.no.such.thing", "<8 x i16> %v"),
        ("<8 x i16>", "x86.sse2.psrli.w.v8i16", "<8 x i16> %v, i32 %n"),
        ("<3 x i7>", "aarch64.neon.sqadd.v3i7", "<3 x i7> undef, <3 x i7> undef"),
        ("<8 x i16>", "aarch64.sve.scvtf.f32i64", "<8 x i16> %v"),
        ("<4 x float>", "aarch64.neon.smull.v4f32", "<4 x half> undef, <4 x half> undef"),
        ("i16", "aarch64.neon.uaddv.i16.v8i16", "<8 x i16> %v"),
        ("<4 x float>", "x86.sse41.round.ps", "<4 x float> %f, i32 16"),
        ("<4 x i32>", "arm.neon.vshiftins.v4i32", "<4 x i32> %w, <4 x i32> %w, <4 x i32> %w"),
    ] {
        let text = calling(result, &format!("{name}({arguments})"));
        irlaw_on(&text, &["check", "-"])
            .exits(3)
            .says("unsupported")
            .says(&format!("@llvm.{name} "));
        irlaw_on(
            &text,
            &[
                "run",
                "-",
                "--func=src",
                "--arg=zeroinitializer",
                "--arg=zeroinitializer",
                "--arg=zeroinitializer",
                "--arg=0",
            ],
        )
        .exits(3)
        .says("unsupported");
    }
}

#[test]
fn run_follows_the_byte_order_on_powerpc_alone() {
    let run = |call: &str, endian: &str, lanes: &str| {
        let text = format!(
            "define <8 x i16> @f(<4 x i32> %v) {{\n  %r = call <8 x i16> @llvm.{call}(<4 x i32> %v, <4 x i32> zeroinitializer)\n  ret <8 x i16> %r\n}}"
        );
        irlaw_on(&text, &["run", "-", "--arg=<1, poison, 70000, -3>", "--endian", endian])
            .exits(0)
            .says(lanes);
    };
    let first = "<1, poison, 32767, -3, 0, 0, 0, 0>";
    for call in ["x86.sse2.packssdw.128", "s390.vpksf"] {
        ["little", "big"].into_iter().for_each(|endian| run(call, endian, first));
    }
    run("ppc.altivec.vpkswss", "big", first);
    run("ppc.altivec.vpkswss", "little", "<0, 0, 0, 0, 1, poison, 32767, -3>");
}
