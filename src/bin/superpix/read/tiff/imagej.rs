//! ImageJ's description of a stack: lines of `key=value`.

use super::stack::Stack;
use super::units::micrometres;
use crate::read::axes::{Name, product};
use std::collections::HashMap;
use tiff_reader::Ifd;

const X_RESOLUTION: u16 = 282;
const Y_RESOLUTION: u16 = 283;

/// `None` if the description is not ImageJ's, or has been copied from a stack into another file.
pub fn stack<'a>(
    description: &str,
    pages: &[&'a Ifd],
    is_run: impl Fn(usize) -> bool,
) -> Option<Stack<'a>> {
    let fields: HashMap<_, _> =
        description.lines().filter_map(|line| line.split_once('=')).collect();
    fields.get("ImageJ").or(fields.get("SCIFIO"))?;
    let count = |key| fields.get(key).and_then(|value| value.trim().parse().ok()).unwrap_or(1);
    let [frames, mut slices, channels] = ["frames", "slices", "channels"].map(count);
    if [frames, slices, channels] == [1; 3] {
        slices = count("images");
    }
    let planes = product([frames, slices, channels]);
    if planes != pages.len() && !is_run(planes) {
        return None;
    }
    let outer = [
        Name::Time.of_length(frames),
        Name::Z.of_length(slices),
        Name::Channel.of_length(channels),
    ];
    Some(Stack { spacing: Some(spacing(&fields, pages[0])), ..Stack::along(pages.into(), outer) })
}

fn spacing(fields: &HashMap<&str, &str>, page: &Ifd) -> [f64; 3] {
    let unit = |key| micrometres(fields.get(key).or(fields.get("unit")).unwrap_or(&""));
    let size = |code| {
        let resolution = page.tag(code).and_then(|tag| tag.value.as_f64_vec()?.first().copied());
        resolution.unwrap_or(1.0).recip()
    };
    let [x, y] = [X_RESOLUTION, Y_RESOLUTION].map(size);
    // ImageJ leaves out a spacing of one unit. Without a unit, nothing is known of it.
    let unstated = if fields.contains_key("unit") { 1.0 } else { x };
    let z = fields
        .get("spacing")
        .and_then(|value| value.trim().parse().ok())
        .map_or(unstated, f64::abs);
    [x * unit("unit"), y * unit("yunit"), z * unit("zunit")]
}
