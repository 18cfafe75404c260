//! The C calls of the `hierarchy` module.
