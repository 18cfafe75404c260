//! The stages of the network and their weights. `tools/train/network.py` lists the same layers.

/// Channels are stored and computed in blocks of this many.
pub(super) const BLOCK: usize = 16;

/// One block of channels at one position.
pub(super) type Block = [i16; BLOCK];

/// The weights from one pair of inputs to a block of outputs, as `[output][input]`.
pub(super) type PairWeights = [i8; 2 * BLOCK];

/// The weights from three adjacent blocks of inputs to a block of outputs.
pub(super) type RowWeights = [PairWeights; 3 * BLOCK / 2];

static WEIGHTS: &[u8; OFFSETS[COUNT] + 256] = include_bytes!("weights.bin");

/// What a stage makes of the one before it.
#[derive(Clone, Copy)]
pub(super) enum Operation {
    /// Describes 2x2 cells of pixels.
    Describe,
    /// A 3x3 convolution with zeros outside the image.
    Convolve { stride: i32, rectify: bool },
    /// Enlarges twice, adds an earlier stage, and rectifies.
    Merge { skip: usize },
}

#[derive(Clone, Copy)]
pub(super) struct Stage {
    pub operation: Operation,
    pub blocks: usize,
    /// One position covers `1 << scale` pixels each way.
    pub scale: u32,
}

const fn convolve(channels: usize, scale: u32, stride: i32, rectify: bool) -> Stage {
    Stage { operation: Operation::Convolve { stride, rectify }, blocks: channels / BLOCK, scale }
}

const fn merge(channels: usize, scale: u32, skip: usize) -> Stage {
    Stage { operation: Operation::Merge { skip }, blocks: channels / BLOCK, scale }
}

pub(super) const COUNT: usize = 17;
pub(super) const HEAD: usize = COUNT - 1;

pub(super) const STAGES: [Stage; COUNT] = [
    Stage { operation: Operation::Describe, blocks: 1, scale: 1 },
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

/// Where each stage starts in the weights file, and where the last one ends.
const OFFSETS: [usize; COUNT + 1] = {
    let mut offsets = [0; COUNT + 1];
    let mut index = 1;
    while index < COUNT {
        offsets[index + 1] = offsets[index];
        if let Operation::Convolve { .. } = STAGES[index].operation {
            let weights = 3 * STAGES[index - 1].blocks * size_of::<RowWeights>();
            offsets[index + 1] += 1 + STAGES[index].blocks * (4 * BLOCK + weights);
        }
        index += 1;
    }
    offsets
};

impl Stage {
    /// The positions along a side of so many pixels.
    pub const fn side(self, pixels: usize) -> i32 {
        pixels.div_ceil(1 << self.scale) as i32
    }

    /// The first and last position of the stage before that `position` reads, along either axis.
    pub const fn reads(self, position: i32) -> (i32, i32) {
        match self.operation {
            Operation::Describe => (position, position),
            Operation::Convolve { stride, .. } => (stride * position - 1, stride * position + 1),
            Operation::Merge { .. } => (position >> 1, position >> 1),
        }
    }
}

/// The part of a convolution that gives one block of outputs.
pub(super) struct Filter {
    pub shift: u32,
    pub biases: [i32; BLOCK],
    /// As `[row][input block]`.
    pub weights: &'static [RowWeights],
}

impl Filter {
    pub fn of(stage: usize, block: usize) -> Self {
        let bytes = &WEIGHTS[OFFSETS[stage]..OFFSETS[stage + 1]];
        let (biases, weights) = bytes[1..].split_at(4 * BLOCK * STAGES[stage].blocks);
        let biases = &biases.as_chunks().0[block * BLOCK..][..BLOCK];
        let count = 3 * STAGES[stage - 1].blocks;
        Self {
            shift: bytes[0].into(),
            biases: core::array::from_fn(|output| i32::from_le_bytes(biases[output])),
            weights: &bytemuck::cast_slice(weights)[block * count..][..count],
        }
    }
}

/// The output byte for each step of the logit.
pub(super) fn curve() -> &'static [u8; 256] {
    &WEIGHTS[OFFSETS[COUNT]..].as_chunks().0[0]
}
