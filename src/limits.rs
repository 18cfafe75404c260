//! The limits on size and count. Beyond them a call fails at once, with `TooLarge`.

/// The most pixels or voxels along one axis.
pub const MAX_SIDE: usize = 16_777_216;
/// The most pixels or voxels in an image.
pub const MAX_PIXELS: usize = 1_073_741_824;
/// The most pixels or voxels in an image on a 32-bit target.
pub const MAX_PIXELS_32_BIT: usize = 67_108_864;
/// The one of those two that holds here.
pub(crate) const MOST_PIXELS_HERE: usize =
    if usize::BITS > 32 { MAX_PIXELS } else { MAX_PIXELS_32_BIT };
/// The most channels.
pub const MAX_CHANNELS: usize = 1024;
/// The most regions that a call can make or read.
pub const MAX_REGIONS: usize = 67_108_864;
/// The most threads.
pub const MAX_THREADS: usize = 1024;
