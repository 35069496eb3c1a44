//! `--stats`.

use irlaw_checker::refine::Stats;
use irlaw_ir::printable;
use std::time::Duration;

pub fn table(stats: &Stats, reading: Duration, wall: Duration) -> String {
    let times = [
        ("reading", reading),
        ("encoding", stats.encoding),
        ("simplifying", stats.simplifying),
        ("testing", stats.testing),
        ("solving", stats.solving),
        ("replaying", stats.replaying),
        ("start to end", wall),
    ];
    let counts = [
        ("terms", stats.terms),
        ("obligations", stats.obligations),
        ("  closed by the simplifier", stats.closed_by_simplifier),
        ("  closed by known facts", stats.closed_by_facts),
        ("  closed by sharing", stats.closed_by_sharing),
        ("  closed by a solver", stats.closed_by_solver),
        ("  refuted by testing", stats.refuted_by_testing),
        ("solver calls", stats.solver_calls),
    ];
    let mut lines = vec!["Time in ms, with the stages of checking summed over threads".to_owned()];
    lines.extend(times.map(|(name, time)| format!("  {name:28}{:12.2}", time.as_secs_f64() * 1e3)));
    lines.push("Work".to_owned());
    lines.extend(counts.map(|(name, count)| format!("  {name:28}{count:12}")));
    for (heading, remarks) in [("No proof in lockstep", &stats.walks), ("Loops", &stats.inductions)]
    {
        let remarks = std::collections::BTreeSet::from_iter(remarks);
        lines.extend((!remarks.is_empty()).then(|| heading.to_owned()));
        lines.extend(
            remarks.into_iter().flat_map(|it| it.lines()).map(|it| format!("  {}", printable(it))),
        );
    }
    lines.join("\n")
}
