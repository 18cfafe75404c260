//! A network as a value: its stages, and where their weights are.

/// Channels are stored and computed in blocks of this many.
pub(super) const BLOCK: usize = 16;

/// One block of channels at one position.
pub(super) type Block = [u8; BLOCK];

/// The byte that stands for 0 in a value that may be negative.
pub(super) const MIDDLE: u8 = 128;

/// The weights from four inputs to a block of outputs, as `[output][input]`.
pub(super) type QuadWeights = [i8; 4 * BLOCK];

/// The weights from three adjacent blocks of inputs to a block of outputs, as `[quad][column]`.
pub(super) type RowWeights = [[QuadWeights; 3]; BLOCK / 4];

/// What a stage makes of the one before it.
#[derive(Clone, Copy)]
pub(super) enum Operation {
    /// Describes 2x2 cells of pixels.
    Describe,
    /// A 3x3 convolution with zeros outside the image. Limiting its output to a byte rectifies it,
    /// unless the biases hold [`MIDDLE`], as they do before a merge and in the last stage.
    Convolve { stride: i32 },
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

pub(super) const fn describe() -> Stage {
    Stage { operation: Operation::Describe, blocks: 1, scale: 1 }
}

pub(super) const fn convolve(channels: usize, scale: u32, stride: i32) -> Stage {
    Stage { operation: Operation::Convolve { stride }, blocks: channels / BLOCK, scale }
}

pub(super) const fn merge(channels: usize, scale: u32, skip: usize) -> Stage {
    Stage { operation: Operation::Merge { skip }, blocks: channels / BLOCK, scale }
}

impl Stage {
    /// The positions along a side of so many pixels.
    pub const fn side(self, pixels: usize) -> i32 {
        pixels.div_ceil(1 << self.scale) as i32
    }

    /// The first and last position of the stage before that `position` reads, along either axis.
    pub const fn reads(self, position: i32) -> (i32, i32) {
        match self.operation {
            Operation::Describe => (position, position),
            Operation::Convolve { stride } => (stride * position - 1, stride * position + 1),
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

/// The most stages that a network may have.
pub(super) const MAX_STAGES: usize = 20;
/// The weights end in the output byte for each step of the logit.
const CURVE_STEPS: usize = 256;

/// The stages of a network, and one set of weights for them.
pub(crate) struct Network {
    pub(super) stages: &'static [Stage],
    weights: &'static [u8],
    /// Where each stage starts in the weights, and where the last one ends.
    offsets: [usize; MAX_STAGES + 1],
    /// The rows that each stage keeps: three for a convolution, and more where a skip connection
    /// waits for the coarser stages.
    pub(super) depths: [usize; MAX_STAGES],
}

impl Network {
    /// In a constant, weights that do not suit the stages fail the build.
    pub(super) const fn new(stages: &'static [Stage], weights: &'static [u8]) -> Self {
        let (mut offsets, mut depths) = ([0; MAX_STAGES + 1], [3; MAX_STAGES]);
        depths[0] = rows_in_flight(stages, 0, stages.len() - 1);
        let mut index = 1;
        while index < stages.len() {
            offsets[index + 1] = offsets[index];
            match stages[index].operation {
                Operation::Describe => {}
                Operation::Convolve { .. } => {
                    let filter = 3 * stages[index - 1].blocks * size_of::<RowWeights>();
                    offsets[index + 1] += 1 + stages[index].blocks * (4 * BLOCK + filter);
                }
                Operation::Merge { skip } => depths[skip] = rows_in_flight(stages, skip, index),
            }
            index += 1;
        }
        assert!(weights.len() == offsets[stages.len()] + CURVE_STEPS);
        Self { stages, weights, offsets, depths }
    }

    /// The last stage.
    pub(super) fn head(&self) -> usize {
        self.stages.len() - 1
    }

    pub(super) fn filter(&self, stage: usize, block: usize) -> Filter {
        let bytes = &self.weights[self.offsets[stage]..self.offsets[stage + 1]];
        let (biases, weights) = bytes[1..].split_at(4 * BLOCK * self.stages[stage].blocks);
        let biases = &biases.as_chunks().0[block * BLOCK..][..BLOCK];
        let count = 3 * self.stages[stage - 1].blocks;
        Filter {
            shift: bytes[0].into(),
            biases: core::array::from_fn(|output| i32::from_le_bytes(biases[output])),
            weights: &bytemuck::cast_slice(weights)[block * count..][..count],
        }
    }

    pub(super) fn curve(&self) -> &'static [u8; CURVE_STEPS] {
        &self.weights[self.offsets[self.stages.len()]..].as_chunks().0[0]
    }
}

/// The most rows of stage `early`, from some row on, that precede the same row of stage `late`.
const fn rows_in_flight(stages: &[Stage], early: usize, late: usize) -> usize {
    let (mut most, mut row) = (0, 0);
    while row < 16 {
        let (mut stage, mut last) = (late, row);
        while stage > early {
            last = stages[stage].reads(last).1;
            stage -= 1;
        }
        if last - row + 1 > most {
            most = last - row + 1;
        }
        row += 1;
    }
    most as usize
}
