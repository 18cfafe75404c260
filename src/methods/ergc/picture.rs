//! The potentials on a picture or a volume (section 4.1): colour (equation 3) or gradient, with
//! edges (equation 13), or edges alone; and the spatial constraint (equation 12).

use super::{ErgcPotential, Job, Problem};
use crate::defaults::DEFAULT_COMPACTNESS;
use crate::grow::CostField;
use crate::image::LAB_LEVELS;
use crate::march::{ColourPotential, Domain, Front, Grid, Potential, Samples};
use crate::regions::Means;
use crate::workspace::Arena;
use fearless_simd::{Level, dispatch, prelude::*};

/// Feature levels to a unit of CIELAB.
const LEVELS: f32 = LAB_LEVELS;
/// What a potential of 1 in the paper's units comes to in squared levels.
pub(super) const UNIT: f32 = LEVELS * LEVELS;
/// Added to every potential, so that times do not all tie where the picture is flat. It is about
/// the variance that rounding to feature levels adds.
const FLOOR: f32 = 0.25 * UNIT;
/// Keeps the square of a potential finite.
const CEILING: f32 = 1e12;
/// The small constant of equation 13.
const EPSILON: f32 = 0.003;

/// The potential of a certain boundary, when only edges count. Even a faint one then outweighs
/// the length of a path.
const WALL: f32 = FLOOR * 1e6;

/// The compactness that gives the paper's m = 10.
pub(super) const PAPER_COMPACTNESS: f32 = 0.5;

/// The m of equation 12: 0 up to the default compactness, and 7290 at 1.
fn constraint(compactness: f32) -> f32 {
    let excess =
        (compactness - DEFAULT_COMPACTNESS).max(0.0) / (PAPER_COMPACTNESS - DEFAULT_COMPACTNESS);
    let cube = excess * excess * excess;
    10.0 * cube * cube
}

/// The gradients, the edges and the peaks are empty when they are not in use.
pub(super) struct Picture<'a, const AXES: usize> {
    pub grid: Grid<AXES>,
    pub samples: Samples<'a>,
    level: Level,
    gradients: &'a mut [f32],
    /// For each axis, the root of the probability of a boundary after the vertex.
    edges: Samples<'a>,
    /// The greatest such root along the path to each vertex.
    peaks: &'a mut [u8],
    /// The seed that the path to each vertex starts from.
    origins: &'a mut [u32],
    /// The factor of the squared distance to that seed.
    stiffness: f32,
}

impl<'a, const AXES: usize> Picture<'a, AXES> {
    pub fn new_in(arena: &mut Arena<'a>, problem: &Problem, potential: ErgcPotential) -> Self {
        let grid = Grid::new(problem.shape, problem.spacing);
        let each_if = |used: bool| if used { grid.vertices() } else { 0 };
        Self {
            grid,
            samples: Samples::new_in(arena, &grid, problem.channels),
            level: Level::baseline(),
            gradients: arena.take(each_if(potential == ErgcPotential::Gradient)),
            edges: Samples::new_in(arena, &grid, if problem.has_edges() { AXES } else { 0 }),
            peaks: arena.take(each_if(problem.has_edges() && potential != ErgcPotential::Edges)),
            origins: arena.take(grid.vertices()),
            stiffness: 0.0,
        }
    }

    /// Reads the job, and leaves the front open on its valid pixels.
    pub fn load(&mut self, job: &Job<'_>, front: &mut Front<'_>) {
        self.level = job.runner.level;
        self.samples.load(&self.grid, &job.raster, [0; 3], front);
        if let Some(edges) = job.raster.edges {
            self.edges.copy(&self.grid, &edges, [0; 3]);
        }
        for vertex in (0..self.gradients.len()).filter(|&vertex| front.open[vertex] != 0) {
            self.gradients[vertex] = LEVELS * self.gradient(vertex, front.open);
        }
    }

    /// Sets the spatial constraint.
    pub fn constrain(&mut self, job: &Job<'_>, compactness: f32) {
        let pixel: f32 = self.grid.spacing.iter().product();
        let room = pixel * job.valid.max(1) as f32 / job.count.max(1) as f32;
        let interval = if AXES == 2 { libm::sqrtf(room) } else { libm::cbrtf(room) };
        self.stiffness = UNIT * constraint(compactness) / interval;
    }

    pub fn features(&self, vertex: usize) -> &[u8] {
        self.samples.values[vertex * self.samples.quads..][..self.samples.quads].as_flattened()
    }

    /// By central differences, or one-sided ones beside a wall.
    fn gradient(&self, vertex: usize, valid: &[u8]) -> f32 {
        let mut sum = 0.0;
        for (step, spacing) in self.grid.steps.into_iter().zip(self.grid.spacing) {
            let [back, on] = [vertex - step, vertex + step].map(|at| usize::from(valid[at]));
            let pairs =
                self.features(vertex - back * step).iter().zip(self.features(vertex + on * step));
            let rise: u32 = pairs.map(|(&a, &b)| u32::from(a.abs_diff(b)).pow(2)).sum();
            let run = (back + on).max(1) as f32 * spacing;
            sum += rise as f32 / (run * run);
        }
        libm::sqrtf(sum)
    }
}

/// The squared distance between two vertices.
#[inline(always)]
pub(super) fn squared_separation<const AXES: usize>(grid: &Grid<AXES>, mut ends: [u32; 2]) -> f32 {
    let mut sum = 0.0;
    for axis in (0..AXES).rev() {
        let step = if axis == 0 { 1 } else { grid.steps[axis] as u32 };
        let offset = (ends[0] / step).abs_diff(ends[1] / step) as i32 as f32 * grid.spacing[axis];
        ends = [ends[0] % step, ends[1] % step];
        sum += offset * offset;
    }
    sum
}

impl<const AXES: usize> CostField for Picture<'_, AXES> {
    fn domain(&self) -> &impl Domain {
        &self.grid
    }

    fn start(&mut self, vertex: u32) {
        self.peaks.get_mut(vertex as usize).into_iter().for_each(|peak| *peak = 0);
        self.origins[vertex as usize] = vertex;
    }

    fn advance(&mut self, front: &mut Front<'_>, means: Means<'_>, budget: usize) -> bool {
        let (grid, samples) = (self.grid, &*self.samples.values);
        let plain =
            self.gradients.is_empty() && self.edges.values.is_empty() && self.stiffness == 0.0;
        if AXES == 2 && plain && means.quads == 1 {
            let mut potential = ColourPotential::<true> { samples, means, floor: FLOOR };
            return dispatch!(self.level, simd => front.advance(simd, &grid, &mut potential, budget));
        }
        let mut potential = FullPotential {
            grid,
            colour: ColourPotential { samples, means, floor: 0.0 },
            gradients: self.gradients,
            edges: self.edges.values,
            peaks: self.peaks,
            origins: if self.stiffness > 0.0 { self.origins } else { &mut [] },
            stiffness: self.stiffness,
        };
        dispatch!(self.level, simd => front.advance(simd, &grid, &mut potential, budget))
    }
}

/// Every term of a [`Picture`] in one march. A term with an empty array is left out.
struct FullPotential<'a, const AXES: usize> {
    grid: Grid<AXES>,
    colour: ColourPotential<'a, false>,
    gradients: &'a [f32],
    edges: &'a [[u8; 4]],
    peaks: &'a mut [u8],
    origins: &'a mut [u32],
    stiffness: f32,
}

impl<const AXES: usize> FullPotential<'_, AXES> {
    /// The greatest of the `edges` on the path through `source` to its neighbour.
    #[inline(always)]
    fn peak(&self, source: usize, target: usize) -> Option<u8> {
        let so_far = *self.peaks.get(source)?;
        let axis = self.grid.axis_between(source, target);
        Some(so_far.max(self.edges[source.min(target)][axis]))
    }
}

impl<const AXES: usize> Potential for FullPotential<'_, AXES> {
    #[inline(always)]
    fn absorb<S: Simd>(&mut self, simd: S, region: usize, vertex: usize) {
        self.colour.absorb(simd, region, vertex);
    }

    #[inline(always)]
    fn cost<S: Simd>(&self, simd: S, region: usize, source: usize, target: usize) -> f32 {
        let mut cost = match self.gradients.get(target) {
            Some(&gradient) => gradient,
            None if self.peaks.is_empty() && !self.edges.is_empty() => {
                let axis = self.grid.axis_between(source, target);
                let root = f32::from(self.edges[source.min(target)][axis]) * (1.0 / 255.0);
                let probability = root * root;
                WALL * probability * probability
            }
            None => self.colour.cost(simd, region, source, target),
        };
        if let Some(peak) = self.peak(source, target) {
            let root = f32::from(peak) * (1.0 / 255.0);
            cost *= EPSILON + root * root;
        }
        if let Some(&origin) = self.origins.get(source) {
            let pull = self.stiffness * squared_separation(&self.grid, [origin, target as u32]);
            cost += pull.min(CEILING);
        }
        cost + FLOOR
    }

    #[inline(always)]
    fn extend_path(&mut self, source: usize, target: usize) {
        if let Some(peak) = self.peak(source, target) {
            self.peaks[target] = peak;
        }
        if let Some(&origin) = self.origins.get(source) {
            self.origins[target] = origin;
        }
    }
}
