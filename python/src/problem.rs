//! A picture and the keywords for it, as the library's `Image` and `Options`.

use crate::arrays::{Array, dense, shape_of, values};
use crate::errors::refusal;
use crate::scalars::{self, FORMATS, MERGINGS, METHODS, POTENTIALS, VECTORS, choose, real, whole};
use crate::threads::Threads;
use crate::watch::Watch;
use crate::workspace;
use numpy::PyUntypedArrayMethods;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use superpix::{Boundaries, Error, Format, Image, Options, Seed, Seeds, Status};

/// What `_problem.describe` returns. It owns all that an `Image` and its `Options` borrow.
pub struct Problem<'py> {
    samples: Array<'py>,
    /// The spatial axes: (z,) y, x.
    pub sides: Vec<usize>,
    /// The keywords that are not `None`.
    settings: Vec<(Bound<'py, PyString>, Bound<'py, PyAny>)>,
    seeds: Vec<Seed>,
}

impl<'py> FromPyObject<'_, 'py> for Problem<'py> {
    type Error = PyErr;

    fn extract(described: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (samples, sides, keywords): (_, _, Bound<'py, PyDict>) = described.extract()?;
        let mut problem = Self { samples, sides, settings: Vec::new(), seeds: Vec::new() };
        for (keyword, value) in keywords.iter().filter(|(_, value)| !value.is_none()) {
            problem.settings.push((keyword.cast_into()?, value));
        }
        if let Some(rows) = problem.setting("seeds") {
            let seed = |&[z, y, x, label]: &[i32; 4]| Seed { x, y, z, label };
            problem.seeds = dense(rows.cast()?)?.iter().map(seed).collect();
        }
        Ok(problem)
    }
}

impl<'py> Problem<'py> {
    pub fn setting(&self, name: &str) -> Option<&Bound<'py, PyAny>> {
        self.settings.iter().find(|(keyword, _)| *keyword == *name).map(|(_, value)| value)
    }

    /// Reads the keywords. This is the one place that knows what each of them sets.
    pub fn read(&self) -> PyResult<(Image<'_>, Options<'_>)> {
        let axes = self.sides.len();
        let samples = values(&self.samples, axes)?;
        let format = self.setting("format").map(|name| FORMATS.find("format", name));
        let format = format.unwrap_or(Ok(Format::Plain))?;
        let mut image = Image::from_view(samples.view, shape_of(&self.sides)?, format);
        image.channels = samples.channels;
        let mut options = Options::new(0);

        for (keyword, value) in &self.settings {
            let keyword = keyword.to_str()?;
            let whole = || whole(keyword, value);
            let real = || real(keyword, value).map(|number| number as f32);
            let view = || PyResult::Ok(values(value.cast()?, axes)?.view);
            let Options { ergc, cuts, .. } = &mut options;
            match keyword {
                "format" | "detail" | "progress" | "stop" => {}
                "mask" => image.mask = Some(view()?),
                "depth_map" => image.depth_map = Some(view()?),
                "depth_weight" => image.depth_weight = real()?,
                "nodata" => image.nodata = Some(scalars::real(keyword, value)?),
                "scale" => image.scale = Some(dense(value.cast()?)?),
                "weights" => image.weights = Some(dense(value.cast()?)?),
                "range" => image.range = dense(value.cast()?)?.first().copied(),
                "spacing" => {
                    let given = dense::<f32>(value.cast()?)?.iter().rev();
                    image.spacing.iter_mut().zip(given).for_each(|(step, given)| *step = *given);
                }

                "count" => options.count = whole()?,
                "region_size" => options.region_size = Some(real()?),
                "min_area" => options.min_area = Some(whole()?),
                "method" => options.method = METHODS.find(keyword, value)?,
                "merging" => options.merging = MERGINGS.find(keyword, value)?,
                "compactness" => options.compactness = real()?,
                "min_island_area" => options.min_island_area = whole()?,
                "boundaries" => options.boundaries = boundaries(value, axes)?,
                "threads" => options.execution.threads = whole()?,
                "vectors" => options.execution.vectors = VECTORS.find(keyword, value)?,

                "potential" => {
                    ergc.get_or_insert_default().potential = POTENTIALS.find(keyword, value)?
                }
                "perturb_seeds" => {
                    ergc.get_or_insert_default().perturb_seeds = value.is_truthy()?
                }
                "add_seeds" => ergc.get_or_insert_default().add_seeds = value.is_truthy()?,
                "move_seeds" => ergc.get_or_insert_default().move_seeds = value.is_truthy()?,
                "iterations" => ergc.get_or_insert_default().iterations = whole()?,
                "seeds" => ergc.get_or_insert_default().seeds = Seeds::Points(&self.seeds),
                "markers" => {
                    ergc.get_or_insert_default().seeds = Seeds::Markers(dense(value.cast()?)?)
                }

                "terminal_pairs" => {
                    cuts.get_or_insert_default().terminal_pairs =
                        whole()?.try_into().unwrap_or(u32::MAX)
                }
                "random_seed" => {
                    cuts.get_or_insert_default().random_seed =
                        value.call_method0("__index__")?.bitand(u32::MAX)?.extract()?
                }
                "colour_weight" => cuts.get_or_insert_default().colour_weight = real()?,
                "normalise_width" => {
                    cuts.get_or_insert_default().normalise_width = value.is_truthy()?
                }
                _ => return Err(PyTypeError::new_err(format!("unknown keyword: {keyword}"))),
            }
        }
        Ok((image, options))
    }

    /// Runs `work` without the GIL, on its threads, and open to Ctrl-C.
    pub fn run<T: Send>(
        &self,
        options: &Options<'_>,
        workspace_size: usize,
        work: impl FnOnce(&Options<'_>, &mut [u8]) -> superpix::Result<T> + Send,
    ) -> PyResult<T> {
        let mut watch = Watch::new(self.setting("progress"));
        watch.stop = self.setting("stop").map(|stop| stop.extract()).transpose()?;
        let threads = Threads::new(options.execution.threads)?;
        let progress = |done| watch.report(done);
        let parallel_for = |tasks, task: &(dyn Fn(usize) + Sync)| threads.run(tasks, task, &watch);
        let mut options = *options;
        options.execution.threads = threads.count();
        options.execution.progress = Some(&progress);
        options.execution.parallel_for = Some(&parallel_for);
        let outcome =
            workspace::run(self.samples.py(), workspace_size, |bytes| work(&options, bytes))?;
        self.check(watch.finish(outcome)?)
    }

    /// Raises the library's refusal, with what the caller gave.
    pub fn check<T>(&self, outcome: superpix::Result<T>) -> PyResult<T> {
        outcome.map_err(|error| refusal(error, &self.given(error)))
    }

    /// The part of the input that an error is about.
    pub fn given(&self, error: Error) -> String {
        let (keywords, accepted) = concerns(error.status);
        let mut parts = Vec::new();
        for &keyword in keywords {
            let value = if keyword == "image" {
                Some(self.samples.as_any())
            } else {
                self.setting(keyword)
            };
            parts.extend(value.map(|value| match value.cast::<numpy::PyUntypedArray>() {
                Ok(array) if array.ndim() > 1 => {
                    format!("{keyword} of {} with shape {:?}", array.dtype(), array.shape())
                }
                _ => format!("{keyword}={value}"),
            }));
        }
        if parts.is_empty() { String::new() } else { format!("got {}{accepted}", parts.join(", ")) }
    }
}

fn boundaries<'a>(value: &'a Bound<'_, PyAny>, axes: usize) -> PyResult<Boundaries<'a>> {
    use Boundaries::{Contrast, Default, Model, PairMap, PixelMap};
    let Ok(map) = value.cast() else {
        let named = [("default", Default), ("model", Model), ("contrast", Contrast)];
        return choose("boundaries", value, &named);
    };
    let view = values(map, axes)?.view;
    Ok(if map.ndim() > axes { PairMap(view) } else { PixelMap(view) })
}

/// The keywords that a status is about, and what they accept where its message does not say.
fn concerns(status: Status) -> (&'static [&'static str], &'static str) {
    match status {
        Status::Count | Status::TooManyPieces => (&["count", "region_size", "min_island_area"], ""),
        Status::Detail => (&["detail"], ""),
        Status::RegionSize => (&["region_size"], ""),
        Status::MinArea => (&["min_area", "count", "region_size"], ""),
        Status::NoData => (&["nodata", "format"], ""),
        Status::DepthWeight => (&["depth_weight"], ""),
        Status::Compactness => (&["compactness"], ""),
        Status::Threads => (&["threads"], ""),
        Status::Spacing => (&["spacing"], ""),
        Status::Range => (&["range", "format"], ""),
        Status::Weights => (&["weights", "format"], ""),
        Status::Scale => (&["image", "format"], ""),
        Status::Option => (
            &["iterations", "terminal_pairs", "colour_weight"],
            "; iterations runs up to 1000 and is 0 with seeds, terminal_pairs from 1 to 64, and \
             colour_weight from 0 to 100",
        ),
        Status::WrongMethod => (
            &[
                "method",
                "boundaries",
                "potential",
                "perturb_seeds",
                "add_seeds",
                "move_seeds",
                "iterations",
                "terminal_pairs",
                "random_seed",
                "colour_weight",
                "normalise_width",
            ],
            "; fast takes no boundaries, ergc and cuts alone take their own settings, and a video \
             takes fast or accurate",
        ),
        Status::Channels | Status::Sample | Status::OddWidth => {
            (&["image", "format"], "; format=\"plain\" takes any channels of any type")
        }
        Status::EmptyImage | Status::TooLarge | Status::Volume | Status::Sequence => {
            (&["image", "count", "region_size"], "")
        }
        _ => (&[], ""),
    }
}
