//! The defaults that the stages are tuned around.

/// The compactness that the methods are tuned for.
pub const DEFAULT_COMPACTNESS: f32 = 0.25;
