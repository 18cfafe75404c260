//! The first seeds on a picture: a grid (section 2.3), or the caller's (figure 2).

use super::picture::Picture;
use super::{Job, Seed};
use crate::error::{Result, Status};
use crate::grow::Growth;
use crate::march::{Domain, seeds};

/// With fewer pixels to a seed than this, there is no room to perturb them.
const LEAST_ROOM: usize = 4;

impl<const AXES: usize> Growth<'_, Picture<'_, AXES>> {
    /// Spreads `wanted` seeds, and more if pieces of the mask need them. Returns their number.
    pub(super) fn place_grid(&mut self, job: &Job<'_>, wanted: usize, perturb: bool) -> usize {
        let picture = &self.field;
        let valid = &*self.valid;
        let seeds = &mut self.seeds[..wanted];
        seeds::spread(&picture.grid, valid, job.valid, seeds);
        if perturb && job.valid / wanted >= LEAST_ROOM {
            seeds::settle(&picture.grid, self.front.open, seeds, |at| variance(picture, valid, at));
        }
        self.cover_pieces(wanted, job.pieces, job.count)
    }

    pub(super) fn plant_points(&mut self, points: &[Seed]) -> Result<()> {
        let grid = self.field.grid;
        points.iter().enumerate().try_for_each(|(index, seed)| {
            let position = [seed.x, seed.y, seed.z].map(|at| at as usize);
            let inside = position.iter().zip(grid.shape.sides()).all(|(&at, side)| at < side);
            self.plant_checked(index, inside.then(|| grid.vertex(position)), seed.label, 0.0)
        })
    }

    pub(super) fn plant_markers(&mut self, markers: &[i32]) -> Result<()> {
        let grid = self.field.grid;
        Status::Length.unless(markers.len() == grid.shape.pixels())?;
        markers.iter().enumerate().filter(|(_, label)| **label >= 0).try_for_each(
            |(index, &label)| {
                self.plant_checked(index, Some(grid.vertex(grid.shape.position(index))), label, 0.0)
            },
        )
    }
}

/// The variance of a vertex and its valid neighbours, as an integer that sorts the same.
fn variance<const AXES: usize>(picture: &Picture<'_, AXES>, valid: &[u8], vertex: usize) -> u32 {
    let members = || {
        let around = picture.grid.neighbours(vertex as u32).map(|other| other as usize);
        around.filter(|&other| valid[other] != 0).chain([vertex])
    };
    let count = members().count() as u32;
    let values = &*picture.samples.values;
    let quads = picture.samples.quads;
    let mut scatter = 0;
    for quad in 0..quads {
        let (mut sums, mut squares) = ([0; 4], [0; 4]);
        for member in members() {
            for (lane, value) in
                values[member * quads + quad].map(u32::from).into_iter().enumerate()
            {
                sums[lane] += value;
                squares[lane] += value * value;
            }
        }
        scatter += (0..4).map(|lane| count * squares[lane] - sums[lane].pow(2)).sum::<u32>();
    }
    (scatter as f32 / (count * count) as f32).to_bits()
}
