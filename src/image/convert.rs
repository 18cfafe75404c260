//! Converts an image of any format to feature planes: chooses each channel's scale, then runs
//! over the rows.

use super::format::Encoding;
use super::rows::{Blocks, Rows};
use super::scale::{SPAN, Survey};
use super::{Affine, Format, Image, LabCode, PlanesMut, Sample, depth};
use crate::error::Result;
use crate::floats::larger;
use crate::parallel::Runner;
use crate::workspace::{Arena, PerWorker};
use fearless_simd::dispatch;

/// The scratch of a conversion.
pub(crate) struct Converter<'a> {
    survey: Survey<'a>,
    /// One for each feature channel.
    maps: &'a mut [Affine],
    depth_distances: &'a mut [u16],
}

impl<'a> Converter<'a> {
    pub fn new_in(arena: &mut Arena<'a>, image: &Image<'_>) -> Self {
        let with_depth = image.depth_map.is_some();
        let surveyed = match image.format {
            Format::Plain => 1,
            _ if needs_colour_survey(image) => 3,
            _ => usize::from(with_depth),
        };
        Self {
            survey: Survey::new_in(arena, image.shape, surveyed),
            maps: arena.take(image.feature_channels()),
            depth_distances: arena.take(if with_depth { image.shape.pixels() } else { 0 }),
        }
    }

    /// Takes each channel's scale from a checked image, whose `mask` has `valid` pixels. A video
    /// passes the maps `held` from its last frame, which stay in force until the values stray far.
    pub fn choose_scale(
        &mut self,
        image: &Image<'_>,
        mask: Option<&[u8]>,
        valid: usize,
        held: &mut [Affine],
    ) {
        self.survey.pick(mask.filter(|_| cfg!(feature = "masks")), valid);
        self.choose_maps(image, mask);
        if !cfg!(feature = "video") || held.is_empty() {
            return;
        }
        for (channel, (map, held)) in self.maps.iter_mut().zip(held).enumerate() {
            let is_colour = image.format != Format::Plain && channel < 3;
            if image.range.is_none() && held.is_near(map, if is_colour { 1.0 } else { SPAN }) {
                *map = *held;
            }
            *held = *map;
        }
    }

    /// Fills `features` at the chosen scale, with colour packed by `code`.
    #[inline(never)]
    pub fn convert(
        self,
        image: &Image<'_>,
        mask: Option<&[u8]>,
        code: LabCode,
        features: &mut PlanesMut<'_>,
        runner: &Runner<'_>,
    ) -> Result<()> {
        let weights = image.weights.unwrap_or_default().iter().copied();
        let heaviest = weights.fold(f32::MIN_POSITIVE, larger);
        let rows = Rows { image, mask, maps: self.maps, code, heaviest };
        runner.for_each(features.bands(), &mut PerWorker::none(), |band, _| {
            let mut blocks = Blocks::EMPTY;
            for (row, features) in band {
                dispatch!(runner.level, simd => rows.convert(simd, row, &mut blocks, features))?;
            }
            Ok(())
        })?;
        if image.has_depth() {
            depth::fill(features, self.depth_distances);
        }
        Ok(())
    }

    fn choose_maps(&mut self, image: &Image<'_>, mask: Option<&[u8]>) {
        let (samples, survey) = (&image.samples, &mut self.survey);
        let (maps, depth_map) =
            self.maps.split_at_mut(self.maps.len() - usize::from(image.has_depth()));
        let scaled = |low: f64, gain: f64| Affine { low, gain };
        let range = image.range.filter(|_| cfg!(feature = "formats"));
        match (image.format.encoding(), range) {
            (Encoding::Plain, Some(range)) => maps.fill(Affine::stretching(range, SPAN)),
            (Encoding::Plain, None) => {
                for (channel, map) in maps.iter_mut().enumerate().filter(|_| cfg!(feature = "grey"))
                {
                    *map = survey.plain(samples, channel, mask, f64::is_finite);
                }
            }
            (Encoding::Rgb(_), Some(range)) => maps.fill(Affine::stretching(range, 1.0)),
            (Encoding::Rgb(order), None) if needs_colour_survey(image) => {
                maps.fill(survey.colour(samples, order, mask))
            }
            (Encoding::Rgb(_), None) => maps.fill(scaled(0.0, 1.0 / 255.0)),
            (Encoding::Lab, _) if samples.sample == Sample::U8 => {
                maps.fill(scaled(128.0, 1.0));
                maps[0] = scaled(0.0, 1.0 / 2.55);
            }
            (Encoding::Lab | Encoding::Rgb565, _) => maps.fill(Affine::IDENTITY),
            (Encoding::Yuv(_), _) => {
                maps.fill(scaled(128.0, 1.0 / 224.0));
                maps[0] = scaled(16.0, 1.0 / 219.0);
            }
        }
        if let (Some(view), [map]) = (&image.depth_map.filter(|_| image.has_depth()), depth_map) {
            *map = survey.plain(view, 0, mask, depth::is_reading);
        }
    }
}

fn needs_colour_survey(image: &Image<'_>) -> bool {
    cfg!(feature = "formats")
        && matches!(image.format.encoding(), Encoding::Rgb(_))
        && image.samples.sample != Sample::U8
}
