//! The clustering of graphs.

use crate::arrays::{Array, Output, dense};
use crate::errors::refusal;
use crate::scalars::{real, whole};
use crate::watch::Watch;
use crate::workspace;
use numpy::PyUntypedArrayMethods;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use superpix::graph::{self, ClusterOptions, Graph, Norm, VertexSeed};
use superpix::{Error, Status};

/// The attributes of a `graph.Graph`.
#[derive(FromPyObject)]
pub struct Arrays<'py> {
    offsets: Array<'py>,
    neighbours: Array<'py>,
    weights: Option<Array<'py>>,
    features: Array<'py>,
}

/// The attributes of a `graph._Settings`.
#[derive(FromPyObject)]
pub struct Settings<'py> {
    regions: Bound<'py, PyAny>,
    norm: Bound<'py, PyAny>,
    step_cost: Option<Bound<'py, PyAny>>,
    progress: Option<Bound<'py, PyAny>>,
    add_seeds: bool,
    move_seeds: bool,
    /// The vertices, their labels and their distances.
    seeds: Option<[Array<'py>; 3]>,
}

fn read_seeds([vertices, labels, distances]: &[Array<'_>; 3]) -> PyResult<Vec<VertexSeed>> {
    let seeds = dense(vertices)?.iter().zip(dense(labels)?).zip(dense(distances)?);
    Ok(seeds.map(|((&vertex, &label), &distance)| VertexSeed { vertex, label, distance }).collect())
}

/// The labels and the distances.
#[pyfunction]
pub fn cluster<'py>(
    py: Python<'py>,
    arrays: Arrays<'py>,
    settings: Settings<'py>,
) -> PyResult<(Array<'py>, Array<'py>)> {
    let mut graph = Graph::new(dense(&arrays.offsets)?, dense(&arrays.neighbours)?);
    graph.weights = arrays.weights.as_ref().map(dense).transpose()?;
    graph.features = dense(&arrays.features)?;
    graph.channels = arrays.features.shape().iter().skip(1).product();

    let seeds = settings.seeds.as_ref().map(read_seeds).transpose()?;
    let watch = Watch::new(settings.progress.as_ref());
    let progress = |done| watch.report(done);
    let mut options = ClusterOptions::new(whole("count", &settings.regions)?);
    options.norm = match real("norm", &settings.norm)? {
        1.0 => Norm::One,
        2.0 => Norm::Two,
        f64::INFINITY => Norm::Infinity,
        other => {
            return Err(PyValueError::new_err(format!("norm must be 1, 2 or inf, but is {other}")));
        }
    };
    if let Some(cost) = &settings.step_cost {
        options.step_cost = real("step_cost", cost)? as f32;
    }
    (options.add_seeds, options.move_seeds) = (settings.add_seeds, settings.move_seeds);
    options.seeds = seeds.as_deref();
    options.progress = Some(&progress);
    let cost = options.step_cost;
    let refuse = |error: Error| match error.status {
        Status::Option => {
            refusal(error, &format!("got step_cost={cost}, which runs from 0 to 1e6"))
        }
        Status::Count | Status::TooManyPieces => {
            refusal(error, &format!("got count={}", settings.regions))
        }
        _ => refusal(error, ""),
    };

    let size = graph::cluster_workspace_size(graph.size(), &options).map_err(refuse)?;
    let sides = [graph.size().vertices];
    let (mut labels, mut distances) = (Output::new(py, &sides)?, Output::new(py, &sides)?);
    let outputs = (labels.slice(), Some(distances.slice()));
    let outcome = workspace::run(py, size, |bytes| {
        graph::cluster(&graph, &options, bytes, outputs.0, outputs.1)
    })?;
    watch.finish(outcome)?.map_err(refuse)?;
    Ok((labels.into_array(), distances.into_array()))
}
