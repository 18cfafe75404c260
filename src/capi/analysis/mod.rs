//! The C calls of the `analysis` module.

mod lists;
mod missing;
mod outlines;
mod planes;
mod pool;
mod repair;
mod statistics;
mod values;

pub use self::{lists::*, missing::*, outlines::*, planes::*, pool::*};
pub use self::{repair::*, statistics::*, values::*};
