//! Work on several threads, with the results in order.

use irlaw_ir::Error;
use irlaw_smt::limit::{most_threads, stack_bytes};
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

/// Gives `consume` the result of `work` on each item, as soon as it has had those before. It uses
/// up to `jobs` threads with deep stacks, or one for each core.
pub fn in_order<I, R: Send>(
    items: impl Iterator<Item = I> + Send,
    jobs: Option<u32>,
    work: impl Fn(I) -> R + Sync,
    mut consume: impl FnMut(R) -> ControlFlow<()>,
) -> Result<ControlFlow<()>, Error> {
    let most = items.size_hint().1.unwrap_or(usize::MAX);
    let items = Mutex::new(items.fuse().enumerate());
    let (sender, results) = mpsc::channel();
    let worker = |sender: mpsc::Sender<(usize, R)>| loop {
        let next = items.lock().unwrap_or_else(PoisonError::into_inner).next();
        if next.is_none_or(|(index, item)| sender.send((index, work(item))).is_err()) {
            break;
        }
    };
    thread::scope(|scope| {
        for started in 0..threads(most, jobs).min(most_threads()) {
            let (sender, worker) = (sender.clone(), &worker);
            let thread = thread::Builder::new().stack_size(stack_bytes());
            match thread.spawn_scoped(scope, move || worker(sender)) {
                Ok(_) => {}
                // Under a limit on memory, fewer threads do the same work.
                Err(_) if started > 0 => break,
                Err(error) => return Err(no_thread(error)),
            }
        }
        drop(sender);
        let (mut early, mut due) = (BTreeMap::new(), 0);
        Ok(results.into_iter().try_for_each(|(index, result)| {
            early.insert(index, result);
            while let Some(result) = early.remove(&due) {
                due += 1;
                consume(result)?;
            }
            ControlFlow::Continue(())
        }))
    })
}

/// The result of `work`, on a stack that is deep enough for the checker.
pub fn on_deep_stack<R: Send>(work: impl FnOnce() -> R + Send) -> Result<R, Error> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(stack_bytes()).spawn_scoped(scope, work);
        Ok(thread.map_err(no_thread)?.join().unwrap_or_else(|it| std::panic::resume_unwind(it)))
    })
}

fn no_thread(error: std::io::Error) -> Error {
    crate::files::io_error("irlaw", "cannot start a thread", &error)
}

fn threads(items: usize, jobs: Option<u32>) -> usize {
    match jobs {
        // Counting the cores reads several files.
        _ if items <= 1 => items,
        Some(jobs) => items.min(jobs as usize),
        None => items.min(thread::available_parallelism().map_or(1, usize::from)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::Barrier;

    #[test]
    fn a_late_first_result_comes_first() {
        let (gate, mut seen) = (Barrier::new(2), Vec::new());
        let work = |item: &u32| {
            if let 0 | 3 = item {
                gate.wait();
            }
            *item
        };
        let flow = in_order([0, 1, 2, 3, 4].iter(), Some(2), work, |item| {
            seen.push(item);
            if item == 3 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        assert!(flow.unwrap().is_break());
        assert_eq!(seen, [0, 1, 2, 3]);
    }
}
