//! What `!llvm.loop` metadata tells each pass, in each dialect.
//!
//! A loop's hints are a list of [`Hint`]s. Its meaning is one [`Reading`] for each [`Aspect`], and
//! whether the verifier [`rejects`] a node. A [`Transformation`] owes each loop that it makes a
//! [`Debt`] of hints.

mod debt;
mod dialect;
mod followup;
mod hint;
mod lookup;
mod meaning;
mod modes;
mod name;
mod passes;
mod transformation;
mod verifier;

pub use debt::{Debt, PRODUCTS, Product, is_bookkeeping, is_own_mark};
pub use dialect::{Dialect, Style};
pub use followup::{FOLLOWUPS, Followup};
pub use hint::{Form, Hint};
pub use meaning::{Aspect, Mode, Reading, Setting, Value, read};
pub use name::{Name, Switch};
pub use transformation::Transformation;
pub use verifier::{is_documented, rejects};
