//! Rewrites of atomic code that only take behaviours away. Effects are compared one by one, so these
//! fail to be proved, and a counterexample to one is not believed.

use super::{Pair, Program};
use irlaw_ir::{Operation, Strength};
use irlaw_spec::strength;

/// An atomic operation, with how many plain accesses stand before it in its function and after it.
struct Atomic {
    strength: Strength,
    before: usize,
    after: usize,
}

fn atomics(side: Program) -> Vec<Atomic> {
    let operations = || side.function.instructions().iter().map(|it| &it.operation);
    let is_plain = |it: &&Operation| {
        matches!(it, Operation::Load { .. } | Operation::Store { .. }) && strength(it).is_none()
    };
    let all = operations().filter(is_plain).count();
    let atomic = |(index, operation)| {
        let (strength, before) =
            (strength(operation)?, operations().take(index).filter(is_plain).count());
        Some(Atomic { strength, before, after: all - before })
    };
    operations().enumerate().filter_map(atomic).collect()
}

fn includes(strong: Strength, weak: Strength) -> bool {
    use Strength::*;
    strong == weak
        || matches!(
            (strong, weak),
            (SequentiallyConsistent, _)
                | (_, Unordered)
                | (AcquireRelease, Acquire | Release)
                | (Acquire | Release | AcquireRelease, Monotonic)
        )
}

/// That the target's orderings are stronger, or that a plain access has sunk below an acquire or risen
/// above a release, in words.
pub fn doubt(pair: Pair) -> Option<String> {
    let [old, new] = [pair.src, pair.tgt].map(atomics);
    let pairs = || old.iter().zip(&new);
    let is_as_strong =
        old.len() == new.len() && pairs().all(|(old, new)| includes(new.strength, old.strength));
    let moves_inward = |(old, new): (&Atomic, &Atomic)| match old.strength {
        _ if old.before + old.after != new.before + new.after => false,
        Strength::Acquire => new.before < old.before,
        Strength::Release => new.after < old.after,
        _ => false,
    };
    let what = match pairs().any(|(old, new)| old.strength != new.strength) {
        true => Some("an atomic ordering that the target makes stronger"),
        false => {
            pairs().any(moves_inward).then_some("an access that moves into a critical section")
        }
    };
    what.filter(|_| is_as_strong).map(String::from)
}
