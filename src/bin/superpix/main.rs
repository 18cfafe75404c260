//! The command-line tool: files in, one library call, files out.

mod arguments;
mod array;
mod batch;
mod evaluate;
mod maps;
mod read;
mod segment;
mod settings;
mod sources;
mod write;

use arguments::{Arguments, Command};
use clap::Parser;
use std::fmt::Display;
use std::io::{Write, stdout};
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Puts the name of what failed before the cause.
trait Named<T> {
    fn named(self, name: impl Display) -> Result<T>;
}

impl<T, E: Display> Named<T> for std::result::Result<T, E> {
    fn named(self, name: impl Display) -> Result<T> {
        self.map_err(|error| format!("{name}: {error}").into())
    }
}

/// Prints a line. A reader that has left, such as `head`, is no reason to stop.
fn say(line: impl Display) {
    let _ = writeln!(stdout(), "{line}");
}

fn complain(problem: impl Display) {
    eprintln!("superpix: {problem}");
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match &arguments.command {
        Some(Command::Evaluate(evaluation)) => evaluate::run(evaluation),
        None => batch::run(&arguments.job),
    };
    outcome.map_err(complain).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
