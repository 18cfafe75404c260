//! Many pictures in one call. Each thread takes whole pictures, one after another.

use crate::arrays::{Array, Output};
use crate::errors::refusal;
use crate::problem::Problem;
use crate::threads::Threads;
use crate::watch::Watch;
use crate::workspace;
use pyo3::prelude::*;
use std::sync::{Mutex, OnceLock};
use superpix::Error;

/// Segments each problem into its array of `labels`. They are the pictures from `first` on, of a
/// batch of `total`. The threads and the callback are those of the first problem.
#[pyfunction]
pub fn segment_batch<'py>(
    py: Python<'py>,
    problems: Vec<Problem<'py>>,
    labels: Vec<Array<'py>>,
    first: usize,
    total: usize,
) -> PyResult<()> {
    let refuse = |index: usize, error: Error| {
        let given = problems[index].given(error);
        refusal(error, format!("in picture {} {given}", first + index).trim_end())
    };
    let mut outputs = labels.into_iter().map(Output::<i32>::reuse).collect::<PyResult<Vec<_>>>()?;
    let (mut jobs, mut size, mut asked) = (Vec::with_capacity(problems.len()), 1, 1);
    for (index, (problem, output)) in problems.iter().zip(&mut outputs).enumerate() {
        let (image, mut options) = problem.read()?;
        if index == 0 {
            // Sizing with the caller's threads has their number checked.
            problem.check(superpix::workspace_size(&image, &options))?;
            asked = options.execution.threads;
        }
        options.execution.threads = 1;
        let needed = superpix::workspace_size(&image, &options);
        size = size.max(needed.map_err(|error| refuse(index, error))?);
        jobs.push((image, options, output.slice()));
    }

    let watch = Watch::new(problems.first().and_then(|problem| problem.setting("progress")));
    let threads = Threads::new(asked)?;
    let tasks = threads.count().min(jobs.len());
    let (queue, failure) = (Mutex::new(jobs.iter_mut().enumerate()), OnceLock::new());
    workspace::run(py, size.saturating_mul(tasks), |bytes| {
        let workspaces = Mutex::new(bytes.chunks_mut(size));
        let goes_on = |_| watch.goes_on();
        let task = |_| {
            let Some(workspace) = next(&workspaces) else { return };
            while let Some((index, (image, options, labels))) = next(&queue) {
                if failure.get().is_some() || !watch.report((first + index) as f32 / total as f32) {
                    return;
                }
                let mut options = *options;
                options.execution.progress = Some(&goes_on);
                if let Err(error) =
                    superpix::segment_into(image, &options, workspace, &mut **labels)
                {
                    failure.get_or_init(|| (index, error));
                }
            }
        };
        threads.run(tasks, &task, &watch);
    })?;
    watch.finish(Ok(()))?.map_err(|cancelled| refusal(cancelled, ""))?;
    failure.into_inner().map_or(Ok(()), |(index, error)| Err(refuse(index, error)))
}

fn next<Items: Iterator>(items: &Mutex<Items>) -> Option<Items::Item> {
    items.lock().ok()?.next()
}
