//! The tool's errors, which are sentences for people.

use std::fmt::Display;

pub type Error = Box<dyn std::error::Error + Send + Sync>;
pub type Result<T> = std::result::Result<T, Error>;

pub const TRUNCATED: &str = "the file is truncated";

/// Puts the name of what failed before the cause.
pub trait Named<T> {
    fn named(self, name: impl Display) -> Result<T>;
}

impl<T, E: Display> Named<T> for std::result::Result<T, E> {
    fn named(self, name: impl Display) -> Result<T> {
        self.map_err(|error| format!("{name}: {error}").into())
    }
}
