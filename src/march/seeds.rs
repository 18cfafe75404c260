//! The first seeds on a grid (section 2.3).

use super::Grid;
use crate::regions::Sites;

/// Fills `seeds` with distinct open vertices, of which there are `valid`, and no fewer than seeds.
pub(crate) fn spread<const AXES: usize>(
    grid: &Grid<AXES>,
    open: &[u8],
    valid: usize,
    seeds: &mut [u32],
) {
    let first = grid.vertex([0; 3]);
    let spacing = core::array::from_fn(|axis| grid.spacing.get(axis).copied().unwrap_or(1.0));
    let steps = core::array::from_fn(|axis| grid.steps.get(axis).copied().unwrap_or(0));
    Sites { shape: grid.shape, spacing, steps, open: &open[first..], count: valid }.spread(seeds);
    seeds.iter_mut().for_each(|seed| *seed += first as u32);
}

/// Moves each seed to the vertex of least `roughness` among the open ones in the 3x3 (or 3x3x3)
/// around it that hold no other seed. `open` is left as it was.
#[inline(always)]
pub(crate) fn settle<const AXES: usize>(
    grid: &Grid<AXES>,
    open: &mut [u8],
    seeds: &mut [u32],
    roughness: impl Fn(usize) -> u32,
) {
    seeds.iter().for_each(|&seed| open[seed as usize] = 0);
    let corner: usize = grid.steps.iter().sum();
    for seed in seeds.iter_mut() {
        let key = |roughness: u32, vertex: usize| u64::from(roughness) << 32 | vertex as u64;
        // A tie keeps the seed where it is.
        let mut best = key(roughness(*seed as usize), 0);
        for index in 0..3_usize.pow(AXES as u32) {
            let offset: usize =
                (0..AXES).map(|axis| index / 3_usize.pow(axis as u32) % 3 * grid.steps[axis]).sum();
            let vertex = (*seed as usize + offset).wrapping_sub(corner);
            if open.get(vertex) == Some(&1) {
                best = best.min(key(roughness(vertex), vertex));
            }
        }
        if best as u32 != 0 {
            (open[*seed as usize], open[best as u32 as usize]) = (1, 0);
            *seed = best as u32;
        }
    }
    seeds.iter().for_each(|&seed| open[seed as usize] = 1);
}
