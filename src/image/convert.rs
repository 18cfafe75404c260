//! Converts an image of any format to feature planes: chooses each channel's scale, then runs
//! over the rows.

use super::colour::{read_colours, standard_maps};
use super::depth::Relief;
use super::format::Encoding;
use super::opponents::chroma_of;
use super::packed_rgb::PackedRgb;
use super::rows::{Blocks, Rows};
use super::scale::shared::SWATCH;
use super::scale::{Channels, EdgeColour, Kind, RunValues, Scaler, Survey};
use super::{Affine, ColourCode, Image, Line, PlanesMut, Scale};
use crate::error::Result;
use crate::floats::larger;
use crate::parallel::Runner;
use crate::workspace::{Arena, PerWorker};
use fearless_simd::{Level, dispatch};

/// A picture whose edges have a mean chroma under this has no cast. Fitted.
const MILD_CAST: f32 = 14.0;
/// A video's cast is held until it has moved this far.
const HELD_CAST: f32 = 10.0;

/// The scratch of a conversion.
pub(crate) struct Converter<'a> {
    /// One for each channel of values.
    scales: &'a mut [Scale],
    relief: Option<Relief<'a>>,
    /// For the survey.
    scratch: &'a mut [u8],
}

impl<'a> Converter<'a> {
    pub fn new_in(arena: &mut Arena<'a>, image: &Image<'_>) -> Self {
        let shape = image.shape;
        let room = if image.shared_scale().is_some() { SWATCH.height } else { Survey::room(shape) };
        let surveying = Arena::measure(|arena| {
            Scaler::new_in(arena, shape, None, [0, room], Level::baseline())
        });
        Self {
            scales: arena.take(image.value_channels()),
            relief: image.depth().map(|_| Relief::new_in(arena, shape)),
            scratch: arena.take_bytes(surveying),
        }
    }

    /// Takes each channel's scale from a checked image, whose `mask` has `valid` pixels in regions
    /// of about `region_area`. A video
    /// passes the scales `held` from its last frame, and gets the new ones there.
    pub fn choose_scales(
        &mut self,
        image: &Image<'_>,
        mask: Option<&[u8]>,
        [valid, region_area]: [usize; 2],
        held: &mut [Scale],
        level: Level,
    ) {
        if let (Some(view), Some(relief)) = (image.depth(), &mut self.relief) {
            relief.survey(view, mask, region_area, image.depth_weight);
        }
        let swatch = image.swatch();
        let (image, mask, sizes) = match &swatch {
            Some(swatch) => (swatch, None, [SWATCH.pixels(), SWATCH.height]),
            None => (image, mask, [valid, Survey::room(image.shape)]),
        };
        let mut scaler =
            Scaler::new_in(&mut Arena::new(self.scratch), image.shape, mask, sizes, level);
        if image.is_colour() {
            self.scales[..3].fill(colour_scale(image, &mut scaler, held.first(), level));
        }
        for channel in image.plain_channels() {
            let read = |[x, y, z]: [usize; 3], affine, length, values: &mut RunValues| {
                let line = Line::new(&image.samples, image.shape.width, [y, z], channel);
                dispatch!(level, simd => line.read(simd, x, affine, &mut values[0][..length]));
            };
            let channels = Channels {
                kind: Kind::Plain,
                view: &image.samples,
                stored: &[channel],
                read: &read,
            };
            self.scales[channel] = match image.range.filter(|_| cfg!(feature = "formats")) {
                Some(range) => Scale::stated(range),
                None => scaler.choose(&channels, held.get(channel)).0,
            };
        }
        held.iter_mut().zip(&*self.scales).for_each(|(held, scale)| *held = *scale);
    }

    /// Fills `features` at the chosen scales, with colour packed by `code`.
    #[inline(never)]
    pub fn convert(
        self,
        image: &Image<'_>,
        mask: Option<&[u8]>,
        code: ColourCode,
        features: &mut PlanesMut<'_>,
        runner: &Runner<'_>,
    ) -> Result<()> {
        let weights = image.weights.unwrap_or_default().iter().copied();
        let heaviest = weights.fold(f32::MIN_POSITIVE, larger);
        let colour_maps = standard_maps(image).unwrap_or([self.scales[0].affine; 3]);
        let needs_floats = image.range.is_some()
            || !self.scales[0].curve.is_none()
            || code != ColourCode::Opponents;
        let rows = Rows {
            image,
            mask,
            scales: self.scales,
            relief: self.relief.as_ref(),
            colour_maps,
            code,
            packed: PackedRgb::of(image).filter(|_| !needs_floats),
            heaviest,
        };
        runner.for_each(features.bands(), &mut PerWorker::none(), |band, _| {
            let mut blocks = Blocks::EMPTY;
            for (row, features) in band {
                dispatch!(runner.level, simd => rows.convert(simd, row, &mut blocks, features))?;
            }
            Ok(())
        })
    }
}

fn colour_scale(
    image: &Image<'_>,
    scaler: &mut Scaler<'_>,
    held: Option<&Scale>,
    level: Level,
) -> Scale {
    // CIELAB and a stated range are the caller's own choice of scale.
    if image.format.encoding() == Encoding::Lab || image.range.is_some() {
        return Scale::of(Affine::IDENTITY);
    }
    let standard = standard_maps(image);
    let read = |start, affine, length, values: &mut RunValues| {
        let (maps, mut colours) = (
            standard.unwrap_or([affine; 3]),
            values.each_mut().map(|values| values.as_mut_slice()),
        );
        dispatch!(level, simd => read_colours(simd, image, start, &maps, length, &mut colours));
    };
    let kind = if standard.is_some() { Kind::ScaledColour } else { Kind::Colour };
    let stored = &[0, 1, 2].map(|coordinate| image.format.stored(coordinate));
    let (scale, colour) =
        scaler.choose(&Channels { kind, view: &image.samples, stored, read: &read }, held);
    let cast = cast_of(colour);
    let is_near =
        |held: &&Scale| (0..2).all(|axis| (held.cast[axis] - cast[axis]).abs() < HELD_CAST);
    scale.with_cast(held.filter(is_near).map_or(cast, |held| held.cast))
}

/// The eye tells colours apart best near grey, and so do the features. In a stained or tinted
/// picture the edges lie far from grey, and their mean chroma then takes its place.
fn cast_of(colour: EdgeColour) -> [f32; 2] {
    let [a, b] = chroma_of(colour);
    let share = (libm::sqrtf(a * a + b * b) / MILD_CAST - 1.0).clamp(0.0, 1.0);
    [share * a, share * b]
}
