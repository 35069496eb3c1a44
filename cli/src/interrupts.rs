//! Keeps Ctrl-C from leaving half of a certificate, or a temporary file.

use std::sync::{Mutex, PoisonError};

/// Holds back Ctrl-C and the like until `work` has ended. It must not call this again.
pub fn uninterrupted<R>(work: impl FnOnce() -> R) -> R {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    #[cfg(unix)]
    let _deferred = signals::Deferred::begin();
    work()
}

#[cfg(unix)]
mod signals {
    use libc::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ, c_int, sighandler_t};
    use std::sync::atomic::{AtomicI32, Ordering::SeqCst};

    static PENDING: AtomicI32 = AtomicI32::new(0);

    /// A file that outgrows its limit makes the write fail, which is reported instead.
    extern "C" fn remember(signal: c_int) {
        if signal != SIGXFSZ {
            PENDING.store(signal, SeqCst);
        }
    }

    /// Holds back the signals that would end the process, until it is dropped.
    pub struct Deferred([(c_int, sighandler_t); 5]);

    impl Deferred {
        pub fn begin() -> Deferred {
            let handler = remember as extern "C" fn(c_int) as sighandler_t;
            // SAFETY: the handler only stores to an atomic.
            let install = |signal| (signal, unsafe { libc::signal(signal, handler) });
            Deferred([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ].map(install))
        }
    }

    impl Drop for Deferred {
        fn drop(&mut self) {
            for (signal, previous) in self.0 {
                // SAFETY: `previous` is what `signal` returned.
                unsafe { libc::signal(signal, previous) };
            }
            match PENDING.swap(0, SeqCst) {
                0 => {}
                // SAFETY: `raise` has no preconditions.
                signal => _ = unsafe { libc::raise(signal) },
            }
        }
    }
}
