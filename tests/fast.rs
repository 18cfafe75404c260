//! The `fast` method.

mod common;

use superpix::Method;

promise_tests!(Method::Fast, 1200);
