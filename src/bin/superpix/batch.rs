//! Takes each input through reading, segmenting and writing, and carries on after a failure.

use crate::arguments::Job;
use crate::array::size;
use crate::maps::MapFiles;
use crate::segment::Segmenter;
use crate::sources::{self, Source};
use crate::write::Destination;
use crate::{Named, Result, complain, read, say};
use indicatif::{ProgressBar, ProgressStyle};
use std::time::Instant;

/// scikit-image's `coffee.png`, CC0 by Rachel Michetti.
const SAMPLE: &[u8] = include_bytes!("coffee.png");

pub fn run(job: &Job) -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(job.threads.unwrap_or(0).into()).build_global()?;
    let mut segmenter = Segmenter::new(job)?;
    let map_files = MapFiles::find(job)?;
    let (sources, mut failures) = sources::find(&job.inputs);
    let total = sources.len() + failures;
    let inputs = sources.iter().flat_map(|source| &source.path).chain(map_files.all());
    let destination = Destination::new(&job.output, inputs);

    let bar = if sources.len() > 1 {
        ProgressBar::new(sources.len() as u64)
    } else {
        ProgressBar::hidden()
    };
    bar.set_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} files, {eta} left")?);
    for source in &sources {
        let outcome =
            process(source, job, &map_files, &mut segmenter, &destination).named(title(source));
        failures += usize::from(outcome.is_err());
        bar.suspend(|| outcome.map_or_else(complain, say));
        bar.inc(1);
    }
    bar.finish_and_clear();
    if failures > 0 { Err(format!("{failures} of {total} inputs failed").into()) } else { Ok(()) }
}

fn title(source: &Source) -> String {
    let sample = || "the sample photo (CC0 by Rachel Michetti)".into();
    source.path.as_ref().map_or_else(sample, |path| path.display().to_string())
}

/// Returns what there is to say about it.
fn process(
    source: &Source,
    job: &Job,
    map_files: &MapFiles,
    segmenter: &mut Segmenter<'_>,
    destination: &Destination,
) -> Result<String> {
    let array = match &source.path {
        Some(path) => read::image(path, job.data.layout)?,
        None => read::decode(SAMPLE, job.data.layout)?,
    };
    let maps = map_files.read(source, &array)?;
    let start = Instant::now();
    let result = segmenter.segment(source, &array, &maps)?;
    let milliseconds = 1e3 * start.elapsed().as_secs_f64();

    let counts: Vec<_> = result.levels.iter().map(|(_, level)| level.count.to_string()).collect();
    let title = title(source);
    let size = size(array.shape);
    let counts = counts.join(", ");
    let new = |renewed: &Vec<u8>| {
        format!(" ({} renewed)", renewed.iter().filter(|&&new| new != 0).count())
    };
    let new = result.renewed.as_ref().map(new).unwrap_or_default();
    let mut lines = vec![format!("{title}: {size}, {counts} regions{new} in {milliseconds:.1} ms")];
    lines.extend(destination.write(&source.name, &job.write, &array, &result)?);
    Ok(lines.join("\n  "))
}
