//! The settings of `ergc` in C.

use super::buffers::Buffers;
use crate::{ErgcOptions, Result, Shape};

/// The settings that only `SPX_METHOD_ERGC` takes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct spx_ergc_options {
    /// The size of this struct, as the caller compiled it.
    pub size: usize,
}

impl spx_ergc_options {
    pub(super) unsafe fn read<'a>(
        _options: *const Self,
        _shape: Shape,
        _buffers: &mut Buffers,
    ) -> Result<ErgcOptions<'a>> {
        Ok(ErgcOptions::default())
    }
}
