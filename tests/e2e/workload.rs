//! The benchmark's workload has the verdicts that it claims.

use crate::support::Sandbox;
use irlaw_tests::workload::{cases, shapes};

#[test]
fn each_right_form_is_proved_and_each_wrong_one_refuted() {
    let (sandbox, cases) = (Sandbox::new(), cases(&[4, 6, 16]));
    assert_eq!(cases.len(), 2 * (12 + 11 + 12));
    for case in &cases {
        case.write(&sandbox.path("")).unwrap();
    }
    let lines = sandbox.irlaw(&["check", ".", "--json", "--timeout=300"]).exits(1).json();
    for case in &cases {
        let file = format!("{}.ll", case.name());
        let line = lines.iter().find(|line| line["file"].as_str().unwrap().ends_with(&file));
        let line = line.unwrap_or_else(|| panic!("no verdict for {file}"));
        assert_eq!(line["verdict"], case.expected(), "{file}: {}", line["reason"]);
        assert_ne!(line["vacuous"], true, "{file}");
    }
}

#[test]
fn each_shape_gets_its_verdict() {
    let sandbox = Sandbox::new();
    for shape in shapes() {
        let file = shape.write(2, &sandbox.path("")).unwrap();
        let run = sandbox.irlaw(&["check", file.to_str().unwrap(), "--json", "--timeout=300"]);
        let (line, expected) = (&run.json()[0], if shape.wrong { "refuted" } else { "proved" });
        assert_eq!(line["verdict"], expected, "{}: {}", shape.name(), line["reason"]);
        assert_ne!(line["vacuous"], true, "{}", shape.name());
    }
}
