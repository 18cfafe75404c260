//! The `cuts` method.

mod common;

use superpix::Method;

promise_tests!(Method::Cuts, 120);
