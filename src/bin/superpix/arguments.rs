//! The command line. The comments here are its help.

use crate::error::Result;
use clap::builder::ArgPredicate;
use clap::{Args, Parser, Subcommand, ValueEnum};
use std::num::NonZeroUsize;
use std::path::PathBuf;

/// The number of regions when none is given.
pub const DEFAULT_COUNT: usize = 400;

/// Splits pictures and volumes into superpixels.
#[derive(Parser)]
#[command(
    name = "superpix",
    version,
    args_conflicts_with_subcommands = true,
    disable_help_subcommand = true
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub job: Job,
}

#[derive(Subcommand)]
pub enum Command {
    /// Scores a label map, by itself and against ground truth
    ///
    /// Compactness is the mean of 4 pi area / perimeter^2, weighted by area, with perimeters along
    /// the sides of pixels: a square scores best, with 0.785. The ERGC paper's differs: it takes a
    /// plain mean, and gives a disc 1.
    Evaluate(Evaluation),
}

#[derive(Args)]
pub struct Job {
    /// PNG, JPEG, TIFF, WebP, BMP, PNM, NIfTI or .npy files, or folders of them [default: a sample
    /// photo, "coffee", CC0 by Rachel Michetti]
    pub inputs: Vec<PathBuf>,
    /// The number of regions. Several, such as 1200,400,100, give nested levels from one run
    /// [default: 400, or more if the valid part is in more pieces]
    #[arg(short = 'k', long = "count", value_name = "COUNT", value_delimiter = ',')]
    pub counts: Vec<NonZeroUsize>,
    /// The side of a mean region, in place of a count
    #[arg(long, value_name = "PIXELS", conflicts_with = "counts")]
    pub region_size: Option<f32>,
    /// The fewest pixels in a region, up to half the mean [default: a tenth of the mean]
    #[arg(long, value_name = "PIXELS")]
    pub min_area: Option<usize>,
    /// Merge into objects, as many as the picture needs and at most the count: from 0, the fewest,
    /// to 1. 0.5 is closest to what people draw
    #[arg(short, long, conflicts_with_all = ["sequence", "markers"])]
    pub detail: Option<f32>,
    /// How to segment; with --detail the default is accurate
    #[arg(short, long, value_enum, default_value_t = Method::Fast)]
    #[arg(default_value_if("detail", ArgPredicate::IsPresent, "accurate"))]
    pub method: Method,
    /// From 0, which hugs contours, to 1, which gives near squares
    #[arg(short, long, default_value_t = superpix::DEFAULT_COMPACTNESS)]
    pub compactness: f32,
    /// The folder to write to
    #[arg(short, long, value_name = "FOLDER", default_value = "superpix-out")]
    pub output: PathBuf,
    /// What to write for each input
    #[arg(
        short,
        long,
        value_enum,
        value_name = "KINDS",
        value_delimiter = ',',
        default_value = "labels,png,overlay,mean"
    )]
    pub write: Vec<Product>,
    /// Take each time series, and the files of each folder, as the frames of a video, so that a
    /// label stays with its surface. For fast and accurate
    #[arg(short, long)]
    pub sequence: bool,
    /// The number of threads [default: one for each core]
    #[arg(short = 'j', long, value_parser = clap::value_parser!(u16).range(1..=superpix::limits::MAX_THREADS as i64))]
    pub threads: Option<u16>,
    /// Where boundary probabilities come from, for every method but fast
    #[arg(long, value_enum, conflicts_with = "edge_map")]
    pub boundaries: Option<BoundarySource>,
    #[command(flatten)]
    pub data: Data,
    #[command(flatten)]
    pub ergc: Ergc,
    #[command(flatten)]
    pub cuts: Cuts,
}

#[derive(Args)]
#[command(
    next_help_heading = "The data (a MAP is a file, or a folder with one named after each input)"
)]
pub struct Data {
    /// Leave out the pixels that are 0 or transparent in this map
    #[arg(long, value_name = "MAP")]
    pub mask: Option<PathBuf>,
    /// Leave out the input's own transparent pixels
    #[arg(long, conflicts_with = "mask")]
    pub mask_transparent: bool,
    /// Leave out islands of the mask with fewer pixels than this
    #[arg(long, value_name = "PIXELS", default_value_t = 0)]
    pub min_island_area: usize,
    /// A distance for each pixel, with 0 or NaN where it is missing
    #[arg(long, value_name = "MAP")]
    pub depth_map: Option<PathBuf>,
    /// How much the depth map counts, from 0 to 100 [default: 1]
    #[arg(long, value_name = "WEIGHT", requires = "depth_map")]
    pub depth_weight: Option<f32>,
    /// The probability of a boundary at each pixel, for every method but fast
    #[arg(long, value_name = "MAP")]
    pub edge_map: Option<PathBuf>,
    /// The size of a pixel, in the array's order: Y,X or Z,Y,X [default: what the file says]
    #[arg(long, value_name = "SIZES", value_delimiter = ',')]
    pub spacing: Vec<f32>,
    /// How much each channel counts. With 3 or 4 channels, add --plain
    #[arg(long, value_delimiter = ',')]
    pub weights: Vec<f32>,
    /// The lowest and highest value, instead of taking them from the data
    #[arg(long, value_name = "LOW,HIGH", allow_hyphen_values = true, value_parser = parse_range)]
    pub range: Option<[f64; 2]>,
    #[command(flatten)]
    pub layout: Layout,
}

#[derive(Args, Clone, Copy, Default)]
pub struct Layout {
    /// The axis that holds channels where a file does not say, or "none" for a grey volume
    /// [default: the last, if it is at most 4 long]
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true, value_parser = parse_channel_axis)]
    pub channel_axis: Option<ChannelAxis>,
    /// Take every channel as plain data, rather than 3 or 4 as colour
    #[arg(long)]
    pub plain: bool,
    /// Leave out the pixels with this value in every channel, or NaN in any. "none" keeps them
    /// [default: a TIFF's nodata tag]
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true, value_parser = parse_nodata)]
    pub nodata: Option<Nodata>,
}

#[derive(Clone, Copy)]
pub enum Nodata {
    None,
    Value(f64),
}

#[derive(Clone, Copy)]
pub enum ChannelAxis {
    None,
    At(isize),
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "For --method ergc")]
pub struct Ergc {
    /// Grow from scribbles. Each value but 0 in a grey picture is a label, and so is each colour
    /// but black. A .npy array has negative numbers where there is no seed
    #[arg(long, value_name = "MAP")]
    pub markers: Option<PathBuf>,
    /// What it costs a region to grow [default: edges with --markers, or else colour]
    #[arg(long, value_enum)]
    pub potential: Option<Potential>,
    /// Leave the seeds on their grid, rather than step to the least variance
    #[arg(long)]
    pub no_perturb_seeds: bool,
    /// Hold no seeds back for the greatest distances
    #[arg(long)]
    pub no_add_seeds: bool,
    /// Do not move weak regions
    #[arg(long)]
    pub no_move_seeds: bool,
    /// How often to grow again from each region's most typical pixel
    #[arg(long, value_name = "TIMES")]
    pub iterations: Option<usize>,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "For --method cuts")]
pub struct Cuts {
    /// The pairs of terminals that compete for each split
    #[arg(long, value_name = "PAIRS")]
    pub terminal_pairs: Option<u32>,
    /// Seeds the generator that draws the terminals
    #[arg(long, value_name = "NUMBER")]
    pub random_seed: Option<u32>,
    /// The weight of the colour term; 0 turns it off
    #[arg(long, value_name = "WEIGHT")]
    pub colour_weight: Option<f32>,
    /// Do not divide capacities by the width of the segment
    #[arg(long)]
    pub no_normalise_width: bool,
}

#[derive(Args)]
pub struct Evaluation {
    /// A label map: .npy, NIfTI, or a picture with a value or colour for each region
    pub labels: PathBuf,
    /// True segmentations, in the same forms. Scores are means over them
    pub truths: Vec<PathBuf>,
    /// The picture that was segmented, for the explained variation
    #[arg(long, value_name = "FILE")]
    pub image: Option<PathBuf>,
    /// How far a boundary may lie from the true one and still count
    #[arg(long, value_name = "PIXELS", default_value_t = 2)]
    pub tolerance: usize,
    /// Print JSON rather than a line for each score
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub layout: Layout,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Method {
    /// For real time and volumes
    Fast,
    /// The best boundaries, guided by a learned model
    Accurate,
    /// Eikonal-based region growing
    Ergc,
    /// Regular shapes by recursive minimum cuts; 2-D only
    Cuts,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum BoundarySource {
    /// The learned model
    Model,
    /// The difference between neighbouring pixels
    Contrast,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Potential {
    /// The distance from the region's mean colour
    Colour,
    /// The length of the gradient
    Gradient,
    /// The probability of a boundary
    Edges,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Product {
    /// NAME.labels.npy: int32, with -1 where masked. For a GeoTIFF also tif, and for NIfTI nii
    Labels,
    /// NAME.labels.png: 16 bits, with 65535 where masked; only in 2-D, for up to 65535 regions
    Png,
    /// NAME.labels.tif: int32, with the input's georeference and -1 as its nodata value
    Tif,
    /// NAME.labels.nii.gz: int32, with the input's affine and -1 where masked
    Nii,
    /// NAME.overlay.png: the boundaries on the picture, or on a volume's middle slice
    Overlay,
    /// NAME.mean.png: likewise, each region in its mean colour
    Mean,
    /// NAME.stats.csv: area, centroid, box, moments, means and variances
    Stats,
    /// NAME.polygons.geojson: outlines and statistics, in a GeoTIFF's coordinates; 2-D only
    Polygons,
    /// NAME.distances.png: the geodesic distances of --method ergc
    Distances,
    /// NAME.strength.png: the strength of each boundary over all coarser levels
    Strength,
}

fn parse_range(text: &str) -> Result<[f64; 2]> {
    let (low, high) = text.split_once(',').ok_or("expected two numbers, as in 0,4095")?;
    Ok([low.trim().parse()?, high.trim().parse()?])
}

fn parse_channel_axis(text: &str) -> Result<ChannelAxis> {
    Ok(if text.eq_ignore_ascii_case("none") {
        ChannelAxis::None
    } else {
        ChannelAxis::At(text.parse()?)
    })
}

fn parse_nodata(text: &str) -> Result<Nodata> {
    Ok(if text.eq_ignore_ascii_case("none") { Nodata::None } else { Nodata::Value(text.parse()?) })
}
