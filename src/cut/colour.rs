//! The colour term, Phi of equation 2.
//!
//! Along each stretch of the first cut, either side is modelled as a round Gaussian about its
//! mean colour. Only the difference between a pixel's two values of Phi matters to the cut.

use crate::floats::clamp;
use crate::image::Planes;

/// The pixels that share a pair of models. One pair for a whole segment would know too little.
const STRETCH: usize = 128;
/// The variance that noise is assumed to add, in squared feature levels.
const LEAST_SPREAD: f32 = 30.0;

/// A pixel of the band.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Member {
    pub at: [u32; 2],
    /// 1 if the first cut puts it on the inner side, or else 0.
    pub inner: u32,
    /// What its capacities are multiplied by.
    pub weight: f32,
    /// Phi on the outer side less Phi on the inner side, from -1 to 1.
    pub lean: f32,
}

/// Fills in `lean`, which is 0, for members in the order of the cut.
pub(super) fn lean_by_colour(members: &mut [Member], features: &Planes<'_>) {
    let stretches = members.len().div_ceil(STRETCH).max(1);
    for stretch in members.chunks_mut(members.len().div_ceil(stretches).max(1)) {
        let inner = stretch.iter().map(|member| member.inner).sum::<u32>();
        let outer = stretch.len() as u32 - inner;
        if inner == 0 || outer == 0 {
            continue;
        }
        // Arrays of their own let the loops run in vectors.
        let (mut pixels, mut sides) = ([0; STRETCH], [0; STRETCH]);
        for ((pixel, side), member) in pixels.iter_mut().zip(&mut sides).zip(&*stretch) {
            let [x, y] = member.at.map(|along| along as usize);
            (*pixel, *side) =
                (y * features.channels * features.shape.width + x, member.inner as u8);
        }
        let (mut spread, mut values, mut leans) = (LEAST_SPREAD, [0; STRETCH], [0.0; STRETCH]);
        let values = &mut values[..stretch.len()];
        for channel in 0..features.channels {
            let plane = &features.bytes[channel * features.shape.width..];
            values.iter_mut().zip(&pixels).for_each(|(value, &pixel)| *value = plane[pixel]);
            let (mut sum, mut inner_sum, mut squares) = (0, 0, 0);
            for (&value, &side) in values.iter().zip(&sides) {
                let value = u16::from(value);
                (sum, inner_sum) = (sum + value, inner_sum + value * u16::from(side));
                squares += u32::from(value * value);
            }
            let means =
                [f32::from(inner_sum) / inner as f32, f32::from(sum - inner_sum) / outer as f32];
            let (gap, middle) = (means[0] - means[1], (means[0] + means[1]) / 2.0);
            let mean = f32::from(sum) / stretch.len() as f32;
            spread += (squares as f32 / stretch.len() as f32 - mean * mean).max(0.0);
            for (lean, &value) in leans.iter_mut().zip(&*values) {
                *lean += gap * (f32::from(value) - middle);
            }
        }
        for (member, lean) in stretch.iter_mut().zip(leans) {
            member.lean = clamp(lean / spread, -1.0, 1.0);
        }
    }
}
