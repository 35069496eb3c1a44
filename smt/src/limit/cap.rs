//! The process's cap on memory, from `ulimit -v` or `ulimit -d`. An allocation that met it would end
//! the process, so checks stop short of it.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const LEAST_STACK: usize = 32 << 20;
const MOST_STACK: usize = 512 << 20;
/// glibc reserves 64 MiB of address space for each heap, and would give each thread its own.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
const CAP_FOR_EACH_HEAP: usize = 512 << 20;

/// On address space, and on data.
static CAPS: LazyLock<[Option<usize>; 2]> = LazyLock::new(system::caps);
static TENANTS: AtomicUsize = AtomicUsize::new(0);

pub(crate) fn cap() -> usize {
    CAPS.into_iter().flatten().min().unwrap_or(usize::MAX)
}

/// The stack that a thread needs to check a pair. Reading memory recurses over its history.
pub fn stack_bytes() -> usize {
    (cap() / 64).clamp(LEAST_STACK, MOST_STACK)
}

/// How many such threads leave most of the cap to their work. Under a cap, this also makes threads
/// share the allocator's heaps, so it is for the program that owns the process.
pub fn most_threads() -> usize {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if let Some(cap) = CAPS[0] {
        let heaps = (cap / CAP_FOR_EACH_HEAP).clamp(1, 1024);
        // SAFETY: `mallopt` has no preconditions.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, heaps as libc::c_int) };
    }
    (cap() / 4 / stack_bytes()).max(1)
}

/// A check that is under way.
pub(super) struct Tenant(());

impl Tenant {
    pub fn new() -> Tenant {
        TENANTS.fetch_add(1, Relaxed);
        Tenant(())
    }
}

impl Drop for Tenant {
    fn drop(&mut self) {
        TENANTS.fetch_sub(1, Relaxed);
    }
}

/// Whether a check that holds so much may go on. Before the next look it may move a table to one of
/// twice the size, and so may each other check, so the largest is the first to stop.
pub(super) fn has_room_for(held: usize) -> bool {
    let Some(used) = (cap() < usize::MAX).then(system::used).flatten() else { return true };
    let needed = held.saturating_add(held / 2).saturating_mul(TENANTS.load(Relaxed));
    let fits = |(cap, used): (Option<usize>, usize)| {
        cap.is_none_or(|cap| cap.saturating_sub(used + cap / 16) >= needed)
    };
    CAPS.into_iter().zip(used).all(fits)
}

/// Caps the data of a process that this one has started, where the system can.
#[cfg(feature = "processes")]
pub(crate) fn confine(process: u32, bytes: usize) {
    system::confine(process, bytes.min(cap()));
}

#[cfg(target_os = "linux")]
mod system {
    pub fn caps() -> [Option<usize>; 2] {
        [libc::RLIMIT_AS, libc::RLIMIT_DATA].map(|resource| {
            let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
            // SAFETY: the pointer is to a live local.
            unsafe { libc::getrlimit(resource, &mut limit) };
            usize::try_from(limit.rlim_cur).ok().filter(|cap| *cap < usize::MAX)
        })
    }

    /// What counts against each cap.
    pub fn used() -> Option<[usize; 2]> {
        let pages = std::fs::read_to_string("/proc/self/statm").ok()?;
        // SAFETY: `sysconf` has no preconditions.
        let page = usize::try_from(unsafe { libc::sysconf(libc::_SC_PAGESIZE) }).ok()?;
        let bytes = |column| Some(pages.split(' ').nth(column)?.parse::<usize>().ok()? * page);
        Some([bytes(0)?, bytes(5)?])
    }

    #[cfg(feature = "processes")]
    pub fn confine(process: u32, bytes: usize) {
        let limit = libc::rlimit { rlim_cur: bytes as _, rlim_max: bytes as _ };
        // SAFETY: the pointer is to a live local. A failure leaves the process as it was.
        unsafe { libc::prlimit(process as _, libc::RLIMIT_DATA, &limit, std::ptr::null_mut()) };
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    pub fn caps() -> [Option<usize>; 2] {
        [None; 2]
    }

    pub fn used() -> Option<[usize; 2]> {
        None
    }

    #[cfg(feature = "processes")]
    pub fn confine(_: u32, _: usize) {}
}
