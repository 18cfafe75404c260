//! Turns the arguments into the library's options, and makes the call.

use crate::arguments::{self, BoundarySource, Job, Product};
use crate::array::Array;
use crate::sources::{Companion, Source};
use crate::{Result, read};
use std::path::{Path, PathBuf};
use superpix::hierarchy::{Hierarchy, Merge};
use superpix::{Boundaries, CutsOptions, ErgcOptions, ErgcPotential, Execution, Image, Method};
use superpix::{Options, Outputs, Seeds, Segmentation, View, video};

/// What one run gives.
pub struct Regions {
    /// Each count that was asked for, with its labels. The finest comes first.
    pub levels: Vec<(usize, Segmentation)>,
    pub distances: Option<Vec<f32>>,
    /// Above the finest level.
    pub merges: Vec<Merge>,
    /// In a sequence, 1 for each label that is new in this frame.
    pub renewed: Option<Vec<u8>>,
}

/// The maps that go with one input.
pub struct Maps {
    mask: Option<Vec<u8>>,
    depth: Option<Array>,
    edges: Option<Array>,
    markers: Option<Vec<i32>>,
}

pub struct Segmenter<'a> {
    job: &'a Job,
    /// Falling.
    counts: Vec<usize>,
    /// The mask, the depth map, the edge map and the markers.
    companions: [Option<Companion>; 4],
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
        let paths = [&job.data.mask, &job.data.depth_map, &job.data.edge_map, &job.ergc.markers];
        let [mask, depth, edges, markers] =
            paths.map(|path| path.as_deref().map(Companion::find).transpose());
        Ok(Self {
            job,
            counts,
            companions: [mask?, depth?, edges?, markers?],
            workspace: Vec::new(),
            sequence: None,
        })
    }

    pub fn companion_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.companions.iter().flatten().flat_map(Companion::files)
    }

    pub fn read_maps(&self, source: &Source, array: &Array) -> Result<Maps> {
        let [mask, depth, edges, markers] = self
            .companions
            .each_ref()
            .map(|companion| companion.as_ref().map(|found| found.of(source)).transpose());
        let [mask, depth, edges] = [mask?, depth?, edges?]
            .map(|path| path.map(|path| read::map(path, array.shape)).transpose());
        let keep = |is_void: &dyn Fn(usize) -> bool| {
            (0..array.shape.pixels()).map(|pixel| u8::from(!is_void(pixel))).collect()
        };
        let opaque =
            self.job.data.mask_transparent.then(|| keep(&|pixel| array.is_transparent(pixel)));
        let markers = markers?.map(|path| {
            let (markers, shape) = read::markers(path)?;
            read::check_shape(path, shape, array.shape).map(|()| markers)
        });
        let mask = mask?.map(|mask| keep(&|pixel| mask.is_blank(pixel))).or(opaque);
        Ok(Maps { mask, depth: depth?, edges: edges?, markers: markers.transpose()? })
    }

    pub fn segment(&mut self, source: &Source, array: &Array, maps: &Maps) -> Result<Regions> {
        let (image, options) =
            (describe(self.job, array, maps)?, options(self.job, self.counts[0], maps));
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
        let (mut labels, mut renewed) =
            (vec![0; image.shape.pixels()], vec![0; options.count.min(image.shape.pixels())]);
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
        Ok(Regions { levels, distances: None, merges: Vec::new(), renewed: Some(renewed) })
    }

    fn still(&mut self, image: &Image<'_>, options: &Options<'_>) -> Result<Regions> {
        let workspace = grown(&mut self.workspace, superpix::workspace_size(image, options)?);
        let (pixels, wants) = (image.shape.pixels(), |product| self.job.write.contains(&product));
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
        Ok(Regions { levels, distances, merges, renewed: None })
    }
}

fn grown(workspace: &mut Vec<u8>, size: usize) -> &mut [u8] {
    if size > workspace.len() {
        *workspace = vec![0; size];
    }
    workspace
}

fn describe<'a>(job: &'a Job, array: &'a Array, maps: &'a Maps) -> Result<Image<'a>> {
    let (data, shape) = (&job.data, array.shape);
    let weights = Some(&data.weights[..]).filter(|weights| !weights.is_empty());
    let image = array.image();
    let spacing = match (&data.spacing[..], shape.depth) {
        ([], _) => image.spacing,
        (&[y, x], 1) => [x, y, 1.0],
        (&[z, y, x], 2..) => [x, y, z],
        _ => return Err("--spacing takes Y,X for a picture and Z,Y,X for a volume".into()),
    };
    Ok(Image {
        mask: maps.mask.as_ref().map(|mask| View::packed(mask, shape, 1)),
        depth_map: maps.depth.as_ref().map(|depth| depth.values().view),
        depth_weight: data.depth_weight.unwrap_or(image.depth_weight),
        weights,
        range: data.range,
        spacing,
        ..image
    })
}

fn options<'a>(job: &Job, count: usize, maps: &'a Maps) -> Options<'a> {
    // Markers bring their own count.
    let highest_marker = maps.markers.as_ref().and_then(|markers| markers.iter().max());
    Options {
        count: highest_marker.map_or(count, |&label| label.max(0) as usize + 1),
        method: match job.method {
            arguments::Method::Fast => Method::Fast,
            arguments::Method::Accurate => Method::Accurate,
            arguments::Method::Ergc => Method::Ergc,
            arguments::Method::Cuts => Method::Cuts,
        },
        compactness: job.compactness,
        min_island_area: job.data.min_island_area,
        boundaries: match (&maps.edges, job.boundaries) {
            (Some(edges), _) => Boundaries::PixelMap(edges.values().view),
            (None, Some(BoundarySource::Model)) => Boundaries::Model,
            (None, Some(BoundarySource::Contrast)) => Boundaries::Contrast,
            (None, None) => Boundaries::Default,
        },
        ergc: (job.ergc != Default::default()).then(|| ergc_options(&job.ergc, maps)),
        cuts: (job.cuts != Default::default()).then(|| cuts_options(&job.cuts)),
        execution: Execution::rayon(),
    }
}

fn ergc_options<'a>(given: &arguments::Ergc, maps: &'a Maps) -> ErgcOptions<'a> {
    ErgcOptions {
        potential: if given.gradient { ErgcPotential::Gradient } else { ErgcPotential::Colour },
        seeds: maps.markers.as_deref().map_or(Seeds::Grid, Seeds::Markers),
        perturb_seeds: !given.no_perturb,
        add_seeds: !given.no_add,
        move_seeds: !given.no_move,
        iterations: given.iterations.unwrap_or(0),
    }
}

fn cuts_options(given: &arguments::Cuts) -> CutsOptions {
    let defaults = CutsOptions::default();
    CutsOptions {
        terminal_pairs: given.terminal_pairs.unwrap_or(defaults.terminal_pairs),
        seed: given.random_seed.unwrap_or(defaults.seed),
        colour_weight: given.colour_weight.unwrap_or(defaults.colour_weight),
        normalise_width: !given.no_width,
    }
}
