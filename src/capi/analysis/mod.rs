//! The C calls of the `analysis` module.

mod lists;
mod outlines;
mod pool;
mod repair;
mod statistics;
mod values;

pub use self::{lists::*, outlines::*, pool::*, repair::*, statistics::*, values::*};
