//! The command-line tool: files in, one library call, files out.
//!
//! `supervisor` runs `batch` in a second process. For each of the `sources`, that calls `read`,
//! `segment` and `write` in turn.

mod arguments;
mod array;
mod batch;
mod console;
mod error;
mod evaluate;
mod event;
mod maps;
mod place;
mod read;
mod results;
mod samples;
mod segment;
mod settings;
mod sources;
mod supervisor;
mod write;

use arguments::{Arguments, Command};
use clap::Parser;
use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match (&arguments.command, supervisor::assignment()) {
        (Some(Command::Evaluate(evaluation)), _) => evaluate::run(evaluation),
        (None, Some(first)) => batch::run(&arguments.job, first),
        (None, None) => supervisor::run(&arguments.job),
    };
    outcome.map_err(console::complain).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
