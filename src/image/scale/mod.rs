//! Takes the scale of each channel from its values, so that units, outliers and exposure do not
//! matter.
//!
//! A [survey](survey) samples the channel, and a [curve](curve) is [fitted](fit) to what it found.
//! Red, green and blue share one curve. Colour with a scale of its own, such as 8-bit RGB, keeps
//! that unless it is dark or faint. The chunks of a larger image can [share](shared) a scale.

mod curve;
mod fit;
pub(super) mod shared;
mod survey;

pub(super) use curve::Curve;
pub(super) use survey::{RUN, RunValues, Survey};

use super::{Affine, Shape, View};
use crate::floats::{larger, smaller};
use crate::workspace::Arena;
use fearless_simd::{Level, dispatch};
use fit::{Fit, Fitter};

/// The levels that a stated range spans, around level 128.
const STATED_SPAN: f32 = 200.0;
/// The level of the brightest colour that a survey has found, and the levels beyond it for
/// highlights that it has missed. The features go a quarter past white.
const WHITE: f32 = 255.0;
const HIGHLIGHTS: f32 = 64.0;
/// A line is kept unless a curve gives the edges this multiple of its slope. Ordinary pictures do
/// best with their contrast as it is. Fitted.
const WORTHWHILE_GAIN: f32 = 1.25;
/// A curve shifts hues, so on colour it must gain more.
const WORTHWHILE_COLOUR_GAIN: f32 = 1.6;
/// Colour with a scale of its own is dark if all but this share of its runs are under this value.
const DARK: [f32; 2] = [0.1, 0.25];
/// It is faint if its runs together span less than this.
const FAINT: f32 = 0.25;
/// Such colour is nearly always fine, so it gets a survey this many times smaller.
const QUICK_SURVEY: usize = 3;
/// A video's scale is held while its contrast stays within this factor, and its brightness within
/// this many levels, of what it was chosen for.
const HELD_CONTRAST: f32 = 1.6;
const HELD_BRIGHTNESS: f32 = 40.0;

/// How the samples of a channel become levels.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Scale {
    /// Brings samples into the range and the precision of an `f32`.
    pub(super) affine: Affine,
    /// None for colour that keeps its own scale.
    pub(super) curve: Curve,
    /// For colour, the a and b of CIELAB around which the features are finest.
    pub(super) cast: [f32; 2],
    /// The mean span and the mean middle of the runs, in levels, when this was chosen.
    contrast: f32,
    brightness: f32,
}

impl Scale {
    /// With no curve.
    pub(super) fn of(affine: Affine) -> Self {
        Self { affine, ..bytemuck::Zeroable::zeroed() }
    }

    pub(super) fn with_cast(self, cast: [f32; 2]) -> Self {
        Self { cast, ..self }
    }

    /// For a plain channel with a stated range.
    pub(super) fn stated(range: [f64; 2]) -> Self {
        let ends = [[0.0, 128.0 - 0.5 * STATED_SPAN], [STATED_SPAN, 128.0 + 0.5 * STATED_SPAN]];
        let affine = Affine::stretching(range, STATED_SPAN.into());
        Self { curve: Curve::through(&ends, 8.0), ..Self::of(affine) }
    }
}

/// What is to be scaled together.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Plain,
    Colour,
    /// Colour that runs from 0 to 1 by its format.
    ScaledColour,
}

impl Kind {
    /// Plainly true in a build that has no other kind.
    fn has_own_scale(self) -> bool {
        self == Self::ScaledColour || !cfg!(feature = "grey")
    }
}

/// Some channels of an image, as a survey reads them.
pub(super) struct Channels<'a> {
    pub kind: Kind,
    pub view: &'a View<'a>,
    /// Their numbers in the view.
    pub stored: &'a [usize],
    pub read: &'a ReadRuns<'a>,
}

/// Reads a run of each channel from a position on, with an affine map and a length.
type ReadRuns<'a> = dyn Fn([usize; 3], Affine, usize, &mut RunValues) + 'a;

/// The mean colour at a picture's edges, as sRGB.
pub(super) type EdgeColour = [f32; 3];

pub(super) struct Scaler<'a> {
    survey: Survey<'a>,
    fitter: Fitter<'a>,
    room: usize,
    /// The number of runs that the survey's pixels were picked for, if they are spread evenly.
    picked: Option<usize>,
    valid: usize,
    level: Level,
}

impl<'a> Scaler<'a> {
    /// The `mask` has `valid` pixels, and there is `room` for so many runs.
    pub fn new_in(
        arena: &mut Arena<'a>,
        shape: Shape,
        mask: Option<&'a [u8]>,
        [valid, room]: [usize; 2],
        level: Level,
    ) -> Self {
        let (survey, fitter) =
            (Survey::new_in(arena, shape, mask, room), Fitter::new_in(arena, room));
        Self { survey, fitter, room, picked: None, valid, level }
    }

    /// A video passes the scale `held` so far, which stays in force until the values stray far.
    pub fn choose(&mut self, channels: &Channels<'_>, held: Option<&Scale>) -> (Scale, EdgeColour) {
        let wanted = match channels.kind {
            Kind::Plain => self.room,
            Kind::Colour => self.room / 3,
            Kind::ScaledColour => (self.room / 3 / QUICK_SURVEY).max(16),
        };
        if self.picked.replace(wanted) != Some(wanted) {
            self.survey.pick(wanted, self.valid);
        }
        if let Some(held) = held.filter(|held| cfg!(feature = "video") && held.brightness > 0.0) {
            self.record(channels, held.affine);
            let (now, colour) = self.measure(*held);
            let ratio = (now.contrast + 1.0) / (held.contrast + 1.0);
            if (1.0 / HELD_CONTRAST..HELD_CONTRAST).contains(&ratio)
                && (now.brightness - held.brightness).abs() < HELD_BRIGHTNESS
            {
                return (*held, colour);
            }
        }
        let mut scale = self.fit(channels);
        let (runs, count) = self.survey.runs();
        let saw_nothing = count > 0 && runs.lows[..count] == runs.highs[..count];
        if saw_nothing && !channels.kind.has_own_scale() {
            self.picked = None;
            if self.survey.pick_departures(channels.view, channels.stored, wanted) {
                scale = self.fit(channels);
            }
        }
        if scale.curve.is_none() && !channels.kind.has_own_scale() {
            // What differs from a flat field only in single pixels gets a tail to itself.
            let level = self.survey.runs().0.lows[0];
            let level = if self.valid > 0 { level } else { 0.0 };
            scale.curve = Curve::through(
                &[[level, 128.0], [level.next_up().max(level + 1e-30), 128.0]],
                1.0 / 64.0,
            );
        }
        self.measure(scale)
    }

    fn record(&mut self, channels: &Channels<'_>, affine: Affine) {
        let count = if channels.kind == Kind::Plain { 1 } else { 3 };
        self.survey.record(count, &mut |start, length, values| {
            (channels.read)(start, affine, length, values)
        });
    }

    fn fit(&mut self, channels: &Channels<'_>) -> Scale {
        let is_float = cfg!(feature = "formats") && channels.view.sample.is_float();
        let affine = match is_float && !channels.kind.has_own_scale() {
            true => self.normalisation(channels),
            false => Affine::IDENTITY,
        };
        self.record(channels, affine);
        let (runs, count) = self.survey.runs();
        if channels.kind.has_own_scale()
            && is_well_exposed(&runs.lows[..count], &runs.highs[..count])
        {
            return Scale::of(affine);
        }
        let gain =
            if channels.kind == Kind::Plain { WORTHWHILE_GAIN } else { WORTHWHILE_COLOUR_GAIN };
        let Some(Fit { mut curve, range: [low, high], is_line }) =
            self.fitter.fit(runs, count, gain)
        else {
            return Scale::of(affine);
        };
        // Black stays at zero where it plausibly is, which keeps hues as they are.
        if channels.kind != Kind::Plain && is_line {
            let black = if is_float { affine.of_float(0.0) } else { 0.0 };
            if black <= low && low - black <= 0.5 * (high - black) {
                curve = Curve::through(&[[black, 0.0], [high, WHITE]], (high - black) / 32.0);
            }
        }
        let room = if channels.kind == Kind::Plain { 0.0 } else { HIGHLIGHTS };
        Scale { curve: curve.with_tail_room(room), ..Scale::of(affine) }
    }

    /// For floats: moves a typical value to 0, and makes a typical difference 1.
    fn normalisation(&self, &Channels { view, stored, .. }: &Channels<'_>) -> Affine {
        let values = self
            .survey
            .positions()
            .flat_map(|at| stored.iter().map(move |&channel| view.value(at, channel)))
            .filter(|value| value.is_finite());
        // Each is half the difference between two samples, which cannot overflow, and one of them.
        let (mut differences, mut found, mut last) = ([[0.0; 2]; 15], 0, None);
        for value in values {
            let difference = (0.5 * value - 0.5 * last.unwrap_or(value)).abs();
            if difference > 0.0 {
                (differences[found], found) = ([difference, value], found + 1);
            }
            last = Some(value);
            if found == differences.len() {
                break;
            }
        }
        // Differences up to a fill value are larger than those among the data.
        differences[..found].sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
        match differences[..found].get(found / 4) {
            Some(&[difference, low]) => Affine { low, gain: smaller(f64::MAX, 0.5 / difference) },
            None => Affine { low: last.unwrap_or(0.0), gain: f64::MAX },
        }
    }

    /// Turns the recorded runs into levels, and notes their contrast and brightness.
    fn measure(&mut self, scale: Scale) -> (Scale, EdgeColour) {
        let (runs, count) = self.survey.runs();
        let mut unit = 255.0;
        if !scale.curve.is_none() {
            dispatch!(self.level, simd => for ends in [&mut *runs.lows, &mut *runs.highs] {
                scale.curve.apply(simd, ends, count, 1.0);
            });
            unit = 1.0;
        }
        let (mut spans, mut middles, mut colour) = (0.0, 0.0, [0.0; 3]);
        for (lows, highs) in runs.lows[..count].chunks(3).zip(runs.highs.chunks(3)) {
            let span = unit * lows.iter().zip(highs).map(|(low, high)| high - low).sum::<f32>();
            for ((low, high), sum) in lows.iter().zip(highs).zip(&mut colour) {
                let middle = 0.5 * unit * (low + high);
                (middles, *sum) = (middles + middle, *sum + span * middle);
            }
            spans += span;
        }
        let runs = count.max(1) as f32;
        let scale =
            Scale { contrast: spans / runs, brightness: larger(1.0, middles / runs), ..scale };
        (scale, colour.map(|sum| sum / (255.0 * spans + 1.0)))
    }
}

fn is_well_exposed(lows: &[f32], highs: &[f32]) -> bool {
    let bright = highs.iter().filter(|&&high| high >= DARK[1]).count();
    let span = highs.iter().copied().fold(0.0, larger) - lows.iter().copied().fold(1.0, smaller);
    bright as f32 > DARK[0] * highs.len() as f32 && span >= FAINT
}
