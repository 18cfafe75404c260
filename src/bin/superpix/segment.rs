//! Makes the library's call for each input.

use crate::Result;
use crate::arguments::{Job, Product};
use crate::array::Array;
use crate::maps::Maps;
use crate::settings;
use crate::sources::Source;
use std::path::{Path, PathBuf};
use superpix::hierarchy::{Hierarchy, Merge};
use superpix::{Image, Options, Outputs, Segmentation, video};

/// What one run gives.
pub struct Regions {
    /// Each count that was asked for, with its labels. The finest comes first.
    pub levels: Vec<(usize, Segmentation)>,
    /// Empty unless they are to be written.
    pub distances: Vec<f32>,
    /// Above the finest level.
    pub merges: Vec<Merge>,
    /// In a sequence, 1 for each label that is new in this frame.
    pub renewed: Option<Vec<u8>>,
}

pub struct Segmenter<'a> {
    job: &'a Job,
    /// Falling.
    counts: Vec<usize>,
    workspace: Vec<u8>,
    /// In a sequence, the folder of the last frame and what that frame left for the next.
    sequence: Option<(Option<PathBuf>, Vec<u8>)>,
}

impl<'a> Segmenter<'a> {
    pub fn new(job: &'a Job) -> Result<Self> {
        let mut counts: Vec<_> = job.counts.iter().map(|count| count.get()).collect();
        counts.sort_by(|a, b| b.cmp(a));
        counts.dedup();
        let is_extra =
            |product: &Product| matches!(product, Product::Distances | Product::Strength);
        if job.sequence && (counts.len() > 1 || job.write.iter().any(is_extra)) {
            return Err("a sequence has one count, and neither distances nor strength".into());
        }
        Ok(Self { job, counts, workspace: Vec::new(), sequence: None })
    }

    pub fn segment(&mut self, source: &Source, array: &Array, maps: &Maps) -> Result<Regions> {
        let image = settings::describe(self.job, array, maps)?;
        let options = settings::options(self.job, self.counts[0], maps);
        if self.job.sequence {
            self.frame(source, &image, &options)
        } else {
            self.still(&image, &options)
        }
    }

    fn frame(
        &mut self,
        source: &Source,
        image: &Image<'_>,
        options: &Options<'_>,
    ) -> Result<Regions> {
        let folder = source.path.as_deref().and_then(Path::parent).map(PathBuf::from);
        let (_, state) = match &mut self.sequence {
            Some(current) if current.0 == folder => current,
            other => other.insert((folder, Vec::new())),
        };
        if state.is_empty() {
            state.resize(video::state_size(image, options)?, 0);
        }
        let workspace = grown(&mut self.workspace, video::workspace_size(image, options)?);
        let mut labels = vec![0; image.shape.pixels()];
        let mut renewed = vec![0; options.count.min(image.shape.pixels())];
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
        Ok(Regions { levels, distances: Vec::new(), merges: Vec::new(), renewed: Some(renewed) })
    }

    fn still(&mut self, image: &Image<'_>, options: &Options<'_>) -> Result<Regions> {
        let workspace = grown(&mut self.workspace, superpix::workspace_size(image, options)?);
        let pixels = image.shape.pixels();
        let wants = |product| self.job.write.contains(&product);
        let needs_hierarchy = self.counts.len() > 1 || wants(Product::Strength);
        let mut labels = vec![0; pixels];
        let mut distances = wants(Product::Distances).then(|| vec![0.0; pixels]);
        let mut merges =
            needs_hierarchy.then(|| vec![Merge::default(); options.count.min(pixels) - 1]);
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
        let mut levels: Vec<_> = self.counts[1..].iter().map(cut).collect::<Result<_>>()?;
        levels.insert(0, (self.counts[0], Segmentation { labels, count }));
        Ok(Regions { levels, distances: distances.unwrap_or_default(), merges, renewed: None })
    }
}

fn grown(workspace: &mut Vec<u8>, size: usize) -> &mut [u8] {
    if size > workspace.len() {
        *workspace = vec![0; size];
    }
    workspace
}
