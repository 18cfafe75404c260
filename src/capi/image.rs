//! Images in C.

use super::buffers::{Buffers, enumerator};
use super::status::status_of;
use super::versioned::Versioned;
use crate::{Format, Image, Result, Sample, Shape, Status, Strides, View};
use core::ffi::c_void;
use core::ptr;

/// Samples in the caller's memory, of any alignment. Strides are in bytes, and may be negative
/// or zero. During a call, other threads may write between the rows. They may not write between
/// the samples of a row, if those are at most 32 bytes apart.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct spx_view {
    /// The first channel of the first pixel.
    pub data: *const c_void,
    /// An `spx_sample`.
    pub sample: i32,
    /// To the next pixel in a row.
    pub x_stride: isize,
    /// To the next row.
    pub y_stride: isize,
    /// To the next slice.
    pub z_stride: isize,
    /// To the next channel.
    pub channel_stride: isize,
}

/// An image or volume. It is never written to or copied whole. Set it up with an init function,
/// and then change what differs.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct spx_image {
    /// The size of this struct, as the caller compiled it.
    pub size: usize,
    /// The pixels along x.
    pub width: usize,
    /// The pixels along y.
    pub height: usize,
    /// The slices; 1 for a 2-D image.
    pub depth: usize,
    /// The channels in `samples`. Only `SPX_FORMAT_PLAIN` leaves a choice.
    pub channels: usize,
    /// An `spx_format`.
    pub format: i32,
    /// The pixels; for YUV with planes of chroma, their luma.
    pub samples: spx_view,
    /// The interleaved plane of NV12, NV21 and P010, or the U and V planes of I420.
    pub chroma: [spx_view; 2],
    /// 8-bit samples, 0 where a pixel is left out. No mask if `data` is null.
    pub mask: spx_view,
    /// A distance for each pixel, in any unit. Zero, negative, NaN and infinite readings are
    /// missing, and leave the other channels to decide. No depth map if `data` is null.
    pub depth_map: spx_view,
    /// How much the depth map counts against the other channels: from 0 to 100, and by default 1.
    pub depth_weight: f32,
    /// The size of a pixel along x, y and z, in any unit.
    pub spacing: [f32; 3],
    /// Null, or a weight for each plain channel. Only their ratios matter.
    pub weights: *const f32,
    /// The lowest and highest value of plain or RGB samples. Both 0 takes them from the data.
    pub range: [f64; 2],
    /// With `has_nodata`, leaves out each pixel whose channels all have this value, which may be
    /// NaN, or that has NaN in any. For plain, RGB and Lab data. An alpha that is ignored is not
    /// compared.
    pub nodata: f64,
    /// Unless it is 0, `nodata` is in force.
    pub has_nodata: i32,
    /// Unused, and 0. It fills the struct, so that no later field lies in this size's padding.
    pub reserved: i32,
    /// Null or, for a chunk of a larger image, what `spx_survey` has seen of all the chunks. The
    /// scale of the values is taken from that, instead of from this chunk.
    pub scale: *const c_void,
    /// The bytes in `scale`.
    pub scale_size: usize,
}

/// A view of interleaved channels with no padding, such as a mask with one channel.
#[unsafe(no_mangle)]
pub extern "C" fn spx_packed_view(
    data: *const c_void,
    sample: i32,
    width: usize,
    height: usize,
    channels: usize,
) -> spx_view {
    // An unknown type is kept, and refused where the view is used.
    let known = enumerator(sample, Status::Sample).unwrap_or(Sample::U8);
    spx_view {
        sample,
        ..spx_view::new(data, known, Strides::packed(known, Shape::image(width, height), channels))
    }
}

/// Describes a 2-D image of 8-bit samples (16-bit for RGB565 and P010) in an `spx_format`, whose
/// rows start `row_stride` bytes apart, or are packed if that is 0.
/// Chroma planes are taken to follow the last row of luma. `size` is
/// `sizeof(spx_image)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_image_init(
    image: *mut spx_image,
    size: usize,
    data: *const c_void,
    width: usize,
    height: usize,
    row_stride: isize,
    format: i32,
) -> Status {
    status_of(|| {
        let (format, shape): (Format, _) =
            (enumerator(format, Status::Format)?, Shape::image(width, height));
        let sample = format.usual_sample();
        let packed = Strides::packed(sample, shape, format.channels());
        let strides = if row_stride == 0 { packed } else { Strides { y: row_stride, ..packed } };
        let described =
            Image::from_view(View { sample, strides, ..View::default() }, shape, format);
        unsafe { spx_image::new(data, &described).store(image, size) }
    })
}

/// Describes a packed, interleaved image or volume of any `spx_sample` and `spx_format`. `size`
/// is `sizeof(spx_image)`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spx_image_init_array(
    image: *mut spx_image,
    size: usize,
    data: *const c_void,
    sample: i32,
    width: usize,
    height: usize,
    depth: usize,
    channels: usize,
    format: i32,
) -> Status {
    status_of(|| {
        let sample = enumerator(sample, Status::Sample)?;
        let shape = Shape::volume(width, height, depth);
        let view =
            View { sample, strides: Strides::packed(sample, shape, channels), ..View::default() };
        let described = Image {
            channels,
            ..Image::from_view(view, shape, enumerator(format, Status::Format)?)
        };
        unsafe { spx_image::new(data, &described).store(image, size) }
    })
}

impl spx_view {
    pub(super) const NONE: Self =
        Self::new(ptr::null(), Sample::U8, Strides { x: 0, y: 0, z: 0, channel: 0 });

    const fn new(
        data: *const c_void,
        sample: Sample,
        Strides { x, y, z, channel }: Strides,
    ) -> Self {
        Self {
            data,
            sample: sample as i32,
            x_stride: x,
            y_stride: y,
            z_stride: z,
            channel_stride: channel,
        }
    }

    /// The view of an array with a checked shape.
    pub(super) unsafe fn read<'a>(
        &self,
        shape: Shape,
        channels: usize,
        buffers: &mut Buffers,
    ) -> Result<View<'a>> {
        let sample = enumerator(self.sample, Status::Sample)?;
        let strides = Strides {
            x: self.x_stride,
            y: self.y_stride,
            z: self.z_stride,
            channel: self.channel_stride,
        };
        let (origin, length) = strides.extent(sample, shape, channels)?;
        Status::Strides.unless(self.data.is_null() || origin < self.data.addr())?;
        let start = if self.data.is_null() {
            ptr::null()
        } else {
            self.data.cast::<u8>().wrapping_sub(origin)
        };
        Ok(match buffers.claim_data(start, length)? {
            true => unsafe { View::foreign(self.data.cast(), sample, strides) },
            false => View { sample, strides, ..View::default() },
        })
    }

    /// As [`Self::read`], for a view of one channel that null leaves out.
    pub(super) unsafe fn read_optional<'a>(
        &self,
        shape: Shape,
        buffers: &mut Buffers,
    ) -> Result<Option<View<'a>>> {
        (!self.data.is_null()).then(|| unsafe { self.read(shape, 1, buffers) }).transpose()
    }
}

unsafe impl Versioned for spx_image {
    const LEAST_SIZE: usize = core::mem::offset_of!(Self, chroma);

    fn defaults() -> Self {
        Self::new(
            ptr::null(),
            &Image::from_view(View::default(), Shape::image(0, 0), Format::Plain),
        )
    }
}

impl spx_image {
    /// Describes an image whose views have their origins relative to `data`.
    fn new(data: *const c_void, image: &Image<'_>) -> Self {
        let view = |view: View<'_>| {
            let data = if data.is_null() { data } else { data.wrapping_byte_add(view.origin) };
            spx_view::new(data, view.sample, view.strides)
        };
        let (chroma_views, _) = image.format.chroma_views();
        Self {
            size: size_of::<Self>(),
            width: image.shape.width,
            height: image.shape.height,
            depth: image.shape.depth,
            channels: image.channels,
            format: image.format as i32,
            samples: view(image.samples),
            chroma: [0, 1].map(|index| {
                if index < chroma_views { view(image.chroma[index]) } else { spx_view::NONE }
            }),
            mask: spx_view::NONE,
            depth_map: spx_view::NONE,
            depth_weight: image.depth_weight,
            spacing: image.spacing,
            weights: ptr::null(),
            range: [0.0; 2],
            nodata: 0.0,
            has_nodata: 0,
            reserved: 0,
            scale: ptr::null(),
            scale_size: 0,
        }
    }

    pub(super) unsafe fn read<'a>(image: *const Self, buffers: &mut Buffers) -> Result<Image<'a>> {
        let given = unsafe { Self::load(image) }?;
        let shape = Shape::volume(given.width, given.height, given.depth);
        let format: Format = enumerator(given.format, Status::Format)?;
        shape.check()?;
        Status::TooLarge.unless(given.channels <= crate::limits::MAX_CHANNELS)?;
        let mut image = Image::from_view(
            unsafe { given.samples.read(shape, given.channels, buffers) }?,
            shape,
            format,
        );
        let (chroma_views, pair) = format.chroma_views();
        for index in 0..chroma_views {
            image.chroma[index] =
                unsafe { given.chroma[index].read(image.chroma_shape(), pair, buffers) }?;
        }
        let weights = (!given.weights.is_null())
            .then(|| unsafe { buffers.input(given.weights, given.channels) });
        Status::NotBuilt.unless(given.scale.is_null() || cfg!(feature = "formats"))?;
        let scale = (cfg!(feature = "formats") && !given.scale.is_null())
            .then(|| unsafe { buffers.data(given.scale.cast(), given.scale_size) });
        // Comparing bits keeps double arithmetic out of firmware.
        let stated = given.range.iter().any(|end| end.to_bits() != 0);
        Ok(Image {
            channels: given.channels,
            mask: unsafe { given.mask.read_optional(shape, buffers) }?,
            depth_map: unsafe { given.depth_map.read_optional(shape, buffers) }?,
            depth_weight: given.depth_weight,
            weights: weights.transpose()?,
            range: stated.then_some(given.range),
            spacing: given.spacing,
            nodata: (given.has_nodata != 0).then_some(given.nodata),
            scale: scale.transpose()?,
            ..image
        })
    }
}
