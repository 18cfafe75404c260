//! The colour term, Phi of equation 2.
//!
//! Along each stretch of the first cut, either side is modelled as a round Gaussian about its
//! mean colour. Only the difference between a pixel's two values of Phi matters to the cut.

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
        let mut spread = LEAST_SPREAD;
        for channel in 0..features.channels {
            let value = |member: &Member| {
                features.at(member.at[0] as usize, member.at[1] as usize, channel)
            };
            let (mut sum, mut inner_sum, mut squares) = (0, 0, 0);
            for member in &*stretch {
                let value = u32::from(value(member));
                (sum, inner_sum, squares) =
                    (sum + value, inner_sum + value * member.inner, squares + value * value);
            }
            let means = [inner_sum as f32 / inner as f32, (sum - inner_sum) as f32 / outer as f32];
            let (gap, middle) = (means[0] - means[1], (means[0] + means[1]) / 2.0);
            let mean = sum as f32 / stretch.len() as f32;
            spread += (squares as f32 / stretch.len() as f32 - mean * mean).max(0.0);
            stretch
                .iter_mut()
                .for_each(|member| member.lean += gap * (f32::from(value(member)) - middle));
        }
        stretch.iter_mut().for_each(|member| member.lean = (member.lean / spread).clamp(-1.0, 1.0));
    }
}
