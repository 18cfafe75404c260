//! Runs loops on the caller's threads, reports progress and polls for cancellation.

use crate::error::{Result, Status};
use crate::limits::MAX_THREADS;
use crate::simd::Vectors;
use crate::workspace::PerWorker;
use core::fmt;
use fearless_simd::Level;
use spin::mutex::SpinMutex;

/// Waited for only to hand out the next item, never during work or a callback.
pub(crate) type Lock<T> = SpinMutex<T>;

/// Runs `task(0)` to `task(count - 1)`, in any order and on any threads, and returns when all
/// have finished.
pub type ParallelFor<'a> = &'a (dyn Fn(usize, &(dyn Fn(usize) + Sync)) + Sync);

/// Is told the share of the work done, from 0 to 1, and returns false to cancel. It may be
/// called from any worker, but never from two at once.
pub type Progress<'a> = &'a (dyn Fn(f32) -> bool + Sync);

/// How a call runs. None of it changes the results.
#[derive(Clone, Copy)]
pub struct Execution<'a> {
    /// The most tasks that `parallel_for` gets at once. Each has scratch in the workspace.
    pub threads: usize,
    /// Without it, everything runs on the calling thread.
    pub parallel_for: Option<ParallelFor<'a>>,
    /// Polled between tasks.
    pub progress: Option<Progress<'a>>,
    /// The widest vector instructions to use.
    pub vectors: Vectors,
}

impl Default for Execution<'_> {
    fn default() -> Self {
        Self { threads: 1, parallel_for: None, progress: None, vectors: Vectors::Best }
    }
}

impl fmt::Debug for Execution<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Execution");
        fields.field("threads", &self.threads).field("vectors", &self.vectors);
        fields.finish_non_exhaustive()
    }
}

impl<'a> Execution<'a> {
    /// Runs on the current rayon pool.
    #[cfg(feature = "rayon")]
    pub fn rayon() -> Self {
        use rayon::prelude::*;
        Self {
            threads: rayon::current_num_threads().min(MAX_THREADS),
            parallel_for: Some(&|count, task| (0..count).into_par_iter().for_each(task)),
            ..Self::default()
        }
    }

    /// The number of workers to reserve scratch for.
    pub(crate) fn workers(&self) -> Result<usize> {
        Status::Threads.unless((1..=MAX_THREADS).contains(&self.threads))?;
        Status::NotBuilt.unless(cfg!(feature = "threads") || self.threads == 1)?;
        Ok(self.threads)
    }

    pub(crate) fn runner(&self) -> Runner<'a> {
        Runner { level: self.vectors.level(), execution: *self, start: 0.0, span: 1.0 }
    }
}

/// What the stages run on: a vector level, the caller's threads and a share of the progress.
#[derive(Clone, Copy)]
pub(crate) struct Runner<'a> {
    pub level: Level,
    execution: Execution<'a>,
    start: f32,
    span: f32,
}

impl Runner<'_> {
    /// A runner for the part of this one's work between two shares of it.
    pub fn part(&self, from: f32, to: f32) -> Self {
        Self { start: self.start + from * self.span, span: (to - from) * self.span, ..*self }
    }

    /// Reports that a share of this runner's work is done, and fails if the caller cancels.
    pub fn report(&self, done: f32) -> Result<()> {
        let share = (self.start + done * self.span).min(1.0);
        Status::Cancelled.unless(self.execution.progress.is_none_or(|progress| progress(share)))
    }

    /// Calls `work` on each item with a worker's scratch, in any order, and stops at an error.
    pub fn for_each<Item>(
        &self,
        items: impl ExactSizeIterator<Item = Item> + Send,
        scratch: &mut PerWorker<'_>,
        work: impl Fn(Item, &mut [u8]) -> Result<()> + Sync,
    ) -> Result<()> {
        let total = items.len();
        let share = scratch.bytes.len() / scratch.workers;
        let tasks = total.min(scratch.workers).min(self.execution.threads);
        let mut items = items.enumerate();
        let parallel_for = self.execution.parallel_for;
        let Some(parallel_for) = parallel_for.filter(|_| cfg!(feature = "threads") && tasks > 1)
        else {
            return items.try_for_each(|(index, item)| {
                self.report(index as f32 / total as f32)?;
                work(item, &mut scratch.bytes[..share])
            });
        };

        let unclaimed = Lock::new(&mut *scratch.bytes);
        let queue = Lock::new((items, Ok(())));
        // Holds the first item not yet reported. No worker waits for it: while the callback is
        // busy, the others skip their reports.
        let reporter = Lock::new(0);
        let report = |index: usize| match reporter.try_lock() {
            Some(mut unreported) if index >= *unreported => {
                *unreported = index + 1;
                let outcome = self.report(index as f32 / total as f32);
                // A callback that has cancelled is not called again.
                outcome.inspect_err(|_| *unreported = usize::MAX)
            }
            _ => Ok(()),
        };
        let next = |outcome: Result<()>| {
            let (items, status) = &mut *queue.lock();
            *status = status.and(outcome);
            status.ok().and_then(|()| items.next())
        };
        let task = |_| {
            let Some(own) = unclaimed.lock().split_off_mut(..share) else { return };
            let mut outcome = Ok(());
            while let Some((index, item)) = next(outcome) {
                outcome = report(index).and_then(|()| work(item, own));
            }
        };
        parallel_for(tasks, &task);
        // A pool that dropped its tasks leaves its scratch and the work to this thread.
        task(0);
        queue.into_inner().1
    }
}
