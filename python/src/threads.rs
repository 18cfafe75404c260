//! The rayon threads that help the calling thread.
//!
//! Each calling thread keeps a pool of its own, and takes it out for the length of a call. So no
//! call ever waits for threads that are held up by another call's callback, and there is no lock
//! for a fork to inherit.

use crate::watch::{SIGNAL_PERIOD, Watch};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::cell::Cell;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::{mem, process, thread};

thread_local! {
    static KEPT: Cell<Option<Helpers>> = const { Cell::new(None) };
}

struct Helpers {
    /// None on a single core.
    pool: Option<ThreadPool>,
    asked: usize,
    process: u32,
}

impl Drop for Helpers {
    fn drop(&mut self) {
        // A forked process has lost the threads, and perhaps with their locks held.
        if self.process != process::id() {
            mem::forget(self.pool.take());
        }
    }
}

/// The threads of one call.
pub struct Threads(Option<Helpers>);

impl Threads {
    /// As many as `asked`, with the calling one, but no more than there are cores: further ones
    /// would gain nothing, and delay Ctrl-C.
    pub fn new(asked: usize) -> PyResult<Self> {
        if asked <= 1 {
            return Ok(Self(None));
        }
        let process = process::id();
        if let Some(kept) =
            KEPT.take().filter(|kept| (kept.asked, kept.process) == (asked, process))
        {
            return Ok(Self(Some(kept)));
        }
        let helpers =
            thread::available_parallelism().map_or(asked, |cores| asked.min(cores.get())) - 1;
        let pool = (helpers > 0).then(|| ThreadPoolBuilder::new().num_threads(helpers).build());
        let pool = pool.transpose().map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
        Ok(Self(Some(Helpers { pool, asked, process })))
    }

    fn pool(&self) -> Option<&ThreadPool> {
        self.0.as_ref()?.pool.as_ref()
    }

    pub fn count(&self) -> usize {
        1 + self.pool().map_or(0, ThreadPool::current_num_threads)
    }

    /// Runs `task(0)` here and the others on the pool, and keeps watch until all have finished.
    pub fn run(&self, tasks: usize, task: &(dyn Fn(usize) + Sync), watch: &Watch) {
        let Some(pool) = self.pool().filter(|_| tasks > 1) else {
            return (0..tasks).for_each(task);
        };
        pool.in_place_scope(|scope| {
            let (running, finished) = mpsc::channel::<()>();
            for index in 1..tasks {
                let running = running.clone();
                scope.spawn(move |_| {
                    task(index);
                    drop(running);
                });
            }
            drop(running);
            task(0);
            while finished.recv_timeout(SIGNAL_PERIOD) == Err(RecvTimeoutError::Timeout) {
                watch.goes_on();
            }
        });
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        if self.0.is_some() {
            KEPT.set(self.0.take());
        }
    }
}
