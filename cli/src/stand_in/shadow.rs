//! The second run of opt, on a thread of its own.

use super::input::Input;
use crate::check::Request;
use crate::opt::{Invocation, Opt, Rewrite};
use std::io;
use std::process::ChildStdin;
use std::sync::mpsc;
use std::time::Instant;

/// What was asked of opt, and what it made of that if it was run.
pub type Done = io::Result<(Request, Option<Result<Rewrite, String>>)>;

enum State {
    /// The input has been read to its end.
    Begun,
    Done(Done),
}

pub struct Shadow {
    news: mpsc::Receiver<State>,
    state: Option<State>,
}

impl Shadow {
    /// `pipe` is the standard input of the user's own run. With no `opt`, the input is only read.
    pub fn start(
        (input, pipe): (Input, Option<ChildStdin>),
        invocation: Invocation,
        opt: Option<Opt>,
        deadline: Instant,
    ) -> io::Result<Shadow> {
        let (sender, news) = mpsc::channel();
        std::thread::Builder::new().spawn(move || {
            let path = input.path.clone();
            let request = input.pass_on(pipe).map(|input| Request::new(&path, input, invocation));
            _ = sender.send(State::Begun);
            _ = sender.send(State::Done(request.map(|request| {
                // The user's own run verifies the module.
                let invocation = request.invocation.without_verifier();
                let rewrite = opt.map(|it| it.rewrite(&request.input, &invocation, deadline));
                (request, rewrite)
            })));
        })?;
        Ok(Shadow { news, state: None })
    }

    fn catch_up(&mut self) {
        self.state = self.news.try_iter().last().or(self.state.take());
    }

    /// Whether it has already ended, for this cause.
    pub fn has_failed_by(&mut self, cause: &str) -> bool {
        self.catch_up();
        matches!(&self.state, Some(State::Done(Ok((_, Some(Err(own)))))) if own == cause)
    }

    /// An opt that fails at once may leave standard input open for ever, so that is not waited for.
    pub fn finish(mut self, has_opt_succeeded: bool) -> Option<Done> {
        self.catch_up();
        if self.state.is_none() && !has_opt_succeeded {
            return None;
        }
        match self.news.iter().last().or(self.state)? {
            State::Done(done) => Some(done),
            State::Begun => None,
        }
    }
}
