//! Holds the accesses of a run against the rules of [`alias`], with as few conditions as will do.

use crate::history::split;
use irlaw_smt::Bits;
use irlaw_spec::event::Access;
use irlaw_spec::fault::Result;
use irlaw_spec::machine::Machine;
use irlaw_spec::memory::{Pointer, spelled_out};
use irlaw_spec::promise::{Label, alias};
use rustc_hash::FxHashMap;

pub fn check<B: Bits>(Machine { run, memory, .. }: &mut Machine<B>) -> Result<()> {
    let (objects, log, calls) = (&memory.objects, &run.events.accesses, &run.events.calls);
    let (plain, labelled) = (without_covered(coalesce(log, false)), coalesce(log, true));
    let mut hazards = Vec::new();
    for (index, a) in plain.iter().enumerate() {
        run.go_on()?;
        hazards.extend(plain[..index].iter().filter_map(|b| alias::by_parameter(objects, a, b)));
        hazards.extend(alias::by_parameter_against_calls(objects, a, calls));
    }
    for call in calls {
        run.go_on()?;
        hazards.extend(alias::by_parameter_between_calls(objects, call, calls));
    }
    for (index, a) in labelled.iter().enumerate() {
        run.go_on()?;
        hazards.extend(labelled[..index].iter().filter_map(|b| alias::by_label(objects, a, b)));
        for call in calls {
            hazards.extend(alias::by_label_against_call(objects, a, call)?);
        }
    }
    run.events.hazards.append(&mut hazards);
    Ok(())
}

/// Joins accesses that differ only in a constant offset and that touch, so that a row of scalar
/// accesses gives the same conditions as one vector access. Labels are kept only if asked for.
fn coalesce<B: Bits>(log: &[Access<B>], labelled: bool) -> Vec<Access<B>> {
    let (mut groups, mut rows) = (FxHashMap::default(), Vec::new());
    for access in log.iter().filter(|access| !labelled || !access.label.is_empty()) {
        let (label, (base, offset)) = (
            if labelled { access.label.clone() } else { Label::default() },
            split(&access.pointer),
        );
        let key = (
            access.path.clone(),
            Pointer { address: base, ..access.pointer.clone() },
            access.write,
            label.clone(),
        );
        let next = groups.len();
        rows.push((*groups.entry(key).or_insert(next), offset, label, access));
    }
    rows.sort_by_key(|row| (row.0, row.1));
    let (mut joined, mut open): (Vec<Access<B>>, _) = (Vec::new(), None);
    for (group, offset, label, access) in rows {
        let (start, length) =
            (i128::from(offset), spelled_out(&access.length).map(|length| length as i128));
        match (joined.last_mut(), open, length) {
            (Some(last), Some((last_group, from, end)), Some(length))
                if last_group == group
                    && start <= end
                    && end - from < 1 << (last.length.width() - 2) =>
            {
                let end = (start + length).max(end);
                (last.length, open) =
                    (last.length.like((end - from) as u64), Some((group, from, end)));
            }
            _ => {
                let Access { path, pointer, length: size, .. } = access;
                joined.push(Access {
                    path: path.clone(),
                    pointer: pointer.clone(),
                    length: size.clone(),
                    label,
                    ..*access
                });
                open = length.map(|length| (group, start, start + length));
            }
        }
    }
    joined
}

/// Leaves out each access on some paths that lies within a write on all paths, as the stores to a
/// `writable` parameter do. Whatever it may not meet, that write may not meet either.
fn without_covered<B: Bits>(accesses: Vec<Access<B>>) -> Vec<Access<B>> {
    let row = |access: &Access<B>| {
        let (address, offset) = split(&access.pointer);
        let end = offset.checked_add(spelled_out(&access.length)? as i64)?;
        Some((Pointer { address, ..access.pointer.clone() }, (offset, end)))
    };
    let certain = accesses.iter().filter(|it| it.write && it.path.is_surely(true));
    let covers: FxHashMap<_, _> = certain.filter_map(row).collect();
    let is_covered = |access: &Access<B>| {
        let (base, (start, end)) = row(access)?;
        covers.get(&base).map(|cover| cover.0 <= start && end <= cover.1)
    };
    let counts = |it: &Access<B>| it.path.is_surely(true) || is_covered(it) != Some(true);
    accesses.into_iter().filter(counts).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use irlaw_ir::Span;
    use irlaw_smt::{Bool, Symbol, Term};

    /// A write at this offset and of this length, near one pointer of 8 bits.
    fn write(&(offset, length): &(i64, u64)) -> Access<Term> {
        Access {
            path: Bool::yes(),
            pointer: Pointer::new(Term::variable(Symbol(0), 8), &Term::int(32, 1)).plus(offset),
            length: Term::int(8, length),
            write: true,
            label: Label::default(),
            span: Span::default(),
            time: 0,
        }
    }

    fn row(access: &Access<Term>) -> (i64, u64) {
        (split(&access.pointer).1, spelled_out(&access.length).unwrap() as u64)
    }

    fn joined(rows: &[(i64, u64)]) -> Vec<(i64, u64)> {
        let log = Vec::from_iter(rows.iter().map(write));
        assert!(coalesce(&log, true).is_empty());
        coalesce(&log, false).iter().map(row).collect()
    }

    #[test]
    fn only_a_write_on_all_paths_covers_and_only_its_own_bytes() {
        let sometimes = |it| Access { path: Term::variable(Symbol(1), 1).bit(0), ..write(it) };
        let left = |cover: Access<Term>| {
            let others = [(3, 2), (4, 4), (5, 2), (7, 2)].iter().map(sometimes);
            Vec::from_iter(without_covered(others.chain([cover]).collect()).iter().map(row))
        };
        assert_eq!(left(write(&(4, 4))), [(3, 2), (7, 2), (4, 4)]);
        assert_eq!(left(sometimes(&(4, 4))).len(), 5);
        assert_eq!(left(Access { write: false, ..write(&(4, 4)) }).len(), 5);
    }

    #[test]
    fn accesses_that_touch_become_one() {
        assert_eq!(joined(&[(7, 2), (3, 2), (5, 2), (6, 1), (10, 3)]), [(3, 6), (10, 3)]);
    }

    #[test]
    fn a_row_stops_growing_at_a_quarter_of_all_addresses() {
        assert_eq!(joined(&[(5, 63), (68, 1), (69, 1)]), [(5, 64), (69, 1)]);
    }
}
