//! Laws for all sizes: Z3 reasons about bit positions as integers.

use super::{Case, Decision, Fault, tie};
use crate::expr::Expr;
use crate::integer::POSITIONS;
use crate::law::Verdict;
use irlaw_smt::solver::{Outcome, Stop};
use irlaw_spec::layout::Endian;

pub(super) fn decide(case: &mut Case, claim: &Expr) -> Result<Decision, Fault> {
    if let Err(cause) = &*tie::AT_SMALL_SIZES {
        return Ok(Decision::new(
            Verdict::Unknown,
            format!("positions.smt2 is not the executable rule: {cause}"),
        ));
    }
    let law = case.law;
    let (sizes, big) = (&law.sizes, case.config.layout()?.0 == Endian::Big);
    let mut script = format!(
        "{}(set-logic QF_NIA)\n{POSITIONS}\n(define-fun big () Bool {big})\n",
        case.heading()
    );
    script.extend(sizes.variables().iter().map(|name| format!("(declare-const {name} Int)\n")));
    script.extend(sizes.premise()?.iter().map(|condition| format!("(assert {condition})\n")));
    let mut ask = |part: &str, goal: &str, key| {
        let (stem, script) =
            (format!("{}.{part}", case.stem()), format!("{script}{goal}(check-sat)\n"));
        let outcome = case.oracle.script(&stem, script);
        complaint(&outcome).map_or(Ok(outcome), |cause| Err((key, cause)))
    };
    let outcome = match ask("premises", "", sizes.where_span)? {
        Outcome::Sat => ask("all-sizes", &format!("(assert (not {claim}))\n"), law.body_span)?,
        Outcome::Unsat => {
            return Err((sizes.where_span, "no integers meet `where`".to_owned()).into());
        }
        unknown => unknown,
    };
    Ok(match outcome {
        Outcome::Unsat => Decision::new(Verdict::Proved, ""),
        Outcome::Sat => Decision::new(Verdict::Refuted, "Z3 finds integers on which it fails"),
        Outcome::Unknown(stop) => Decision::new(Verdict::Unknown, stop),
    })
}

/// What Z3 finds wrong with the text of a script, without its place there.
fn complaint(outcome: &Outcome) -> Option<String> {
    let Outcome::Unknown(Stop::Failed(text)) = outcome else { return None };
    let cause = text.split_once("(error \"line ")?.1.split_once(": ")?.1.split('"').next()?;
    Some(format!("Z3 cannot read this: {}", cause.trim()))
}
