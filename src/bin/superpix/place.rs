//! Where an input lies in the world, which its results inherit.

use geotiff_core::{CrsInfo, GeoKeyDirectory, GeoTransform};
use nifti::NiftiHeader;
use tiff_reader::{Ifd, Tag, TagValue};

const PIXEL_SCALE: u16 = 33550;
const TIE_POINTS: u16 = 33922;
const TRANSFORMATION: u16 = 34264;
const KEY_DIRECTORY: u16 = 34735;
const KEY_NUMBERS: u16 = 34736;
const KEY_TEXTS: u16 = 34737;
const SENSOR_MODEL: u16 = 50844;
/// GDAL's tag for the nodata value, as text.
pub const NODATA_TAG: u16 = 42113;

#[derive(Clone)]
pub enum Place {
    Map(Georeference),
    /// The header holds the affine.
    Scanner(Box<NiftiHeader>),
}

/// A GeoTIFF's tags, kept as they are so that a copy loses nothing.
#[derive(Clone)]
pub struct Georeference {
    pub tags: Vec<Tag>,
}

impl Georeference {
    pub fn of(page: &Ifd) -> Option<Self> {
        let placing = [PIXEL_SCALE, TIE_POINTS, TRANSFORMATION, SENSOR_MODEL];
        let codes = placing.into_iter().chain([KEY_DIRECTORY, KEY_NUMBERS, KEY_TEXTS]);
        let tags: Vec<_> = codes.filter_map(|code| page.tag(code).cloned()).collect();
        (!tags.is_empty()).then_some(Self { tags })
    }

    fn value(&self, code: u16) -> Option<&TagValue> {
        self.tags.iter().find(|tag| tag.code == code).map(|tag| &tag.value)
    }

    fn numbers(&self, code: u16) -> Vec<f64> {
        self.value(code).and_then(TagValue::as_f64_vec).unwrap_or_default()
    }

    /// What describes the coordinate system.
    pub fn keys(&self) -> Option<GeoKeyDirectory> {
        let texts = self.value(KEY_TEXTS).and_then(TagValue::as_str).unwrap_or_default();
        let directory = self.value(KEY_DIRECTORY)?.as_u16_slice()?;
        GeoKeyDirectory::parse(directory, &self.numbers(KEY_NUMBERS), texts)
    }

    /// From the corners of pixels to the map. Control points or a sensor model alone give none.
    pub fn transform(&self) -> Option<GeoTransform> {
        let raster = CrsInfo::from_geokeys(&self.keys().unwrap_or_default()).raster_type_enum();
        let (ties, scale) = (self.numbers(TIE_POINTS), self.numbers(PIXEL_SCALE));
        if let (Some(tie), &[x, y, ..]) = (ties.first_chunk(), &scale[..]) {
            let scale = [x, y, 0.0];
            return Some(GeoTransform::from_tiepoint_and_scale_with_raster_type(
                tie, &scale, raster,
            ));
        }
        let matrix = self.numbers(TRANSFORMATION);
        Some(GeoTransform::from_transformation_matrix_with_raster_type(
            matrix.first_chunk()?,
            raster,
        ))
    }
}

impl Place {
    /// Whether two scans of one size store their voxels along different directions.
    pub fn is_turned_from(&self, other: &Self) -> bool {
        let (Some(own), Some(others)) = (self.directions(), other.directions()) else {
            return false;
        };
        let cosine = |a: [f32; 3], b: [f32; 3]| (0..3).map(|row| a[row] * b[row]).sum::<f32>();
        own.into_iter().zip(others).any(|(a, b)| cosine(a, b) < 0.5)
    }

    /// A unit vector for each axis of a scan. The identity is what programs write for no affine.
    fn directions(&self) -> Option<[[f32; 3]; 3]> {
        let Self::Scanner(header) = self else { return None };
        let rows = [header.srow_x, header.srow_y, header.srow_z];
        let is_identity = rows == [[1., 0., 0., 0.], [0., 1., 0., 0.], [0., 0., 1., 0.]];
        let direction = |axis: usize| {
            let [x, y, z] = rows.map(|row| row[axis]);
            [x, y, z].map(|part| part / x.hypot(y).hypot(z))
        };
        (header.sform_code > 0 && !is_identity).then(|| [0, 1, 2].map(direction))
    }
}
