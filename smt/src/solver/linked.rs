//! Z3 in this process. It reads the same scripts as the program, and its replies read the same.

use super::Stop;
use super::reply::Reply;
use crate::{limit, process};
use std::ffi::{CStr, CString};
use std::sync::{Arc, Once, Weak};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use z3_sys::*;

/// Z3 recurses over terms.
const STACK: usize = 256 << 20;

/// How long to wait for Z3 to notice an interrupt, before leaving it to end by itself.
const GRACE: Duration = Duration::from_millis(50);

struct Context(Z3_context);

// SAFETY: one thread evaluates, the others only interrupt, which Z3 allows from any thread.
unsafe impl Send for Context {}
unsafe impl Sync for Context {}

impl Context {
    fn new() -> Option<Context> {
        static SET_UP: Once = Once::new();
        // A quarter of the process's cap.
        let megabytes = CString::new((limit::cap() >> 22).min(4095).to_string()).ok()?;
        // SAFETY: the strings end with NUL, and the configuration lives until the context is made.
        unsafe {
            SET_UP.call_once(|| {
                // Z3 would take Ctrl-C for itself, and end the process at a hard memory limit.
                Z3_global_param_set(c"ctrl_c".as_ptr(), c"false".as_ptr());
                Z3_global_param_set(c"memory_high_watermark_mb".as_ptr(), megabytes.as_ptr());
            });
            let config = Z3_mk_config()?;
            let context = Z3_mk_context_rc(config);
            Z3_del_config(config);
            Z3_set_error_handler(context?, None);
            context.map(Context)
        }
    }

    fn evaluate(&self, script: &CStr) -> String {
        // SAFETY: the context is live, and its reply is copied before the next call on it.
        unsafe {
            let reply = Z3_eval_smtlib2_string(self.0, script.as_ptr());
            if reply.is_null() {
                String::new()
            } else {
                CStr::from_ptr(reply).to_string_lossy().into()
            }
        }
    }

    fn interrupt(&self) {
        // SAFETY: the context is live.
        unsafe { Z3_interrupt(self.0) }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: this is the last use of the context.
        unsafe { Z3_del_context(self.0) }
    }
}

fn failed(cause: &str) -> Stop {
    Stop::Failed(format!("z3 {cause}"))
}

/// Z3 at work on a thread of its own. It is interrupted when this is dropped.
pub(super) struct Run {
    worker: Option<JoinHandle<String>>,
    context: Weak<Context>,
}

impl Run {
    pub fn start(script: &str) -> Result<Run, Stop> {
        let script = CString::new(script).map_err(|_| failed("cannot read a NUL byte"))?;
        let context = Arc::new(Context::new().ok_or_else(|| failed("could not start"))?);
        let watched = Arc::downgrade(&context);
        // The worker frees it.
        limit::count(-(script.count_bytes() as isize));
        let worker = thread::Builder::new().stack_size(STACK.min(limit::stack_bytes()));
        let worker = worker.spawn(move || context.evaluate(&script));
        let worker = worker.map_err(|error| failed(&format!("could not start: {error}")))?;
        Ok(Run { worker: Some(worker), context: watched })
    }

    pub fn reply(&mut self) -> Option<Result<Reply, Stop>> {
        let stdout = self.worker.take_if(|worker| worker.is_finished())?.join();
        let reply = |stdout| Reply { solver: "z3", stdout, stderr: String::new(), failure: None };
        Some(stdout.map(reply).map_err(|_| failed("gave no answer")))
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        let (Some(worker), watched) = (self.worker.take(), self.context.clone()) else { return };
        // Z3 forgets an interrupt between commands, so one is not enough.
        let _ = thread::Builder::new().spawn(move || {
            while watched.upgrade().map(|context| context.interrupt()).is_some() {
                thread::sleep(Duration::from_millis(2));
            }
        });
        let _ = process::poll(Instant::now() + GRACE, || worker.is_finished().then_some(()));
    }
}
