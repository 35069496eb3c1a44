//! Keeps a fault of irlaw's own to the pair that met it.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
    static CAUSE: Cell<String> = const { Cell::new(String::new()) };
}

/// The result of `work`, or the cause of its panic, of which nothing is printed.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| match IS_GUARDED.get() {
            true => CAUSE.set(panic.to_string().replace('\n', " ")),
            false => usual(panic),
        }));
    });
    let was_guarded = IS_GUARDED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_GUARDED.set(was_guarded);
    result.map_err(|_| format!("a bug in irlaw: {}", CAUSE.take()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_becomes_its_cause() {
        let cause = super::guarded(|| assert_eq!(1 + 1, 3, "no sum")).unwrap_err();
        assert!(cause.contains("no sum") && cause.contains("guard.rs"), "{cause}");
        assert_eq!(super::guarded(|| 7), Ok(7));
    }
}
