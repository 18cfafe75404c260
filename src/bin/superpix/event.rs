//! What the worker tells its supervisor, a line at a time.

use crate::error::Result;
use std::io::{Write, stdout};

pub enum Event {
    /// Work starts on an input: its title, and the number of inputs in the batch.
    Started(String, usize),
    /// That input's results are written, and this is what there is to say.
    Finished(String),
    /// That input has failed, for this cause.
    Failed(String),
    /// A line about the whole batch.
    Remark(String),
}

impl Event {
    /// Fails once the supervisor has gone, which ends the worker.
    pub fn send(&self) -> Result<()> {
        let fields = match self {
            Self::Started(title, total) => ("started", title, *total),
            Self::Finished(report) => ("finished", report, 0),
            Self::Failed(cause) => ("failed", cause, 0),
            Self::Remark(remark) => ("remark", remark, 0),
        };
        Ok(writeln!(stdout(), "{}", serde_json::to_string(&fields)?)?)
    }

    /// `None` for any other line, such as the message of a panic.
    pub fn parse(line: &str) -> Option<Self> {
        match serde_json::from_str(line).ok()? {
            ("started", title, total) => Some(Self::Started(title, total)),
            ("finished", report, _) => Some(Self::Finished(report)),
            ("failed", cause, _) => Some(Self::Failed(cause)),
            ("remark", remark, _) => Some(Self::Remark(remark)),
            _ => None,
        }
    }
}
