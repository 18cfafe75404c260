//! The settings of a segmentation in C.

use super::buffers::{Buffers, enumerator};
use super::callbacks::{Callback, spx_parallel_for, spx_progress};
use super::status::status_of;
use super::versioned::Versioned;
use super::{spx_cuts_options, spx_ergc_options, spx_view};
use crate::{Boundaries, Execution, Merging, Options, ParallelFor, Progress};
use crate::{Result, Shape, Status};
use core::ffi::c_void;
use core::ptr;

/// Where boundary probabilities come from, for every method but `SPX_METHOD_FAST`.
#[derive(Clone, Copy, bytemuck::Contiguous)]
#[repr(i32)]
pub enum spx_boundaries {
    /// For `accurate` and `cuts`, the model; but local contrast for a volume, or where a side is
    /// under 16 pixels. `ergc` uses none.
    Default = 0,
    /// The learned model, for any input. It sees a volume as slices.
    Model = 1,
    /// The difference between neighbouring pixels.
    Contrast = 2,
    /// `edge_map` holds the probability that each pixel is on a boundary: from 0 to 1 as floats, or
    /// over the whole range of `uint8_t` or `uint16_t`.
    PixelMap = 3,
    /// Likewise, with a channel for each axis: the probability of a boundary between a pixel and the
    /// next one along x, along y and, in a volume, along z.
    PairMap = 4,
}

/// The settings of a segmentation. Set it up with `spx_options_init`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct spx_options {
    /// The size of this struct, as the caller compiled it.
    pub size: usize,
    /// The number of regions, or 0 with a `region_size`. With fewer valid pixels, each becomes one.
    pub count: usize,
    /// An `spx_method`.
    pub method: i32,
    /// From 0, which hugs contours, to 1, which gives near squares. The default is 0.25.
    pub compactness: f32,
    /// Islands of the mask with fewer pixels than this count as masked.
    pub min_island_area: usize,
    /// An `spx_boundaries`.
    pub boundaries: i32,
    /// An `spx_vectors`.
    pub vectors: i32,
    /// The map of `SPX_BOUNDARIES_PIXEL_MAP` or `SPX_BOUNDARIES_PAIR_MAP`.
    pub edge_map: spx_view,
    /// Null, or the settings that only `SPX_METHOD_ERGC` takes.
    pub ergc: *const spx_ergc_options,
    /// Null, or the settings that only `SPX_METHOD_CUTS` takes.
    pub cuts: *const spx_cuts_options,
    /// The most tasks that `parallel_for` gets at once. Each has scratch in the workspace.
    pub threads: usize,
    /// If null, everything runs on the calling thread.
    pub parallel_for: spx_parallel_for,
    /// Passed to `parallel_for`.
    pub parallel_user: *mut c_void,
    /// Null, or polled between tasks.
    pub progress: spx_progress,
    /// Passed to `progress`.
    pub progress_user: *mut c_void,
    /// The fewest pixels in a region, from 0 to half the mean area. The default, -1, is a tenth of
    /// the mean, and at least 3 where the mean is 8 or more.
    pub min_area: isize,
    /// Unless it is 0, the side of a mean region in pixels, in place of `count`, which must be 0.
    pub region_size: f32,
    /// An `spx_merging`: how the hierarchy is made, if `spx_extras` asks for one.
    pub merging: i32,
}

/// Sets the defaults for `count` regions. `size` is `sizeof(spx_options)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_options_init(
    options: *mut spx_options,
    size: usize,
    count: usize,
) -> Status {
    status_of(|| unsafe { spx_options { count, ..spx_options::defaults() }.store(options, size) })
}

unsafe impl Versioned for spx_options {
    const LEAST_SIZE: usize = core::mem::offset_of!(Self, method);

    fn defaults() -> Self {
        let Options { count, method, compactness, min_island_area, execution, .. } =
            Options::new(0);
        Self {
            size: size_of::<Self>(),
            count,
            method: method as i32,
            compactness,
            min_island_area,
            boundaries: spx_boundaries::Default as i32,
            vectors: execution.vectors as i32,
            edge_map: spx_view::NONE,
            ergc: ptr::null(),
            cuts: ptr::null(),
            threads: execution.threads,
            parallel_for: None,
            parallel_user: ptr::null_mut(),
            progress: None,
            progress_user: ptr::null_mut(),
            min_area: -1,
            region_size: 0.0,
            merging: Merging::Even as i32,
        }
    }
}

impl spx_options {
    /// Calls `call` with the options for an image of a checked `shape`.
    pub(super) unsafe fn with<T>(
        options: *const Self,
        shape: Shape,
        buffers: &mut Buffers,
        call: impl FnOnce(&Options<'_>, &mut Buffers) -> Result<T>,
    ) -> Result<T> {
        let given = unsafe { Self::load(options) }?;
        let pool = Callback(given.parallel_for, given.parallel_user);
        let listener = Callback(given.progress, given.progress_user);
        let parallel_for: ParallelFor<'_> = &|count, task| pool.run_tasks(count, task);
        let progress: Progress<'_> = &|done| listener.goes_on(done);
        let boundaries = match enumerator(given.boundaries, Status::Option)? {
            spx_boundaries::PixelMap => {
                Boundaries::PixelMap(unsafe { given.edge_map.read(shape, 1, buffers) }?)
            }
            spx_boundaries::PairMap => {
                Boundaries::PairMap(unsafe { given.edge_map.read(shape, shape.axes(), buffers) }?)
            }
            _ if !given.edge_map.data.is_null() => return Err(Status::Option.into()),
            spx_boundaries::Default => Boundaries::Default,
            spx_boundaries::Model => Boundaries::Model,
            spx_boundaries::Contrast => Boundaries::Contrast,
        };
        // This also lets the linker drop the reading of those settings.
        Status::NotBuilt.unless(given.ergc.is_null() || cfg!(feature = "ergc"))?;
        Status::NotBuilt.unless(given.cuts.is_null() || cfg!(feature = "cuts"))?;
        let ergc = (!given.ergc.is_null())
            .then(|| unsafe { spx_ergc_options::read(given.ergc, shape, buffers) });
        let options = Options {
            count: given.count,
            region_size: (given.region_size != 0.0).then_some(given.region_size),
            min_area: given.min_area.try_into().ok(),
            method: enumerator(given.method, Status::Method)?,
            compactness: given.compactness,
            min_island_area: given.min_island_area,
            boundaries,
            ergc: ergc.transpose()?,
            cuts: (!given.cuts.is_null())
                .then(|| unsafe { spx_cuts_options::read(given.cuts) })
                .transpose()?,
            merging: match cfg!(feature = "hierarchy") {
                true => enumerator(given.merging, Status::Option)?,
                false => Merging::Even,
            },
            execution: Execution {
                threads: given.threads,
                parallel_for: given.parallel_for.map(|_| parallel_for),
                progress: given.progress.map(|_| progress),
                vectors: enumerator(given.vectors, Status::Option)?,
            },
        };
        call(&options, buffers)
    }
}
