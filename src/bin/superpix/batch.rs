//! The worker: takes each input through reading, segmenting and writing, and reports on it.

use crate::arguments::Job;
use crate::array::{Array, size};
use crate::error::Result;
use crate::event::Event;
use crate::maps::MapFiles;
use crate::read::{self, Purpose, Request};
use crate::segment::{Regions, Segmenter};
use crate::sources::{self, Origin, Source};
use crate::write::Destination;
use std::time::{Duration, Instant};

/// scikit-image's `coffee.png`, CC0 by Rachel Michetti.
const SAMPLE: &[u8] = include_bytes!("coffee.png");

/// Works through the inputs from the index `first` on.
pub fn run(job: &Job, first: usize) -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(job.threads.unwrap_or(0).into()).build_global()?;
    let mut segmenter = Segmenter::new(job)?;
    let map_files = MapFiles::find(job)?;
    let (sources, passed_over) = sources::find(&job.inputs, &job.output);
    if passed_over > 0 && first == 0 {
        Event::Remark(format!("passed over {passed_over} results of an earlier run")).send()?;
    }
    let destination = Destination::new(&job.output, &job.write, &sources, map_files.all());
    for source in sources.iter().skip(first) {
        Event::Started(source.title(), sources.len()).send()?;
        match process(source, job, &map_files, &mut segmenter, &destination) {
            Ok(report) => Event::Finished(report).send()?,
            Err(cause) => Event::Failed(cause.to_string()).send()?,
        }
    }
    Ok(())
}

/// Returns what there is to say about it.
fn process(
    source: &Source,
    job: &Job,
    map_files: &MapFiles,
    segmenter: &mut Segmenter<'_>,
    destination: &Destination,
) -> Result<String> {
    let start = Instant::now();
    let frames = read_frames(source, job, map_files)?;
    let maps = map_files.read(source, &frames[0])?;
    let reading = start.elapsed();

    let is_series = frames.len() > 1;
    // A time series is a video by itself. Other frames belong with their folder.
    let video = source.path().and_then(|path| if is_series { Some(path) } else { path.parent() });
    let mut draft = destination.draft(&source.name);
    let mut lines = Vec::new();
    for (index, array) in frames.iter().enumerate() {
        let start = Instant::now();
        let regions = segmenter.segment(video, array, &maps)?;
        let mut line = summary(array, &regions, start.elapsed());
        if index == 0 {
            line += &format!(", read in {}", milliseconds(reading));
        }
        lines.push(if is_series { format!("frame {index}: {line}") } else { line });
        lines.extend(regions.remark.clone());
        draft.add(is_series.then_some((index, frames.len())), array, &regions)?;
    }
    lines.extend(draft.commit()?);
    Ok(lines.join("\n  "))
}

/// One array, or one for each frame of a time series.
fn read_frames(source: &Source, job: &Job, map_files: &MapFiles) -> Result<Vec<Array>> {
    let request = Request {
        purpose: if job.sequence { Purpose::Frames } else { Purpose::Image },
        layout: job.data.layout,
        expected_shape: &|| map_files.shape(source),
        spacing_axes: job.data.spacing.len(),
        weights: job.data.weights.len(),
    };
    match &source.origin {
        Origin::File(path) => read::frames(path, &request),
        Origin::Sample => read::decode(SAMPLE.into(), &request),
        Origin::BadFolder(_, cause) => Err(cause.as_str().into()),
    }
}

fn summary(array: &Array, regions: &Regions, time: Duration) -> String {
    let counts: Vec<_> = regions.levels.iter().map(|(_, level)| level.count.to_string()).collect();
    let new = |renewed: &Vec<u8>| {
        format!(" ({} renewed)", renewed.iter().filter(|&&new| new != 0).count())
    };
    let new = regions.renewed.as_ref().map(new).unwrap_or_default();
    format!("{}, {} regions{new} in {}", size(array.shape), counts.join(", "), milliseconds(time))
}

fn milliseconds(time: Duration) -> String {
    format!("{:.1} ms", 1e3 * time.as_secs_f64())
}
