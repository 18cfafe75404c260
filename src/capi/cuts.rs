//! The settings of `cuts` in C.

use crate::{CutsOptions, Result};

/// The settings that only `SPX_METHOD_CUTS` takes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct spx_cuts_options {
    /// The size of this struct, as the caller compiled it.
    pub size: usize,
}

impl spx_cuts_options {
    pub(super) unsafe fn read(_options: *const Self) -> Result<CutsOptions> {
        Ok(CutsOptions)
    }
}
