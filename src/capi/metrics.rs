//! The C calls of the `metrics` module.
