//! The settings of `ergc` in C.

use super::buffers::{Buffers, enumerator};
use super::status::status_of;
use super::versioned::Versioned;
use crate::{ErgcOptions, Result, Seed, Seeds, Shape, Status};
use core::ptr;

/// The settings that only `SPX_METHOD_ERGC` takes. Set it up with `spx_ergc_options_init`.
/// Section numbers are those of Buyssens, Gardin, Ruan and Elmoataz (2014).
///
/// With `seeds` or `markers`, regions carry the caller's labels. The options' `count` only bounds
/// those, no seed is added or moved, and a call reports one more than the highest label. Each piece
/// of the mask needs a seed.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct spx_ergc_options {
    /// The size of this struct, as the caller compiled it.
    pub size: usize,
    /// An `spx_ergc_potential`.
    pub potential: i32,
    /// Unless 0, each seed of the grid steps to the least variance next to it (section 2.3).
    pub perturb_seeds: i32,
    /// Unless 0, a tenth of the seeds are held back, for the greatest distances (section 2.5).
    pub add_seeds: i32,
    /// Unless 0, weak regions move while the sum of the distances falls (section 2.6).
    pub move_seeds: i32,
    /// How often to grow again from each region's most typical pixel (section 4.4). The paper's
    /// ERGC(i) takes 10. It must be 0 with `seeds` or `markers`.
    pub iterations: usize,
    /// Null, or `seed_count` seeds on distinct valid pixels.
    pub seeds: *const Seed,
    /// The number of `seeds`.
    pub seed_count: usize,
    /// Null, or instead of `seeds` a dense map: a label on each seed, and a negative number
    /// elsewhere. An error gives a seed's index in this map.
    pub markers: *const i32,
    /// The number of `markers`: one for each pixel.
    pub marker_count: usize,
}

/// Sets the paper's whole method: a perturbed grid, then adding and moving seeds. `size` is
/// `sizeof(spx_ergc_options)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_ergc_options_init(
    options: *mut spx_ergc_options,
    size: usize,
) -> Status {
    status_of(|| unsafe { spx_ergc_options::defaults().store(options, size) })
}

unsafe impl Versioned for spx_ergc_options {
    const LEAST_SIZE: usize = core::mem::offset_of!(Self, marker_count) + size_of::<usize>();

    fn defaults() -> Self {
        let defaults = ErgcOptions::default();
        Self {
            size: size_of::<Self>(),
            potential: defaults.potential as i32,
            perturb_seeds: defaults.perturb_seeds.into(),
            add_seeds: defaults.add_seeds.into(),
            move_seeds: defaults.move_seeds.into(),
            iterations: defaults.iterations,
            seeds: ptr::null(),
            seed_count: 0,
            markers: ptr::null(),
            marker_count: 0,
        }
    }
}

impl spx_ergc_options {
    pub(super) unsafe fn read<'a>(
        options: *const Self,
        shape: Shape,
        buffers: &mut Buffers,
    ) -> Result<ErgcOptions<'a>> {
        let given = unsafe { Self::load(options) }?;
        let points = !given.seeds.is_null() || given.seed_count > 0;
        let seeds = match (points, !given.markers.is_null() || given.marker_count > 0) {
            (false, false) => Seeds::Grid,
            (true, false) => Seeds::Points(unsafe { buffers.data(given.seeds, given.seed_count) }?),
            (false, true) => {
                Status::Length.unless(given.marker_count == shape.pixels())?;
                Seeds::Markers(unsafe { buffers.data(given.markers, given.marker_count) }?)
            }
            (true, true) => return Err(Status::Option.into()),
        };
        Ok(ErgcOptions {
            potential: enumerator(given.potential, Status::Option)?,
            seeds,
            perturb_seeds: given.perturb_seeds != 0,
            add_seeds: given.add_seeds != 0,
            move_seeds: given.move_seeds != 0,
            iterations: given.iterations,
        })
    }
}
