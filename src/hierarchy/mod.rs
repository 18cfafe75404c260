//! Hierarchies of regions, as plain arrays.

/// One step up a hierarchy.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Merge {
    /// The nodes that join. Below the count they are regions; merge `i` makes node `count + i`.
    pub nodes: [i32; 2],
    /// The strength of the boundary between them. It never falls from one merge to the next.
    pub height: f32,
}
