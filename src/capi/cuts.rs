//! The settings of `cuts` in C.

use super::status::status_of;
use super::versioned::Versioned;
use crate::{CutsOptions, Result, Status};

/// The settings that only `SPX_METHOD_CUTS` takes. Set it up with `spx_cuts_options_init`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct spx_cuts_options {
    /// The size of this struct, as the caller compiled it.
    pub size: usize,
    /// The pairs of terminals that compete for each split, from 1 to 64. The first is the
    /// farthest pair. They are tried eight at a time, and eight is the default.
    pub terminal_pairs: u32,
    /// Seeds the generator that draws the other pairs.
    pub random_seed: u32,
    /// The weight of the colour term, from 0, which turns it off, to 100. The default is 1.
    pub colour_weight: f32,
    /// Unless it is 0, capacities are divided by the width of the segment. The default is 1.
    pub normalise_width: i32,
}

/// Sets the defaults. `size` is `sizeof(spx_cuts_options)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_cuts_options_init(
    options: *mut spx_cuts_options,
    size: usize,
) -> Status {
    status_of(|| unsafe { spx_cuts_options::defaults().store(options, size) })
}

unsafe impl Versioned for spx_cuts_options {
    const LEAST_SIZE: usize = core::mem::offset_of!(Self, normalise_width) + size_of::<i32>();

    fn defaults() -> Self {
        let CutsOptions { terminal_pairs, random_seed, colour_weight, normalise_width } =
            CutsOptions::default();
        let normalise_width = normalise_width.into();
        Self {
            size: size_of::<Self>(),
            terminal_pairs,
            random_seed,
            colour_weight,
            normalise_width,
        }
    }
}

impl spx_cuts_options {
    pub(super) unsafe fn read(options: *const Self) -> Result<CutsOptions> {
        let Self { terminal_pairs, random_seed, colour_weight, normalise_width, .. } =
            unsafe { Self::load(options) }?;
        let normalise_width = normalise_width != 0;
        Ok(CutsOptions { terminal_pairs, random_seed, colour_weight, normalise_width })
    }
}
