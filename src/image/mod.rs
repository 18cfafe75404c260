//! Turns the caller's strided views into feature planes. No other code knows pixel formats.

mod cells;
mod colour;
mod convert;
mod depth;
mod description;
mod format;
mod lab;
mod line;
mod mask;
mod noise;
mod opponents;
mod packed_rgb;
mod planes;
mod rows;
mod sampling;
mod scale;
mod shape;
mod sharpen;
mod view;

pub(crate) use cells::Cells;
pub(crate) use convert::Converter;
pub(crate) use depth::is_reading;
pub use description::Image;
pub use format::Format;
pub(crate) use lab::{ColourCode, LAB_LEVELS};
pub(crate) use line::{Affine, Line};
pub(crate) use mask::{is_constant, mask_nodata, read_mask};
pub(crate) use noise::Noise;
pub(crate) use planes::{Planes, PlanesMut, Raster};
pub use sampling::{scale_size, survey, survey_workspace_size};
pub(crate) use scale::Scale;
pub(crate) use scale::shared::Moment;
pub use scale::shared::merge_scales;
pub use shape::Shape;
pub(crate) use sharpen::sharpen;
pub use view::{Element, Sample, Strides, View};
