//! The causes of failure, each with a pinned code and a message.

use core::ffi::CStr;
use core::fmt;

/// The outcome of a call: 0 for success, and one code for each cause of failure.
/// Codes never change between releases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Contiguous)]
#[repr(i32)]
#[non_exhaustive]
pub enum Status {
    /// Success.
    Ok = 0,
    /// A required pointer is null.
    NullPointer = 1,
    /// A struct's `size` is not one that this library can read.
    StructSize = 2,
    /// An array is not aligned for its element type. Samples and workspaces may be unaligned.
    Misaligned = 3,
    /// An output or the workspace overlaps another buffer of the call.
    Overlap = 4,
    /// The workspace is too small. The amount is the size needed, in bytes.
    WorkspaceTooSmall = 5,
    /// An output is too small. The amount is the number of elements needed.
    OutputTooSmall = 6,
    /// A size is beyond the library's limits.
    TooLarge = 7,
    /// The progress callback asked to stop. The outputs are unspecified.
    Cancelled = 8,
    /// The method or input needs a feature that this build leaves out.
    NotBuilt = 9,
    /// The call needs the boundary model, which this build leaves out.
    ModelNotBuilt = 10,
    /// A side of the image is zero.
    EmptyImage = 11,
    /// The pixel format is unknown.
    Format = 12,
    /// The sample type is unknown, or the format does not come in it.
    Sample = 13,
    /// The number of channels does not suit the format.
    Channels = 14,
    /// The strides reach outside the buffer or the address space.
    Strides = 15,
    /// YUYV and UYVY need an even width.
    OddWidth = 16,
    /// A voxel spacing is not positive and finite.
    Spacing = 17,
    /// The stated range is not finite and rising, or the format has a fixed one.
    Range = 18,
    /// The weights do not suit the channels.
    Weights = 19,
    /// A value is NaN or infinite, and not masked out.
    NotFinite = 20,
    /// The mask has more pieces than regions were asked for. The amount is the number of pieces.
    TooManyPieces = 21,
    /// There is not exactly one of a count and a region size, or the count is outside
    /// the levels of a hierarchy.
    Count = 22,
    /// The method is unknown.
    Method = 23,
    /// The compactness is not between 0 and 1.
    Compactness = 24,
    /// The number of threads is out of range.
    Threads = 25,
    /// Some other option is out of range.
    Option = 26,
    /// The method does not use an option, or give an output, that the call asks for.
    WrongMethod = 27,
    /// The call takes 2-D images only.
    Volume = 28,
    /// Not returned: the boundary model covers every input.
    ModelInput = 29,
    /// An input array's length does not match the shape or count that goes with it.
    Length = 30,
    /// The seeds or markers hold no seed.
    NoSeeds = 31,
    /// Two seeds lie on one pixel. The amount is the index of the second.
    SeedRepeated = 32,
    /// A seed lies outside the image or graph. The amount is its index.
    SeedOutside = 33,
    /// A seed lies on a masked pixel. The amount is its index.
    SeedMasked = 34,
    /// A piece of the mask or graph holds no seed.
    PieceWithoutSeed = 35,
    /// A label is out of range. The amount is the count that would hold the largest label.
    Label = 36,
    /// The CSR arrays do not describe a graph with finite, non-negative weights.
    Graph = 37,
    /// The merges do not describe a hierarchy.
    Hierarchy = 38,
    /// The video state belongs to another shape, format or count.
    Sequence = 39,
    /// The region size is not finite and at least 1.
    RegionSize = 40,
    /// `min_area` is above half the mean area. The amount is the highest that is allowed.
    MinArea = 41,
    /// The format cannot have a `nodata` value.
    NoData = 42,
    /// `depth_weight` is not between 0 and 100.
    DepthWeight = 43,
    /// `detail` is not between 0 and 1.
    Detail = 44,
    /// The height of a cut is NaN.
    Height = 45,
    /// A position lies outside the image.
    Position = 46,
    /// The scale is too short, or was surveyed from another format, sample type or channel count.
    Scale = 47,
    /// A chosen region is negative or repeated, has no pixel, or lies on a masked one.
    Regions = 48,
}

impl Status {
    /// A sentence for people, naming the cause and where possible the cure.
    pub const fn message(self) -> &'static CStr {
        match self {
            Self::Ok => c"success",
            Self::NullPointer => c"a required pointer is null",
            Self::StructSize => c"a struct has a wrong size field; set it up with its init function",
            Self::Misaligned => c"an array is not aligned for its element type",
            Self::Overlap => c"an output or the workspace overlaps another buffer",
            Self::WorkspaceTooSmall => c"the workspace is too small",
            Self::OutputTooSmall => c"an output is too small",
            Self::TooLarge => c"the input or the count is beyond the size limits",
            Self::Cancelled => c"the progress callback cancelled the call",
            Self::NotBuilt => c"this build leaves out the method or the kind of input",
            Self::ModelNotBuilt => {
                c"this build leaves out the boundary model; ask for local contrast or pass an edge map"
            }
            Self::EmptyImage => c"the image has a side of zero",
            Self::Format => c"the pixel format is unknown",
            Self::Sample => c"the sample type is unknown or does not suit the format",
            Self::Channels => c"the number of channels does not suit the format",
            Self::Strides => c"the strides reach outside the buffer",
            Self::OddWidth => c"YUYV and UYVY need an even width",
            Self::Spacing => c"each spacing must be positive and finite",
            Self::Range => c"the range must be finite and rising, and suits only plain and RGB data",
            Self::Weights => c"weights must be finite and not negative, one for each plain channel",
            Self::NotFinite => c"a value is NaN or infinite; mask it out, or set nodata to NaN",
            Self::TooManyPieces => {
                c"the mask or graph has more pieces than the count; raise the count or min_island_area"
            }
            Self::Count => c"the count must be at least 1 (or 0 with a region_size), and within a hierarchy's levels",
            Self::Method => c"the method is unknown",
            Self::Compactness => c"the compactness must lie between 0 and 1",
            Self::Threads => c"the number of threads must lie between 1 and 1024",
            Self::WrongMethod => c"an option or output belongs to another method",
            Self::Volume => c"this call takes 2-D images, not volumes",
            Self::ModelInput => c"the boundary model does not cover this input",
            Self::Length => c"an array's length does not match its shape or count",
            Self::NoSeeds => c"there is no seed",
            Self::SeedRepeated => c"two seeds lie on the same pixel",
            Self::SeedOutside => c"a seed lies outside the image or graph",
            Self::SeedMasked => c"a seed lies on a masked pixel",
            Self::PieceWithoutSeed => c"a piece of the mask or graph has no seed",
            Self::Label => c"a label is out of range",
            Self::Graph => c"the graph needs rising offsets, valid neighbours and finite weights >= 0",
            Self::Hierarchy => c"the merges do not form a hierarchy",
            Self::Sequence => c"the video state belongs to another shape, format or count",
            Self::RegionSize => c"region_size must be finite and at least 1",
            Self::MinArea => c"min_area must not exceed half the mean area of a region",
            Self::DepthWeight => c"depth_weight must lie between 0 and 100",
            Self::Detail if cfg!(feature = "hierarchy") => c"detail must lie between 0 and 1",
            Self::Height if cfg!(feature = "hierarchy") => c"the height is NaN",
            Self::Position if cfg!(feature = "hierarchy") => c"the position lies outside the image",
            Self::Scale if cfg!(feature = "formats") => {
                c"the scale must be surveyed from chunks of the same format, sample type and channels"
            }
            Self::Regions if cfg!(feature = "masks") => {
                c"each chosen region must be listed once, occur in the labels, and lie on valid pixels"
            }
            Self::Option | Self::Detail | Self::Height | Self::Position | Self::Scale | Self::Regions => {
                c"an option is out of range"
            }
            Self::NoData => c"nodata suits only plain, RGB and Lab data",
        }
    }

    /// Whether an error with this status comes with an amount.
    pub const fn has_amount(self) -> bool {
        use Status::*;
        matches!(self, WorkspaceTooSmall | OutputTooSmall | TooManyPieces | Label | MinArea)
            || matches!(self, SeedRepeated | SeedOutside | SeedMasked)
    }

    /// An error that carries the amount this status documents.
    pub(crate) const fn with_amount(self, amount: u64) -> Error {
        Error { status: self, amount: Some(amount) }
    }

    /// Fails with this status unless `condition` holds.
    pub(crate) fn unless(self, condition: bool) -> Result<()> {
        if condition { Ok(()) } else { Err(self.into()) }
    }
}

/// Why a call failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Error {
    /// The cause.
    pub status: Status,
    /// The size needed, the number of pieces or the seed's index, where the status has one.
    pub amount: Option<u64>,
}

/// The result of a fallible call.
pub type Result<T> = core::result::Result<T, Error>;

impl From<Status> for Error {
    fn from(status: Status) -> Self {
        Self { status, amount: None }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.status.message().to_str().map_err(|_| fmt::Error)?)?;
        match (self.status, self.amount) {
            (_, None) => Ok(()),
            (Status::TooManyPieces, Some(pieces)) => write!(formatter, " ({pieces} pieces)"),
            (Status::SeedRepeated | Status::SeedOutside | Status::SeedMasked, Some(seed)) => {
                write!(formatter, " (seed {seed})")
            }
            (Status::Label, Some(0)) => {
                formatter.write_str(" (labels start at 0, and only a masked pixel is -1)")
            }
            (Status::MinArea, Some(most)) => write!(formatter, " (at most {most})"),
            (_, Some(needed)) => write!(formatter, " ({needed} needed)"),
        }
    }
}

impl core::error::Error for Error {}

/// The first `needed` elements of an output.
pub(crate) fn fit_output<T>(output: &mut [T], needed: usize) -> Result<&mut [T]> {
    output.get_mut(..needed).ok_or(Status::OutputTooSmall.with_amount(needed as u64))
}
