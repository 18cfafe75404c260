//! The network that ships. `tools/train/network.py` lists the same layers.

use super::network::{Network, Stage, convolve, describe, merge};

/// For colour and grey pictures.
pub(crate) static PICTURES: Network = Network::new(&STAGES, WEIGHTS);

#[cfg(feature = "open-weights")]
const WEIGHTS: &[u8] = include_bytes!("open.bin");
#[cfg(not(feature = "open-weights"))]
const WEIGHTS: &[u8] = include_bytes!("wide.bin");

/// A U over four scales. The arguments are the channels and the scale, and then the stride or
/// the stage to add.
const STAGES: [Stage; 17] = [
    describe(),
    convolve(16, 1, 1),
    convolve(16, 1, 1),
    convolve(32, 2, 2),
    convolve(32, 2, 1),
    convolve(32, 3, 2),
    convolve(48, 3, 1),
    convolve(48, 4, 2),
    convolve(48, 4, 1),
    convolve(48, 4, 1),
    merge(48, 3, 6),
    convolve(32, 3, 1),
    merge(32, 2, 4),
    convolve(16, 2, 1),
    merge(16, 1, 2),
    convolve(16, 1, 1),
    convolve(16, 1, 1),
];
