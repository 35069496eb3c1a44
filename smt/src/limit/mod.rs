//! The last word on a check's time and memory.
//!
//! A search looks at its deadline where it has something better to do than to stop. This catches
//! all the rest. Each use of a term, each operation on bits and each gate calls [`tick`], which now
//! and then looks at the clock and the memory, and past a limit unwinds to [`within`]. So what
//! outlives a check must be whole at each of those points.

mod cap;
mod heap;

#[cfg(feature = "z3")]
pub(crate) use cap::cap;
#[cfg(feature = "processes")]
pub(crate) use cap::confine;
pub use cap::{most_threads, stack_bytes};
pub(crate) use heap::Charge;
pub use heap::Counting;
#[cfg(feature = "processes")]
pub(crate) use heap::count;

use crate::Room;
use crate::solver::Stop;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};

/// Between two looks. A tick is a few nanoseconds of work or more.
const TICKS: isize = 4096;
/// How long past its deadline a check may take to wind up by itself.
const GRACE: Duration = Duration::from_millis(80);
/// Freeing takes time, so a check that holds much is stopped sooner.
const NANOSECONDS_TO_FREE_A_KILOBYTE: u64 = 400;
/// The stack that may be used between two looks.
const STACK_MARGIN: usize = 12 << 20;
/// To ask the system how much memory is left costs more, and waits for this much time or growth.
const SURVEY_AFTER: (Duration, usize) = (Duration::from_millis(10), 4 << 20);

#[derive(Clone, Copy)]
struct Limit {
    end: Instant,
    bytes: usize,
    /// What the thread held, and where its stack stood, at the start.
    heap: isize,
    stack: usize,
    /// When the system was last asked, and what the check held then.
    surveyed: (Instant, usize),
}

thread_local! {
    static LIMIT: Cell<Option<Limit>> = const { Cell::new(None) };
    static TICKS_LEFT: Cell<isize> = const { Cell::new(TICKS) };
}

/// The result of `work`, unless it runs well past `deadline`, outgrows `room`, or brings the
/// process close to its cap on memory.
pub fn within<R>(deadline: Instant, room: Room, work: impl FnOnce() -> R) -> Result<R, Stop> {
    struct Restore(Option<Limit>);
    impl Drop for Restore {
        fn drop(&mut self) {
            LIMIT.set(self.0);
        }
    }
    let limit = Limit {
        end: deadline + GRACE,
        bytes: room.bytes(),
        heap: heap::held(),
        stack: stack_position(),
        surveyed: (Instant::now(), 0),
    };
    let (_outer, _tenant) = (Restore(LIMIT.replace(Some(limit))), cap::Tenant::new());
    room.enter(|| attempt(work))
}

/// The result of `work`, or the limit that it met. All that it changed must then be dropped.
pub(crate) fn attempt<R>(work: impl FnOnce() -> R) -> Result<R, Stop> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        crate::simplify::abandon();
        *payload.downcast::<Stop>().unwrap_or_else(|other| panic::resume_unwind(other))
    })
}

/// The latest deadline that leaves the time to say that it has passed.
pub fn at_the_latest(deadline: Instant) -> Instant {
    LIMIT.get().map_or(deadline, |limit| deadline.min(limit.end - GRACE / 4))
}

/// Counts one small step of work. A long loop that touches no term or bits must call this.
#[inline]
pub fn tick() {
    spend(1);
}

/// Counts so many steps at once.
#[inline]
pub fn spend(ticks: usize) {
    if burn(ticks) < 0 {
        reserve(0);
    }
}

#[inline]
fn burn(ticks: usize) -> isize {
    let left = TICKS_LEFT.get().wrapping_sub_unsigned(ticks);
    TICKS_LEFT.set(left);
    left
}

/// Unwinds if a limit has been met, or would be with so many bytes more. One allocation that may be
/// far larger than all before it must come after this.
#[cold]
pub fn reserve(bytes: usize) {
    TICKS_LEFT.set(TICKS);
    // A panic while unwinding would end the process, as would any in a build that cannot unwind.
    if let Err(stop) = allow(bytes)
        && cfg!(panic = "unwind")
        && !std::thread::panicking()
    {
        panic::resume_unwind(Box::new(stop));
    }
}

/// [`reserve`] for a caller that cannot unwind, or need not.
pub(crate) fn allow(more: usize) -> Result<(), Stop> {
    let Some(limit) = LIMIT.get() else { return Ok(()) };
    let (now, depth) = (Instant::now(), limit.stack.saturating_sub(stack_position()));
    let used = (heap::held() - limit.heap).max(0) as usize + depth;
    let wanted = used.saturating_add(more);
    if wanted > limit.bytes || depth > stack_bytes() - STACK_MARGIN {
        return Err(Stop::TooLarge);
    }
    if now >= limit.surveyed.0 + SURVEY_AFTER.0 || wanted >= limit.surveyed.1 + SURVEY_AFTER.1 {
        if !cap::has_room_for(wanted) {
            return Err(Stop::TooLarge);
        }
        LIMIT.set(Some(Limit { surveyed: (now, used), ..limit }));
    }
    let freeing = Duration::from_nanos((used >> 10) as u64 * NANOSECONDS_TO_FREE_A_KILOBYTE);
    if now + freeing >= limit.end { Err(Stop::Timeout) } else { Ok(()) }
}

/// Stacks grow downwards.
#[inline(never)]
fn stack_position() -> usize {
    let local = 0u8;
    std::hint::black_box(&raw const local).addr()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples::never;
    use crate::{BitVec, Bits, Mode, Symbol, Term, scope};

    #[global_allocator]
    static ALLOCATOR: Counting = Counting;

    fn forever<B: Bits>(start: B) {
        std::iter::successors(Some(start), |it| Some(it.mul(it).xor(&it.like(5)))).for_each(drop);
    }

    fn endless_terms() {
        scope(Mode::Simplify, || forever(Term::variable(Symbol(0), 32)));
    }

    #[test]
    fn endless_work_is_stopped_by_the_clock() {
        let on_bits = || forever(BitVec::new(32, 3));
        assert_eq!(within(Instant::now(), Room::WHOLE, on_bits), Err(Stop::Timeout));
        assert_eq!(within(Instant::now(), Room::WHOLE, endless_terms), Err(Stop::Timeout));
    }

    #[test]
    fn only_what_a_check_holds_counts_against_its_room() {
        let (room, _earlier) = (Room::of_megabytes(2), vec![1u8; 8 << 20]);
        assert_eq!(within(never(), room, endless_terms), Err(Stop::TooLarge));
        assert_eq!(within(never(), room, || reserve(3 << 20)), Err(Stop::TooLarge));
        let churn = || {
            for _ in 0..100 {
                let _block = std::hint::black_box(vec![1u8; 1 << 20]);
                tick();
            }
        };
        assert_eq!(within(never(), room, churn), Ok(()));
        assert_eq!(allow(usize::MAX), Ok(()));
    }

    #[test]
    fn endless_recursion_is_stopped() {
        fn descend(depth: u64) -> u64 {
            tick();
            if depth == u64::MAX { 0 } else { std::hint::black_box(descend(depth + 1)) }
        }
        let work = || within(never(), Room::of_megabytes(8), || descend(0));
        let thread = std::thread::Builder::new().stack_size(stack_bytes()).spawn(work);
        assert_eq!(thread.unwrap().join().unwrap(), Err(Stop::TooLarge));
    }

    #[test]
    #[should_panic = "a bug"]
    fn a_panic_is_no_limit() {
        let _: Result<(), Stop> = within(never(), Room::WHOLE, || panic!("a bug"));
    }
}
