//! What a refutation rests on.

use irlaw_checker::modules::{Needs, Triage};
use irlaw_checker::refine::Counterexample;

const NO_UNDEF: &str = "--disable-undef-input";
const NO_POISON: &str = "--disable-poison-input";

/// Its name in JSON, the flags that together rule the refutation out, and the inputs in words.
pub fn describe(needs: Needs) -> (&'static str, &'static [&'static str], &'static str) {
    match needs {
        Needs::Nothing => ("nothing", &[], "no undef or poison input"),
        Needs::Undef => ("undef", &[NO_UNDEF], "an undef input"),
        Needs::Poison => ("poison", &[NO_POISON], "a poison input"),
        Needs::UndefOrPoison => {
            ("undef or poison", &[NO_UNDEF, NO_POISON], "an undef or a poison input")
        }
        Needs::UndefAndPoison => {
            ("undef and poison", &[NO_UNDEF], "both an undef and a poison input")
        }
    }
}

fn needs_note(triage: &Triage, shows_such_input: bool) -> String {
    let (_, flags, inputs) = describe(triage.needs);
    let flags = flags.join(" ");
    match triage.needs {
        Needs::Nothing if shows_such_input => {
            format!("this needs {inputs}, though this counterexample has one")
        }
        Needs::Nothing => format!("this needs {inputs}"),
        Needs::UndefAndPoison => {
            format!("this needs {inputs}; `{flags}` or `{NO_POISON}` rules it out")
        }
        _ if triage.is_certain => format!("this needs {inputs}; `{flags}` rules it out"),
        _ => format!(
            "this seems to need {inputs}; `{flags}` rules it out, but leaves the pair undecided"
        ),
    }
}

/// The inputs that it needs, and then the known fault of LLVM that causes it, if one does.
pub fn notes(triage: &Triage, found: &Counterexample) -> Vec<String> {
    let fault = triage.fault.map(|fault| {
        let (name, what) = (fault.name, fault.what);
        format!(
            "the only cause is a known fault of LLVM, `{name}` in irlaw's examples/llvm: {what}"
        )
    });
    let needs = needs_note(triage, found.has_undef_input || found.has_poison_input);
    [needs].into_iter().chain(fault).collect()
}
