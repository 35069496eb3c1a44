//! The *engine* of the browser page. It takes one request in JSON, and gives *events* in JSON as it
//! goes. `web/page/protocol.ts` has the form of both.

mod check;
mod hints;
mod layout;
mod problem;

use irlaw_checker::modules::guarded;
use irlaw_ir::{Error, Source};
use irlaw_report::Named;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

#[global_allocator]
static ALLOCATOR: irlaw_smt::limit::Counting = irlaw_smt::limit::Counting;

type Emit<'a> = &'a mut dyn FnMut(Value);

#[derive(Deserialize)]
#[serde(tag = "view", rename_all = "lowercase")]
enum Request {
    Check(check::Request),
    Layout(layout::Request),
    Hints(hints::Request),
}

/// Bad input is an event too, and so is a fault of irlaw's own.
pub fn answer(request: &[u8], emit: &mut dyn FnMut(Value)) {
    let answered = guarded(|| match serde_json::from_slice(request) {
        Ok(Request::Check(request)) => check::answer(&request, emit),
        Ok(Request::Layout(request)) => layout::answer(&request, emit),
        Ok(Request::Hints(request)) => hints::answer(&request, emit),
        Err(error) => Err(Error::in_file("request", error.to_string())),
    });
    match answered {
        Ok(Ok(())) => {}
        Ok(Err(error)) => emit(problem::of_error(&error)),
        Err(cause) => emit(json!({"kind": "crash", "cause": cause})),
    }
}

/// [`answer`] for the worker. The bytes of an event live until `emit` returns.
///
/// # Safety
///
/// `request` must point to `length` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn irlaw_answer(
    request: *const u8,
    length: usize,
    emit: extern "C" fn(*const u8, usize),
) {
    // SAFETY: the caller promises it.
    let request = unsafe { std::slice::from_raw_parts(request, length) };
    answer(request, &mut |event| {
        let text = event.to_string();
        emit(text.as_ptr(), text.len());
    });
}

fn source(text: &str) -> Result<Source, Error> {
    Source::decode("input.ll", text.into())
}

fn by_name<'de, D: Deserializer<'de>, T: Named>(from: D) -> Result<T, D::Error> {
    let name = String::deserialize(from)?;
    T::named(&name).ok_or_else(|| serde::de::Error::custom(format!("`{name}` is no setting")))
}
