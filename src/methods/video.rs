//! Video: each frame starts from the last, so that a label stays with its surface.

use super::{Options, Preparation, Problem, fast};
use crate::error::{Result, Status, fit_output};
use crate::image::Image;
use crate::track::{Memory, Tracker};
use crate::workspace::{self, Arena};

/// The sizes of a sequence.
struct Sequence {
    problem: Problem,
    cells: usize,
    most_regions: usize,
    scratch: u64,
}

impl Sequence {
    fn new(image: &Image<'_>, options: &Options<'_>) -> Result<Self> {
        let problem = Problem::tracked(image, options)?;
        let (cells, most_regions) = fast::most_cells_and_regions(&problem);
        Ok(Self { problem, cells, most_regions, scratch: fast::scratch_size(&problem) })
    }

    fn carve<'a>(
        &'a self,
        arena: &mut Arena<'a>,
        image: &Image<'_>,
    ) -> (Tracker<'a>, Preparation<'a>) {
        let Problem { channels, count, .. } = self.problem;
        let tracker = Tracker::carve(arena, channels, count, self.most_regions, self.cells);
        (tracker, Preparation::carve(arena, image, &self.problem, self.scratch))
    }

    fn state_size(&self) -> Result<usize> {
        workspace::size(|arena| {
            Memory::carve(arena, self.problem.channels, self.problem.count, self.cells)
        })
    }

    fn workspace_size(&self, image: &Image<'_>) -> Result<usize> {
        workspace::size(|arena| self.carve(arena, image))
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

    let (mut tracker, preparation) = sequence.carve(&mut arena, image);
    let kind = (image.format as usize) << 8 | image.samples.sample as usize;
    let key = [
        shape.width,
        shape.height,
        shape.depth,
        problem.channels,
        kind,
        problem.count,
        sequence.cells,
    ];
    tracker.memory.load(state, key.map(|value| value as u32))?;
    let (job, scratch) = preparation.run(image, options, tracker.memory.maps)?;
    job.check_pieces()?;
    if job.count == 0 {
        labels.fill(-1);
        tracker.memory.forget_cells();
    } else {
        fast::run(&job, scratch, labels, Some(&mut tracker))?;
    }
    for (label, renewed) in renewed.unwrap_or_default().iter_mut().enumerate() {
        *renewed = u8::from(label < job.count && tracker.origins[label] < 0);
    }
    tracker.memory.save(state);
    Ok(job.count)
}
