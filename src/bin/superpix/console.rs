//! Prints results and problems.

use std::fmt::Display;
use std::io::{Write, stderr, stdout};

/// Prints a line. A reader that has left, such as `head`, is no reason to stop.
pub fn say(line: impl Display) {
    let _ = writeln!(stdout(), "{line}");
}

pub fn complain(problem: impl Display) {
    let _ = writeln!(stderr(), "superpix: {problem}");
}
