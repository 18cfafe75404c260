//! The segments of a picture, and which to split next.
//!
//! A split depends on nothing but its segment. So threads can work out those of the next largest
//! segments ahead of their turn, and the result is that of a single thread.

use super::queue::Queue;
use crate::cut::{Run, Segment, Split, Splitter};
use crate::error::Result;
use crate::image::Raster;
use crate::methods::Problem;
use crate::parallel::Runner;
use crate::regions::Pieces;
use crate::regions::scan::runs;
use crate::workspace::{Arena, PerWorker, shareable};
use fearless_simd::{Level, dispatch};

/// The most splits that are worked out together.
const BATCH: usize = 64;
/// Smaller segments are split faster than a thread is woken.
const SMALLEST_SHARED: u32 = 48;
/// Every worker has scratch for a segment of this area. Larger ones leave some workers idle.
const AREA_EACH: usize = 1 << 14;

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Record {
    first_slot: u32,
    area: u32,
    runs: u32,
    /// All 0 until it is worked out. From then on, the slots hold the runs of the halves.
    split: Split,
}

impl Record {
    fn is_worked_out(&self) -> bool {
        self.split.first_area > 0
    }

    fn halves(&self) -> [Self; 2] {
        let Split { first_area, runs } = self.split;
        let (first_slot, split) = (self.first_slot, Split::default());
        [
            Self { first_slot, area: first_area, runs: runs[0], split },
            Self {
                first_slot: first_slot + first_area,
                area: self.area - first_area,
                runs: runs[1],
                split,
            },
        ]
    }
}

pub(super) struct Segments<'a> {
    /// By label.
    records: &'a mut [Record],
    count: usize,
    queue: Queue<'a>,
    slots: &'a mut [Run],
    scratch: &'a mut [u8],
    width: usize,
    workers: usize,
}

impl<'a> Segments<'a> {
    pub fn new_in(arena: &mut Arena<'a>, problem: &Problem) -> Self {
        let pixels = problem.shape.pixels();
        let workers = problem.workers.min(BATCH);
        let each = Splitter::scratch_size(pixels.min(AREA_EACH));
        Self {
            records: arena.take(problem.count),
            count: 0,
            queue: Queue::new_in(arena, problem.count),
            slots: arena.take(pixels),
            scratch: arena.take_bytes(Splitter::scratch_size(pixels) + (workers as u64 - 1) * each),
            width: problem.shape.width,
            workers,
        }
    }

    /// Makes a segment of each piece of the mask, and fills `owners` for them.
    pub fn start(&mut self, raster: &Raster<'_>, owners: &mut [i32], level: Level) {
        match raster.mask() {
            Some(mask) => owners
                .iter_mut()
                .zip(mask)
                .for_each(|(owner, &valid)| *owner = i32::from(valid != 0) - 1),
            None => owners.fill(0),
        }
        let links = Arena::new(self.scratch).take(owners.len());
        let mut first_slot = 0;
        self.count = Pieces::find(owners, raster.shape(), links, level).number(|piece, area| {
            self.records[piece] = Record { first_slot, area: area as u32, ..Record::default() };
            self.queue.push(piece, area as u32);
            first_slot += area as u32;
        });
        for (row, pieces) in owners.chunks(self.width).enumerate() {
            dispatch!(level, simd => for (run, piece) in runs(simd, pieces) {
                let Some(record) = self.records.get_mut(piece as usize) else { continue };
                let [start, end] = [run.start, run.end].map(|x| (row * self.width + x) as u32);
                self.slots[(record.first_slot + record.runs) as usize] = Run { start, end };
                record.runs += 1;
            });
        }
        for record in &self.records[..self.count] {
            self.paint(record, record.first_slot as i32, owners);
        }
    }

    fn add(&mut self, record: Record) {
        self.records[self.count] = record;
        self.queue.push(self.count, record.area);
        self.count += 1;
    }

    /// Splits the largest segment and returns its label. Its second half gets the next label.
    /// `remaining` splits are still to come, with this one.
    pub fn split_largest(
        &mut self,
        splitter: &Splitter<'_>,
        owners: &mut [i32],
        remaining: usize,
        runner: &Runner<'_>,
    ) -> Result<usize> {
        let largest = self.queue.pop().expect("there are no more regions than pixels");
        if !self.records[largest].is_worked_out() {
            self.work_out(largest, splitter, owners, remaining, runner)?;
        }
        let [first, second] = self.records[largest].halves();
        self.records[largest] = first;
        self.queue.push(largest, first.area);
        self.add(second);
        Ok(largest)
    }

    /// Works out the split of the largest segment and, with threads, those of the next largest.
    fn work_out(
        &mut self,
        largest: usize,
        splitter: &Splitter<'_>,
        owners: &mut [i32],
        remaining: usize,
        runner: &Runner<'_>,
    ) -> Result<()> {
        let owners = shareable(owners);
        let width = self.width;
        let area = self.records[largest].area;
        let split = |record: &mut Record, slots: &mut [Run], scratch: &mut [u8]| {
            let (used, first_slot) = (record.runs as usize, record.first_slot);
            record.split =
                splitter.split(&mut Segment { slots, used, first_slot, owners, width }, scratch);
            Ok(())
        };
        if self.workers == 1 || area < SMALLEST_SHARED {
            let record = &mut self.records[largest];
            let slots = &mut self.slots[record.first_slot as usize..][..area as usize];
            return split(record, slots, self.scratch);
        }

        let mut batch = [(largest, self.records[largest]); BATCH];
        let mut taken = 1;
        while taken < BATCH.min(remaining)
            && let Some(next) = self.queue.pop()
        {
            (batch[taken], taken) = ((next, self.records[next]), taken + 1);
        }
        batch[1..taken].iter().for_each(|(label, record)| self.queue.push(*label, record.area));
        let batch = &mut batch[..taken];
        batch.sort_unstable_by_key(|(_, record)| record.first_slot);

        let (mut rest, mut passed) = (&mut *self.slots, 0);
        let items = batch.iter_mut().map(|(_, record)| {
            let skipped = (record.first_slot - passed) as usize;
            let area = record.area as usize;
            let slots;
            (slots, rest) = core::mem::take(&mut rest)[skipped..].split_at_mut(area);
            passed = record.first_slot + record.area;
            (record, slots)
        });
        let workers = self.scratch.len() / Splitter::scratch_size(area as usize) as usize;
        let mut scratch = PerWorker { bytes: self.scratch, workers: workers.min(self.workers) };
        runner.for_each(items, &mut scratch, |(record, slots), scratch| {
            // A much smaller segment's turn is far off, and may never come.
            let due = !record.is_worked_out() && 2 * record.area > area;
            if due { split(record, slots, scratch) } else { Ok(()) }
        })?;
        batch.iter().for_each(|&(label, record)| self.records[label] = record);
        Ok(())
    }

    /// Gives each pixel of a segment its label.
    pub fn label(&self, labels: &mut [i32]) {
        for (label, record) in (0..).zip(&self.records[..self.count]) {
            match record.is_worked_out() {
                true => record.halves().iter().for_each(|half| self.paint(half, label, labels)),
                false => self.paint(record, label, labels),
            }
        }
    }

    fn paint(&self, record: &Record, value: i32, map: &mut [i32]) {
        let runs = &self.slots[record.first_slot as usize..][..record.runs as usize];
        runs.iter().for_each(|run| map[run.pixels()].fill(value));
    }
}
