//! Runs the batch in a worker process, so that no input can end it.
//!
//! A process cannot survive a failed allocation, or the system's killing it for lack of memory. So
//! the tool starts itself again with the same arguments, and prints what that worker reports. If
//! the worker dies, its input has failed, and a new worker starts at the next one.

use crate::arguments::Job;
use crate::console::{complain, say};
use crate::error::{Named, Result};
use crate::event::Event;
use crate::write::staging_folder;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::io::{BufRead, BufReader};
use std::process::{Command, ExitStatus};
use std::{env, fs, io};

/// Set for a worker, to the index of its first input.
const FIRST_INPUT: &str = "SUPERPIX_WORKER_FIRST_INPUT";

/// In a worker, the index of its first input.
pub fn assignment() -> Option<usize> {
    env::var(FIRST_INPUT).ok()?.parse().ok()
}

pub fn run(job: &Job) -> Result<()> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} files, {eta} left")?;
    let bar = ProgressBar::hidden().with_style(style);
    let mut tally = Tally { bar, current: None, done: 0, failures: 0, total: 0 };
    let outcome = tally.supervise(job);
    tally.bar.finish_and_clear();
    outcome?;
    match tally.failures {
        0 => Ok(()),
        failures => Err(format!("{failures} of {} inputs failed", tally.total).into()),
    }
}

/// How far the batch has come.
struct Tally {
    bar: ProgressBar,
    /// The title of the input in hand.
    current: Option<String>,
    done: usize,
    failures: usize,
    total: usize,
}

impl Tally {
    fn supervise(&mut self, job: &Job) -> Result<()> {
        while let Some(cause) = self.run_worker(job)? {
            if self.current.is_none() {
                return Err(cause.into());
            }
            self.record(Event::Failed(cause));
        }
        Ok(())
    }

    /// Returns the cause if the worker stops before the batch's end.
    fn run_worker(&mut self, job: &Job) -> Result<Option<String>> {
        let (reader, writer) = io::pipe()?;
        let mut worker = Command::new(env::current_exe()?)
            .args(env::args_os().skip(1))
            .env(FIRST_INPUT, self.done.to_string())
            .env("RUST_BACKTRACE", "0")
            .stdout(writer.try_clone()?)
            .stderr(writer)
            .spawn()
            .named("cannot start a worker process")?;
        let mut last_words = Vec::new();
        for line in BufReader::new(reader).lines() {
            let line = line?;
            match Event::parse(&line) {
                Some(event) => self.record(event),
                None if line.is_empty() || line.starts_with("note: ") => {}
                None => last_words.push(line),
            }
        }
        let status = worker.wait()?;
        let _ = fs::remove_dir_all(staging_folder(&job.output, worker.id()));
        Ok((!status.success()).then(|| cause_of_death(status, &last_words.join(" "))))
    }

    fn record(&mut self, event: Event) {
        match event {
            Event::Started(title, total) => {
                if total > 1 && self.total == 0 {
                    self.bar.set_length(total as u64);
                    self.bar.set_draw_target(ProgressDrawTarget::stderr());
                }
                (self.current, self.total) = (Some(title), total);
            }
            Event::Finished(report) => {
                let title = self.close_input();
                self.bar.suspend(|| say(format!("{title}: {report}")));
            }
            Event::Failed(cause) => {
                let title = self.close_input();
                self.failures += 1;
                self.bar.suspend(|| complain(format!("{title}: {cause}")));
            }
            Event::Remark(remark) => self.bar.suspend(|| say(remark)),
        }
    }

    /// Returns its title.
    fn close_input(&mut self) -> String {
        self.done += 1;
        self.bar.inc(1);
        self.current.take().unwrap_or_default()
    }
}

fn cause_of_death(status: ExitStatus, last_words: &str) -> String {
    if last_words.starts_with("memory allocation of") {
        format!("there is not enough memory ({last_words})")
    } else if last_words.is_empty() {
        format!("the system stopped the work on it ({status}); it may be too large")
    } else {
        last_words.trim_start_matches("superpix: ").into()
    }
}
