//! The embedded solver: it solves the circuit, and refines it until a model is real or none is left.

use super::sat::{Sat, Watch};
use super::{Answer, Stop};
use crate::blast::{Circuit, Refinement, Style};
use crate::{Model, Term, limit};
use std::time::Instant;

/// After so many refinements a search counts as long, however short each round is.
const FEW_REFINEMENTS: usize = 16;

/// With no rival to watch.
pub(super) fn alone(assertions: &[Term], deadline: Instant) -> Answer {
    search(assertions, Style::Clever, deadline, &mut Vec::new(), &mut || Ok(())).into()
}

/// Looks for a model, and adds each refinement that it makes to `log`.
pub(super) fn search(
    assertions: &[Term],
    style: Style,
    deadline: Instant,
    log: &mut Vec<Refinement>,
    watch: Watch<'_>,
) -> Result<Option<Model>, Stop> {
    limit::attempt(|| refine(assertions, style, deadline, log, watch))?
}

fn refine(
    assertions: &[Term],
    style: Style,
    deadline: Instant,
    log: &mut Vec<Refinement>,
    watch: Watch<'_>,
) -> Result<Option<Model>, Stop> {
    let (mut circuit, mut sat) = (Circuit::new(assertions, style, deadline)?, Sat::default());
    while let Some(values) = sat.solve(&circuit.gates, &circuit.required, watch)? {
        let model = circuit.model(&values);
        if super::satisfies(&model, assertions) {
            return Ok(Some(model));
        }
        let broken = circuit.broken(&values);
        if broken.is_empty() {
            return Err(super::bad_model("the embedded solver"));
        }
        for refinement in broken {
            circuit.refine(refinement)?;
            log.push(refinement);
        }
        if log.len() > FEW_REFINEMENTS {
            watch()?;
        }
    }
    Ok(None)
}
