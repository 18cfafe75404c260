use super::network::{BLOCK, Block, Filter, MIDDLE, Operation};
use super::stream::STRIP_WIDTH;
use super::*;
use crate::{Execution, Status, Vectors};
use alloc::{vec, vec::Vec};
use fearless_simd::{Level, dispatch};

fn edges_of(features: &Planes<'_>, execution: &Execution<'_>, dirt: u8) -> Result<Vec<u8>> {
    let shape = features.shape;
    let mut workspace = vec![dirt; scratch_size(shape, execution.threads) as usize];
    let scratch =
        Scratch::new_in(&mut Arena::new(&mut workspace), &PICTURES, shape, execution.threads);
    let mut bytes = vec![dirt; 2 * shape.pixels()];
    let mut edges = PlanesMut { bytes: &mut bytes, shape, channels: 2 };
    predict(&PICTURES, features, &mut edges, scratch, &execution.runner())?;
    Ok(bytes)
}

fn scratch_size(shape: Shape, workers: usize) -> u64 {
    Arena::measure(|arena| Scratch::new_in(arena, &PICTURES, shape, workers))
}

/// The trainer's features and its edges for them.
fn fixture() -> (Shape, Vec<u8>, Vec<u8>) {
    let file = match cfg!(feature = "open-weights") {
        true => include_bytes!("../../../tests/fixtures/model-open.pgm"),
        false => include_bytes!("../../../tests/fixtures/model-wide.pgm"),
    };
    let shape = Shape::image(101, 70);
    let rows = file.strip_prefix(b"P5 505 70 255\n").unwrap().chunks(5 * shape.width);
    let (features, edges): (Vec<_>, Vec<_>) = rows.map(|row| row.split_at(3 * shape.width)).unzip();
    (shape, features.concat(), edges.concat())
}

/// The fixture's photo, repeated and with a little noise, so that few outputs saturate.
fn picture(shape: Shape) -> Vec<u8> {
    let (small, bytes, _) = fixture();
    let photo = Planes { bytes: &bytes, shape: small, channels: 3 };
    let mut random = fastrand::Rng::with_seed(1);
    let sample = |index: usize| {
        let (x, row) = (index % shape.width, index / shape.width);
        let value = photo.at((x + 40) % small.width, (row / 3 + 20) % small.height, row % 3);
        value.saturating_add(random.u8(..4))
    };
    (0..3 * shape.pixels()).map(sample).collect()
}

/// The positions of one stage over the whole image, with a margin of one.
struct Map {
    sides: [i32; 2],
    blocks: usize,
    values: Vec<Block>,
}

impl Map {
    fn index(&self, x: i32, y: i32, block: usize) -> usize {
        ((y + 1) * (self.sides[0] + 2) + x + 1) as usize * self.blocks + block
    }

    fn at(&self, x: i32, y: i32, block: usize) -> Block {
        self.values[self.index(x, y, block)]
    }
}

fn plain_block(maps: &[Map], x: i32, y: i32, block: usize) -> Block {
    let source = &maps[maps.len() - 1];
    match PICTURES.stages[maps.len()].operation {
        Operation::Describe => unreachable!(),
        Operation::Convolve { stride } => {
            let Filter { shift, biases: mut sums, weights } = PICTURES.filter(maps.len(), block);
            for (index, weights) in weights.iter().enumerate() {
                let row = stride * y - 1 + (index / source.blocks) as i32;
                let inputs =
                    [-1, 0, 1].map(|dx| source.at(stride * x + dx, row, index % source.blocks));
                for (quad, columns) in weights.iter().enumerate() {
                    for (inputs, weights) in inputs.iter().zip(columns) {
                        for (lane, &weight) in weights.iter().enumerate() {
                            sums[lane / 4] +=
                                i32::from(weight) * i32::from(inputs[4 * quad + lane % 4]);
                        }
                    }
                }
            }
            sums.map(|sum| (sum >> shift).clamp(0, 255) as u8)
        }
        Operation::Merge { skip } => {
            let coarse = source.at(x / 2, y / 2, block);
            let skip = maps[skip].at(x, y, block);
            core::array::from_fn(|lane| {
                (i16::from(coarse[lane]) - i16::from(MIDDLE) + i16::from(skip[lane])).clamp(0, 255)
                    as u8
            })
        }
    }
}

/// The network one whole stage after another, without strips or rings.
fn plain_edges(features: &Planes<'_>) -> Vec<u8> {
    let Shape { width, height, .. } = features.shape;
    let mut maps: Vec<Map> = Vec::new();
    for stage in PICTURES.stages {
        let sides @ [columns, rows] = [stage.side(width), stage.side(height)];
        let values = vec![[0; BLOCK]; ((columns + 2) * (rows + 2)) as usize * stage.blocks];
        let mut map = Map { sides, blocks: stage.blocks, values };
        if maps.is_empty() {
            for (y, row) in (-1..).zip(map.values.chunks_mut(columns as usize + 2)) {
                dispatch!(Level::baseline(), simd => cells::describe(simd, features, [-1, y], row));
            }
        } else {
            for (x, y) in (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))) {
                for block in 0..stage.blocks {
                    let index = map.index(x, y, block);
                    map.values[index] = plain_block(&maps, x, y, block);
                }
            }
        }
        maps.push(map);
    }
    let mut edges = vec![0; 2 * width * height];
    for (y, rows) in (0..).zip(edges.chunks_mut(4 * width)) {
        let [head, described] = [&maps[maps.len() - 1], &maps[0]]
            .map(|map| &map.values[map.index(0, y, 0)..][..width.div_ceil(2)]);
        dispatch!(Level::baseline(), simd => cells::emit(simd, PICTURES.curve(), head, described, [0, width], rows));
        rows.chunks_mut(2 * width).for_each(|row| row[width - 1] = 0);
    }
    edges[(2 * height - 1) * width..].fill(0);
    edges
}

/// Every vector level, each with its own bands and dirt, must give the plain network's output.
fn assert_matches_plain(features: &Planes<'_>) {
    let expected = plain_edges(features);
    let variants = [(1, 0x00), (2, 0x7f), (3, 0x80), (7, 0xff)];
    for (vectors, (threads, dirt)) in Vectors::ALL.into_iter().zip(variants) {
        let execution = Execution { vectors, threads, ..Execution::default() };
        let edges = edges_of(features, &execution, dirt).unwrap();
        assert!(edges == expected, "{:?} with {execution:?}", features.shape);
    }
}

fn assert_shape_matches_plain(width: usize, height: usize) {
    let shape = Shape::image(width, height);
    assert_matches_plain(&Planes { bytes: &picture(shape), shape, channels: 3 });
}

#[test]
fn equals_the_trainer_at_every_vector_level() {
    let (shape, bytes, expected) = fixture();
    let features = Planes { bytes: &bytes, shape, channels: 3 };
    assert!(plain_edges(&features) == expected);
    for vectors in Vectors::ALL {
        let execution = Execution { vectors, ..Execution::default() };
        assert!(edges_of(&features, &execution, 0xa5).unwrap() == expected, "{vectors:?}");
    }
}

#[test]
fn small_images_match_the_plain_network() {
    for side in 1..=50 {
        for other in [1, 2, 5] {
            assert_shape_matches_plain(side, other);
            assert_shape_matches_plain(other, side);
        }
    }
}

#[test]
fn strips_leave_no_seams() {
    for width in [STRIP_WIDTH - 1, STRIP_WIDTH, STRIP_WIDTH + 1, 3 * STRIP_WIDTH + 70] {
        assert_shape_matches_plain(width, 3);
    }
    assert_shape_matches_plain(STRIP_WIDTH + 90, MIN_BAND_ROWS + 9);
}

#[test]
fn bands_leave_no_seams() {
    for height in (MIN_BAND_ROWS - 1..MIN_BAND_ROWS + 3).chain((129..330).step_by(5)) {
        assert_shape_matches_plain(9, height);
    }
}

#[test]
fn extreme_colours_match_the_plain_network() {
    let shape = Shape::image(45, 37);
    let mut random = fastrand::Rng::with_seed(2);
    let bytes: Vec<u8> = (0..3 * shape.pixels()).map(|_| 255 * random.u8(..2)).collect();
    assert_matches_plain(&Planes { bytes: &bytes, shape, channels: 3 });
}

#[test]
fn grey_is_colour_without_chroma() {
    let (shape, mut colour, _) = fixture();
    let mut grey = Vec::new();
    for row in colour.chunks_mut(3 * shape.width) {
        grey.extend_from_slice(&row[..shape.width]);
        row[shape.width..].fill(128);
    }
    let [grey, colour] = [(&grey, 1), (&colour, 3)].map(|(bytes, channels)| {
        edges_of(&Planes { bytes, shape, channels }, &Execution::default(), 0).unwrap()
    });
    assert!(grey == colour);
}

#[test]
fn a_step_peaks_on_its_own_pair() {
    let shape = Shape::image(96, 96);
    for step in 40..56 {
        for (axis, across) in [1, shape.width].into_iter().enumerate() {
            let shade = |index| if index / across % 96 <= step { 70 } else { 150 };
            let bytes: Vec<u8> = (0..shape.pixels()).map(shade).collect();
            let features = Planes { bytes: &bytes, shape, channels: 1 };
            let bytes = edges_of(&features, &Execution::default(), 0).unwrap();
            let edges = Planes { bytes: &bytes, shape, channels: 2 };
            let at = |i| if axis == 0 { edges.at(i, 48, 0) } else { edges.at(48, i, 1) };
            assert!(at(step) > 150 && at(step - 20) < 30, "step {step}, axis {axis}");
            assert!((0..96).all(|i| i == step || at(i) < at(step)), "step {step}, axis {axis}");
        }
    }
}

#[test]
fn real_threads_change_nothing() {
    let shape = Shape::image(60, 300);
    let features = Planes { bytes: &picture(shape), shape, channels: 3 };
    let spawn = |count, task: &(dyn Fn(usize) + Sync)| {
        std::thread::scope(|scope| {
            (0..count).for_each(|index| drop(scope.spawn(move || task(index))))
        });
    };
    let threaded = Execution { threads: 4, parallel_for: Some(&spawn), ..Execution::default() };
    assert!(edges_of(&features, &threaded, 1) == edges_of(&features, &Execution::default(), 2));
}

#[test]
fn cancellation_is_reported() {
    let (shape, bytes, _) = fixture();
    let execution = Execution { progress: Some(&|_| false), ..Execution::default() };
    let outcome = edges_of(&Planes { bytes: &bytes, shape, channels: 3 }, &execution, 0);
    assert_eq!(outcome, Err(Status::Cancelled.into()));
}

#[test]
fn scratch_is_bounded() {
    assert!(scratch_size(Shape::image(20_000, 10_000), 1) < 1_300_000);
    assert!(scratch_size(Shape::image(32, 32), 64) < 100_000);
}

#[test]
#[ignore = "prints timings; run it with --release --nocapture"]
fn timings() {
    for shape in [Shape::image(481, 321), Shape::image(1920, 1080)] {
        let features = Planes { bytes: &picture(shape), shape, channels: 3 };
        std::println!("{shape:?}: {} bytes of scratch", scratch_size(shape, 1));
        for vectors in Vectors::ALL {
            let execution = Execution { vectors, ..Execution::default() };
            let time = |_| {
                let start = std::time::Instant::now();
                edges_of(&features, &execution, 0).unwrap();
                start.elapsed()
            };
            std::println!("  {vectors:?}: {:.1?}", (0..10).map(time).min().unwrap());
        }
    }
}
