//! Makes the library's call for each input.

use crate::arguments::{DEFAULT_COUNT, Job, Product};
use crate::array::Array;
use crate::error::Result;
use crate::maps::Maps;
use crate::settings;
use std::path::{Path, PathBuf};
use superpix::hierarchy::{Hierarchy, Merge};
use superpix::{Image, Options, Outputs, Segmentation, Status, video};

/// What one run gives.
pub struct Regions {
    /// Each count that was asked for, with its labels. The finest comes first.
    pub levels: Vec<(usize, Segmentation)>,
    /// Empty unless they are to be written.
    pub distances: Vec<f32>,
    /// The superpixels under objects, if their strength is to be written.
    pub superpixels: Option<Vec<i32>>,
    /// Above those, or else above the finest level.
    pub merges: Vec<Merge>,
    /// In a sequence, 1 for each label that is new in this frame.
    pub renewed: Option<Vec<u8>>,
    /// Says so if the count was raised.
    pub remark: Option<String>,
}

/// A video that is being segmented.
struct Sequence {
    /// Its folder, or its file if it is a time series.
    path: Option<PathBuf>,
    count: usize,
    /// What the last frame left for the next.
    state: Vec<u8>,
}

pub struct Segmenter<'a> {
    job: &'a Job,
    /// Falling.
    counts: Vec<usize>,
    workspace: Vec<u8>,
    sequence: Option<Sequence>,
}

impl<'a> Segmenter<'a> {
    pub fn new(job: &'a Job) -> Result<Self> {
        let mut counts: Vec<_> = job.counts.iter().map(|count| count.get()).collect();
        counts.sort_by(|a, b| b.cmp(a));
        counts.dedup();
        if counts.is_empty() {
            // A region size stands in for a count of 0.
            counts.push(if job.region_size.is_some() { 0 } else { DEFAULT_COUNT });
        }
        let is_extra =
            |product: &Product| matches!(product, Product::Distances | Product::Strength);
        if job.sequence && (counts.len() > 1 || job.write.iter().any(is_extra)) {
            return Err("a sequence has one count, and neither distances nor strength".into());
        }
        if job.detail.is_some() && (counts.len() > 1 || job.write.contains(&Product::Distances)) {
            return Err(
                "with --detail there is one count, which is a bound, and no distances".into()
            );
        }
        Ok(Self { job, counts, workspace: Vec::new(), sequence: None })
    }

    /// `video` is what the frames of one sequence share.
    pub fn segment(&mut self, video: Option<&Path>, array: &Array, maps: &Maps) -> Result<Regions> {
        let mask = maps.valid(self.job, array);
        let image = settings::describe(self.job, array, maps, mask.as_deref())?;
        self.sequence.take_if(|sequence| sequence.path.as_deref() != video);
        let count = self.sequence.as_ref().map_or(self.counts[0], |sequence| sequence.count);
        let may_raise_count =
            self.job.counts.is_empty() && self.job.region_size.is_none() && maps.markers.is_none();
        let outcome = match self.call(video, &image, maps, count) {
            Err(superpix::Error { status: Status::TooManyPieces, amount: Some(pieces) })
                if may_raise_count =>
            {
                // A region for each piece, and the usual number more to divide the large pieces.
                let count = pieces as usize + DEFAULT_COUNT;
                let remark =
                    format!("raised the count to {count}: the valid part is in {pieces} pieces");
                self.sequence = None;
                let outcome = self.call(video, &image, maps, count);
                outcome.map(|regions| Regions { remark: Some(remark), ..regions })
            }
            outcome => outcome,
        };
        outcome.map_err(|error| match error.status {
            Status::NotFinite => format!("{error}, with --nodata nan or --mask").into(),
            _ => error.into(),
        })
    }

    fn call(
        &mut self,
        video: Option<&Path>,
        image: &Image<'_>,
        maps: &Maps,
        count: usize,
    ) -> superpix::Result<Regions> {
        let options = settings::options(self.job, count, maps);
        if self.job.sequence {
            self.frame(video, image, &options)
        } else if let Some(detail) = self.job.detail {
            self.objects(image, &options, detail)
        } else {
            self.still(image, &options)
        }
    }

    fn frame(
        &mut self,
        video: Option<&Path>,
        image: &Image<'_>,
        options: &Options<'_>,
    ) -> superpix::Result<Regions> {
        let (path, count) = (video.map(PathBuf::from), options.count);
        let Sequence { state, .. } =
            self.sequence.get_or_insert(Sequence { path, count, state: Vec::new() });
        if state.is_empty() {
            state.resize(video::state_size(image, options)?, 0);
        }
        let workspace = grown(&mut self.workspace, video::workspace_size(image, options)?);
        let mut labels = vec![0; image.shape.pixels()];
        let mut renewed = vec![0; superpix::most_regions(image, options)?];
        let count = video::segment_frame(
            image,
            options,
            workspace,
            state,
            &mut labels,
            Some(&mut renewed),
        )?;
        renewed.truncate(count);
        let levels = vec![(options.count, Segmentation { labels, count })];
        Ok(Regions {
            levels,
            distances: Vec::new(),
            superpixels: None,
            merges: Vec::new(),
            renewed: Some(renewed),
            remark: None,
        })
    }

    fn objects(
        &mut self,
        image: &Image<'_>,
        options: &Options<'_>,
        detail: f32,
    ) -> superpix::Result<Regions> {
        let workspace =
            grown(&mut self.workspace, superpix::objects_workspace_size(image, options)?);
        let mut labels = vec![0; image.shape.pixels()];
        let count = superpix::objects_into(image, options, detail, workspace, &mut labels)?;
        let levels = vec![(options.count, Segmentation { labels, count })];
        let (mut superpixels, mut merges) = (None, Vec::new());
        if self.job.write.contains(&Product::Strength) {
            let mut finest = self.still(image, &options.for_objects())?;
            (superpixels, merges) = (Some(finest.levels.remove(0).1.labels), finest.merges);
        }
        Ok(Regions {
            levels,
            distances: Vec::new(),
            superpixels,
            merges,
            renewed: None,
            remark: None,
        })
    }

    fn still(&mut self, image: &Image<'_>, options: &Options<'_>) -> superpix::Result<Regions> {
        let workspace = grown(&mut self.workspace, superpix::workspace_size(image, options)?);
        let (pixels, most) = (image.shape.pixels(), superpix::most_regions(image, options)?);
        let wants = |product| self.job.write.contains(&product);
        let needs_hierarchy = self.counts.len() > 1 || wants(Product::Strength);
        let mut labels = vec![0; pixels];
        let mut distances = wants(Product::Distances).then(|| vec![0.0; pixels]);
        let mut merges = needs_hierarchy.then(|| vec![Merge::default(); most - 1]);
        let outputs = Outputs {
            labels: &mut labels,
            distances: distances.as_deref_mut(),
            merges: merges.as_deref_mut(),
        };
        let count = superpix::segment_into(image, options, workspace, outputs)?;

        let mut merges = merges.unwrap_or_default();
        merges.truncate(count.saturating_sub(1));
        let hierarchy = Hierarchy { shape: image.shape, labels: &labels, merges: &merges };
        let cut = |&asked: &usize| Ok((asked, hierarchy.level(asked.min(merges.len() + 1))?));
        let mut levels: Vec<_> =
            self.counts[1..].iter().map(cut).collect::<superpix::Result<_>>()?;
        levels.insert(0, (self.counts[0], Segmentation { labels, count }));
        Ok(Regions {
            levels,
            distances: distances.unwrap_or_default(),
            superpixels: None,
            merges,
            renewed: None,
            remark: None,
        })
    }
}

fn grown(workspace: &mut Vec<u8>, size: usize) -> &mut [u8] {
    if size > workspace.len() {
        *workspace = vec![0; size];
    }
    workspace
}
