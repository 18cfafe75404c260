//! The `ergc` method.

mod common;

use superpix::Method;

promise_tests!(Method::Ergc, 400);
