//! Which pages of a file make up its image, and along which axes.

use crate::error::Result;
use crate::read::axes::{Axes, Axis, Name};
use tiff_reader::constants::{TAG_NEW_SUBFILE_TYPE, TAG_SUBFILE_TYPE};
use tiff_reader::{Ifd, TiffFile};

/// The bits of a page's subfile type.
const REDUCED: u32 = 1;
const MASK: u32 = 4;

pub struct Stack<'a> {
    /// In the order of the axes. A single page may stand for many that follow it in the file
    /// without tags of their own, as ImageJ writes large stacks.
    pub pages: Vec<&'a Ifd>,
    pub axes: Axes,
    /// The size of a voxel along x, y and z.
    pub spacing: Option<[f64; 3]>,
}

impl<'a> Stack<'a> {
    /// Pages that run through the `outer` axes.
    pub fn along(pages: Vec<&'a Ifd>, outer: impl IntoIterator<Item = Axis>) -> Self {
        let [height, width, samples] = sides(pages[0]);
        let inner =
            [Name::Y.of_length(height), Name::X.of_length(width), Name::Channel.of_length(samples)];
        Self { pages, axes: Axes(outer.into_iter().chain(inner).collect()), spacing: None }
    }

    /// Pages of which nothing is said are the slices of a volume.
    pub fn of_slices(pages: Vec<&'a Ifd>) -> Self {
        let depth = Name::Z.of_length(pages.len());
        Self::along(pages, [depth])
    }

    /// Turns the image upright by its orientation tag.
    pub fn orient(&mut self, orientation: u16) {
        let is_transposed = matches!(orientation, 5..=8);
        for axis in &mut self.axes.0 {
            axis.name = match axis.name {
                Name::X if is_transposed => Name::Y,
                Name::Y if is_transposed => Name::X,
                name => name,
            };
            axis.is_reversed = matches!(
                (axis.name, orientation),
                (Name::Y, 3 | 4 | 7 | 8) | (Name::X, 2 | 3 | 6 | 7)
            );
        }
        if is_transposed {
            self.spacing = self.spacing.map(|[x, y, z]| [y, x, z]);
        }
    }
}

/// The height, width and samples per pixel.
pub fn sides(page: &Ifd) -> [usize; 3] {
    [page.height() as usize, page.width() as usize, page.samples_per_pixel().into()]
}

pub fn text(page: &Ifd, code: u16) -> Option<&str> {
    page.tag(code)?.value.as_str()
}

fn subfile_type(page: &Ifd) -> u32 {
    let value = |code| page.tag(code).and_then(|tag| tag.value.as_u32());
    let old_style = if value(TAG_SUBFILE_TYPE) == Some(2) { REDUCED } else { 0 };
    value(TAG_NEW_SUBFILE_TYPE).unwrap_or(old_style)
}

/// The pages of the largest size. Others are thumbnails and overviews, whether marked so or not.
pub fn full_pages(file: &TiffFile) -> Result<Vec<&Ifd>> {
    let rank = |page: &Ifd| {
        let (kind, [height, width, _]) = (subfile_type(page), sides(page));
        (kind & MASK == 0, kind & REDUCED == 0, height * width)
    };
    let best = file.ifds().iter().map(rank).max().ok_or("the file holds no image")?;
    Ok(file.ifds().iter().filter(|page| rank(page) == best).collect())
}

/// GDAL's internal mask of a page: the one that follows it.
pub fn mask_of<'a>(file: &'a TiffFile, page: &Ifd) -> Option<&'a Ifd> {
    let later = file.ifds().iter().skip(page.index? + 1);
    let mut companions = later.take_while(|other| subfile_type(other) & (MASK | REDUCED) != 0);
    let [height, width, _] = sides(page);
    companions.find(|other| subfile_type(other) & MASK != 0 && sides(other) == [height, width, 1])
}
