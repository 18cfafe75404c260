//! Grows regions from their seeds, over a picture or a graph (section 2.2).

use crate::error::{Result, Status};
use crate::march::{Buckets, Domain, Front};
use crate::parallel::Runner;
use crate::regions::Means;
use crate::workspace::Arena;

/// The vertices visited between two polls for cancellation.
pub(crate) const POLL: usize = 1 << 16;

/// A domain with its potential.
pub(crate) trait CostField {
    fn domain(&self) -> &impl Domain;

    /// Forgets what an earlier march left on a vertex.
    fn clear(&mut self, _vertex: u32) {}

    /// Makes a vertex the start of its paths.
    fn start(&mut self, vertex: u32);

    /// Runs [`Front::advance`], which keeps the `means` of the regions up to date.
    fn advance(&mut self, front: &mut Front<'_>, means: Means<'_>, budget: usize) -> bool;
}

pub(crate) struct Growth<'a, T> {
    pub field: T,
    pub front: Front<'a>,
    pub means: Means<'a>,
    /// The seed of each region.
    pub seeds: &'a mut [u32],
    /// 1 on the vertices to label, and 0 on walls.
    pub valid: &'a mut [u8],
}

impl<'a, T: CostField> Growth<'a, T> {
    /// Room for `regions` that start from up to `seeds` vertices in all.
    pub fn new_in(
        arena: &mut Arena<'a>,
        field: T,
        [regions, seeds]: [usize; 2],
        channels: usize,
        buckets: Buckets,
    ) -> Self {
        Self {
            front: Front::new_in(arena, field.domain(), seeds, buckets),
            means: Means::new_in(arena, regions, channels),
            seeds: arena.take(regions),
            valid: arena.take(field.domain().vertices()),
            field,
        }
    }

    /// Forgets all regions, and opens every valid vertex.
    pub fn reopen(&mut self) {
        self.front.close_all();
        self.front.open.copy_from_slice(self.valid);
        self.means.clear();
    }

    /// Starts a path of `region` at an open vertex.
    pub fn plant(&mut self, vertex: u32, region: usize, time: f32) {
        self.field.start(vertex);
        self.front.seed(vertex, region, time);
    }

    /// Starts a region of the caller's at a vertex, unless that cannot be its seed number `index`.
    pub fn plant_checked(
        &mut self,
        index: usize,
        vertex: Option<usize>,
        label: i32,
        time: f32,
    ) -> Result<()> {
        let refuse = |status: Status| status.with_amount(index as u64);
        let vertex = vertex.ok_or(refuse(Status::SeedOutside))?;
        if self.valid[vertex] == 0 {
            return Err(refuse(Status::SeedMasked));
        }
        if self.front.labels[vertex] >= 0 {
            return Err(refuse(Status::SeedRepeated));
        }
        match usize::try_from(label) {
            Ok(region) if region < self.seeds.len() => self.plant(vertex as u32, region, time),
            Ok(region) => return Err(Status::Label.with_amount(region as u64 + 1)),
            Err(_) => return Err(Status::Label.into()),
        }
        Ok(())
    }

    /// Marches to the end, which is about `vertices` away.
    pub fn march(&mut self, vertices: usize, runner: &Runner<'_>) -> Result<()> {
        let mut settled = 0;
        loop {
            runner.report(settled.min(vertices) as f32 / vertices.max(1) as f32)?;
            if self.field.advance(&mut self.front, self.means.first(self.seeds.len()), POLL) {
                return Ok(());
            }
            settled += POLL;
        }
    }

    /// A full pass from the first `regions` seeds.
    pub fn pass(&mut self, regions: usize, runner: &Runner<'_>) -> Result<()> {
        self.reopen();
        self.front.expect(self.valid.len());
        for region in 0..regions {
            self.plant(self.seeds[region], region, 0.0);
        }
        self.march(self.valid.len(), runner)
    }

    /// A full pass from the caller's seeds. Returns one more than their highest label.
    pub fn seeded_pass(&mut self, runner: &Runner<'_>) -> Result<usize> {
        let highest = self.front.labels.iter().fold(-1, |highest, &label| highest.max(label));
        Status::NoSeeds.unless(highest >= 0)?;
        self.march(self.valid.len(), runner)?;
        Status::PieceWithoutSeed.unless(!self.front.open.contains(&1))?;
        Ok(highest as usize + 1)
    }

    /// Gives each of the `pieces` a seed, on top of the first `placed`. Where that would make more
    /// than `count`, pieces with several give some up. Returns the number of seeds.
    pub fn cover_pieces(&mut self, placed: usize, pieces: usize, count: usize) -> usize {
        if pieces == 1 {
            return placed;
        }
        let (domain, open) = (self.field.domain(), &mut *self.front.open);
        open.copy_from_slice(self.valid);
        // Until the march, its arrays serve as scratch.
        let queue = bytemuck::cast_slice_mut(self.front.labels);
        let is_spare = &mut self.means.areas;
        let mut spares = 0;
        for (&seed, is_spare) in self.seeds[..placed].iter().zip(is_spare.iter_mut()) {
            *is_spare = u32::from(flood(domain, open, seed, queue) == 0);
            spares += *is_spare as usize;
        }
        let surplus = (pieces + spares).saturating_sub(count);
        let mut owed = 0;
        let mut kept = 0;
        for index in 0..placed {
            owed += surplus * is_spare[index] as usize;
            if surplus > 0 && owed >= spares {
                owed -= spares;
            } else {
                self.seeds[kept] = self.seeds[index];
                kept += 1;
            }
        }
        for vertex in 0..open.len() as u32 {
            if let area @ 1.. = flood(domain, open, vertex, queue) {
                self.seeds[kept] = queue[area / 2];
                kept += 1;
            }
        }
        kept
    }
}

/// Closes the open vertices connected to `start`, nearest first, until `found` is full. Lists them
/// there, and returns their number.
#[inline]
pub(crate) fn flood(domain: &impl Domain, open: &mut [u8], start: u32, found: &mut [u32]) -> usize {
    let mut visit = |vertex: u32, found: &mut [u32], count: &mut usize| {
        if *count < found.len() && open[vertex as usize] != 0 {
            (open[vertex as usize], found[*count]) = (0, vertex);
            *count += 1;
        }
    };
    let (mut count, mut next) = (0, 0);
    visit(start, found, &mut count);
    while next < count {
        for neighbour in domain.neighbours(found[next]) {
            visit(neighbour, found, &mut count);
        }
        next += 1;
    }
    count
}
