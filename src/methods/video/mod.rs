//! Video: each frame starts from the last, so that a label stays with its surface.

mod frame;

use super::dispatch::with_recipe;
use super::pipeline::{Needs, Pipeline, Preset};
use super::{Job, Options, Preparation, Problem};
use crate::error::{Result, Status, fit_output};
use crate::image::Image;
use crate::track::{Memory, Tracker};
use crate::workspace::{self, Arena};

/// The settings and the sizes of a sequence.
struct Sequence {
    problem: Problem,
    preset: Preset,
    /// All but a depth map, which flickers, and may be missing from any frame.
    tracked_channels: usize,
    needs: Needs,
}

struct Buffers<'a> {
    tracker: Tracker<'a>,
    /// The features of the cells, with their noise held still.
    steadied: &'a mut [u8],
    preparation: Preparation<'a>,
}

impl Sequence {
    fn new(image: &Image<'_>, options: &Options<'_>) -> Result<Self> {
        Status::NotBuilt.unless(cfg!(feature = "video"))?;
        with_recipe(image, options, |recipe| {
            let preset = recipe.preset().ok_or(Status::WrongMethod)?;
            let problem = *recipe.problem();
            Ok(Self {
                problem,
                preset,
                tracked_channels: image.value_channels(),
                needs: Pipeline::needs(&problem, preset),
            })
        })
    }

    fn buffers_in<'a>(&'a self, arena: &mut Arena<'a>, image: &Image<'_>) -> Buffers<'a> {
        let Problem { channels, count, .. } = self.problem;
        let Needs { scratch, cells, regions } = self.needs;
        let balancing = Job::balance_size(&self.problem);
        Buffers {
            tracker: Tracker::new_in(arena, self.tracked_channels, [count, regions], cells),
            steadied: arena.take_each(cells, channels),
            preparation: Preparation::new_in(arena, image, &self.problem, scratch.max(balancing)),
        }
    }

    /// A mask may come at any frame, and the smallest needs a cell for each pixel.
    fn state_size(&self) -> Result<usize> {
        let Problem { shape, count, .. } = self.problem;
        let cells = if cfg!(feature = "masks") { shape.pixels() } else { self.needs.cells };
        workspace::size(|arena| Memory::new_in(arena, self.tracked_channels, count, cells))
    }

    fn workspace_size(&self, image: &Image<'_>) -> Result<usize> {
        workspace::size(|arena| self.buffers_in(arena, image))
    }

    /// What a state must agree on to belong to this sequence.
    fn key(&self, image: &Image<'_>) -> [u32; 6] {
        let Problem { shape, count, .. } = self.problem;
        let kind = (image.format as usize) << 8 | image.samples.sample as usize;
        [shape.width, shape.height, shape.depth, self.tracked_channels, kind, count]
            .map(|value| value as u32)
    }
}

/// The bytes of state that a sequence of such frames needs.
pub fn state_size(image: &Image<'_>, options: &Options<'_>) -> Result<usize> {
    Sequence::new(image, options)?.state_size()
}

/// The bytes of workspace that [`segment_frame`] needs.
pub fn workspace_size(image: &Image<'_>, options: &Options<'_>) -> Result<usize> {
    Sequence::new(image, options)?.workspace_size(image)
}

/// Segments the next frame with `Fast` or `Accurate`, and returns the number of regions.
///
/// `state` is all zeros before the first frame, and is then left to this function. A failed call
/// does not change it. `renewed` gets 1 for each label that is on a new surface, and otherwise 0.
pub fn segment_frame(
    image: &Image<'_>,
    options: &Options<'_>,
    workspace: &mut [u8],
    state: &mut [u8],
    labels: &mut [i32],
    renewed: Option<&mut [u8]>,
) -> Result<usize> {
    let sequence = Sequence::new(image, options)?;
    let (problem, shape) = (&sequence.problem, image.shape);
    let mut arena = Arena::checked(workspace, sequence.workspace_size(image)?)?;
    // A state in use that is too short was sized for something else.
    let needed = sequence.state_size()?;
    Status::Sequence.unless(state.len() >= needed || state.iter().all(|&byte| byte == 0))?;
    let state = fit_output(state, needed)?;
    let labels = fit_output(labels, shape.pixels())?;
    let renewed = renewed.map(|renewed| fit_output(renewed, problem.count)).transpose()?;

    let Buffers { mut tracker, steadied, preparation } = sequence.buffers_in(&mut arena, image);
    tracker.memory.load(state, sequence.key(image))?;
    let (job, scratch) = preparation.run(image, options, tracker.memory.scales)?;
    job.check_pieces()?;
    if job.count == 0 {
        labels.fill(-1);
        tracker.memory.forget_cells();
    } else {
        frame::run(&job, sequence.preset, &mut tracker, steadied, scratch, labels)?;
    }
    for (label, renewed) in renewed.unwrap_or_default().iter_mut().enumerate() {
        *renewed = u8::from(label < job.count && tracker.is_renewed(label));
    }
    tracker.memory.save(state);
    Ok(job.count)
}
