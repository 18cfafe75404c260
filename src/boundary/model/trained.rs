//! The networks that ship. `tools/train/network.py` lists the same layers.

use super::network::{Network, Stage, convolve, describe, merge};

/// For colour and grey pictures.
pub(crate) static PICTURES: Network = Network::new(&STAGES, include_bytes!("weights.bin"));

/// A U over four scales. The arguments are the channels and the scale, and then the stride and
/// whether to rectify, or the stage to add.
const STAGES: [Stage; 17] = [
    describe(),
    convolve(16, 1, 1, true),
    convolve(16, 1, 1, true),
    convolve(32, 2, 2, true),
    convolve(32, 2, 1, true),
    convolve(32, 3, 2, true),
    convolve(48, 3, 1, true),
    convolve(48, 4, 2, true),
    convolve(48, 4, 1, true),
    convolve(48, 4, 1, false),
    merge(48, 3, 6),
    convolve(32, 3, 1, false),
    merge(32, 2, 4),
    convolve(16, 2, 1, false),
    merge(16, 1, 2),
    convolve(16, 1, 1, true),
    convolve(16, 1, 1, false),
];
