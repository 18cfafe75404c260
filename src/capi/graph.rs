//! The C calls of the `graph` module.
