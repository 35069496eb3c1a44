//! A certificate of raw formulas owes nothing to the simplifier. The planted rule is for the whole
//! process, so this file has one test.

use irlaw_ir::Source;
use irlaw_proofs::{Certificate, Evidence, Law, Verdict, catalogue, prove, recheck};
use irlaw_smt::planted;

const RAW: Evidence = Evidence::Unsimplified { budget: 0 };

/// A law of the catalogue, on a few sizes.
fn law(name: &str, edit: (&str, &str)) -> Law {
    let text = std::fs::read_to_string(format!("{}/laws/{name}.toml", env!("CARGO_MANIFEST_DIR")));
    let text = text.unwrap().replace("for = \"N M\"", "for = \"N = 1..3, M = 1..3\"");
    assert!(text.contains(edit.0));
    Law::parse(name, Source::new(name, text.replacen(edit.0, edit.1, 1))).unwrap()
}

fn verdicts(laws: &[Law], evidence: Evidence) -> Vec<Verdict> {
    prove(laws, evidence, &|_| {}).unwrap().iter().map(|report| report.verdict()).collect()
}

fn certify(laws: &[Law], evidence: Evidence) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    Certificate::of_laws(prove(laws, evidence, &|_| {}).unwrap()).write(folder.path()).unwrap();
    folder
}

#[test]
fn a_wrong_rule_spoils_no_raw_certificate_and_earns_none() {
    let names = [
        "bitcasts-invert",
        "wrong-signed-lane-index",
        "migration-clean-up",
        "real-big-endian-bytes",
    ];
    let mut laws = catalogue().unwrap();
    laws.retain(|law| names.contains(&&*law.name));
    laws.extend(["model-store", "round-trip-through-memcpy"].map(|name| law(name, ("", ""))));
    let wrong = [
        law(
            "round-trip-same-type",
            ("(load N M (store x)) x", "(reverse (defined x)) (defined x)"),
        ),
        law(
            "round-trip-through-memcpy",
            ("ret <${N} x i${M}> %r", "ret <${N} x i${M}> zeroinitializer"),
        ),
    ];
    let (raw, simplified) = (certify(&laws, RAW), certify(&laws[..2], Evidence::Simplified));
    assert!(recheck(simplified.path()).unwrap().is_accepted());

    planted::plant();
    let found = recheck(raw.path()).unwrap();
    assert!(found.is_accepted() && found.proofs > laws.len(), "{:?}", found.faults);
    assert_eq!(planted::calls(), 0);
    assert!(!recheck(simplified.path()).unwrap().is_accepted());
    assert_eq!(verdicts(&wrong[..1], Evidence::None), [Verdict::Proved], "the rule is harmless");
    assert_eq!(verdicts(&wrong[..1], RAW), [Verdict::Refuted]);
    let reports = prove(&wrong, RAW, &|_| {}).unwrap();
    assert!(reports.iter().flat_map(|it| &it.findings).all(|it| it.verdict >= Verdict::Refuted));
    let manifest = |folder: &tempfile::TempDir| std::fs::read(folder.path().join("manifest.json"));
    assert!(manifest(&certify(&laws, RAW)).unwrap() == manifest(&raw).unwrap());
}
