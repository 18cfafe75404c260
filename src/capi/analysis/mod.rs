//! The C calls of the `analysis` module.

mod lists;
mod outlines;
mod repair;
mod statistics;
mod values;

pub use self::{lists::*, outlines::*, repair::*, statistics::*, values::*};
