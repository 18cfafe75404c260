//! Turns the arguments into the library's image and options.

use crate::arguments::{self, BoundarySource, Job, Potential};
use crate::array::Array;
use crate::error::Result;
use crate::maps::Maps;
use superpix::{Boundaries, CutsOptions, ErgcOptions, ErgcPotential, Execution, Image, Method};
use superpix::{Format, Merging, Options, Seeds, View};

/// What the channels mean to the library, and how many of them it takes.
fn format(array: &Array) -> (Format, usize) {
    match (array.is_colour, array.channels) {
        (true, 3) => (Format::Rgb, 3),
        (true, 4) => (Format::RgbExtra, 4),
        _ => (Format::Plain, array.opaque_channels()),
    }
}

pub fn describe<'a>(
    job: &'a Job,
    array: &'a Array,
    maps: &'a Maps,
    mask: Option<&'a [u8]>,
) -> Result<Image<'a>> {
    let (data, shape) = (&job.data, array.shape);
    let weights = Some(&data.weights[..]).filter(|weights| !weights.is_empty());
    let (format, channels) = format(array);
    let image = Image::from_view(array.view(), shape, format);
    let spacing = match (&data.spacing[..], shape.depth) {
        ([], _) => array.spacing.unwrap_or(image.spacing),
        (&[y, x], 1) => [x, y, 1.0],
        (&[z, y, x], 2..) => [x, y, z],
        _ => return Err("--spacing takes Y,X for a picture and Z,Y,X for a volume".into()),
    };
    Ok(Image {
        channels,
        mask: mask.map(|mask| View::packed(mask, shape, 1)),
        depth_map: maps.depth.as_ref().map(|depth| depth.view()),
        depth_weight: data.depth_weight.unwrap_or(image.depth_weight),
        weights,
        range: data.range,
        nodata: array.nodata,
        spacing,
        ..image
    })
}

pub fn options<'a>(job: &Job, count: usize, maps: &'a Maps) -> Options<'a> {
    // Markers bring their own count.
    let highest_marker = maps.markers.as_ref().and_then(|markers| markers.iter().max());
    Options {
        count: highest_marker.map_or(count, |&label| label.max(0) as usize + 1),
        region_size: job.region_size,
        min_area: job.min_area,
        method: match job.method {
            arguments::Method::Fast => Method::Fast,
            arguments::Method::Accurate => Method::Accurate,
            arguments::Method::Ergc => Method::Ergc,
            arguments::Method::Cuts => Method::Cuts,
        },
        compactness: job.compactness,
        min_island_area: job.data.min_island_area,
        boundaries: match (&maps.edges, job.boundaries) {
            (Some(edges), _) => Boundaries::PixelMap(edges.view()),
            (None, Some(BoundarySource::Model)) => Boundaries::Model,
            (None, Some(BoundarySource::Contrast)) => Boundaries::Contrast,
            (None, None) => Boundaries::Default,
        },
        ergc: (job.ergc != Default::default()).then(|| ergc_options(&job.ergc, maps)),
        cuts: (job.cuts != Default::default()).then(|| cuts_options(&job.cuts)),
        merging: Merging::Even,
        execution: Execution::rayon(),
    }
}

fn ergc_options<'a>(given: &arguments::Ergc, maps: &'a Maps) -> ErgcOptions<'a> {
    ErgcOptions {
        potential: match given.potential {
            Some(Potential::Gradient) => ErgcPotential::Gradient,
            Some(Potential::Colour) => ErgcPotential::Colour,
            Some(Potential::Edges) => ErgcPotential::Edges,
            None => ErgcPotential::Default,
        },
        seeds: maps.markers.as_deref().map_or(Seeds::Grid, Seeds::Markers),
        perturb_seeds: !given.no_perturb_seeds,
        add_seeds: !given.no_add_seeds,
        move_seeds: !given.no_move_seeds,
        iterations: given.iterations.unwrap_or(0),
    }
}

fn cuts_options(given: &arguments::Cuts) -> CutsOptions {
    let defaults = CutsOptions::default();
    CutsOptions {
        terminal_pairs: given.terminal_pairs.unwrap_or(defaults.terminal_pairs),
        random_seed: given.random_seed.unwrap_or(defaults.random_seed),
        colour_weight: given.colour_weight.unwrap_or(defaults.colour_weight),
        normalise_width: !given.no_normalise_width,
    }
}
