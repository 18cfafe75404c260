//! The C calls of the `analysis` module.
