//! tifffile's description of the array that it was given: its shape in JSON, and perhaps its axes.

use super::stack::{Stack, sides};
use crate::arguments::ChannelAxis;
use crate::error::Result;
use crate::read::axes::{Axes, Name, product};
use crate::read::request::Request;
use serde_json::Value;
use tiff_reader::Ifd;

/// How many times shorter than both other axes the last must be, for pages to be in doubt.
const NARROW: usize = 3;

/// `None` if the description is not tifffile's, or is not of all these pages.
pub fn stack<'a>(
    description: &str,
    pages: &[&'a Ifd],
    is_run: impl Fn(usize) -> bool,
    request: &Request<'_>,
) -> Result<Option<Stack<'a>>> {
    let fields: Value = serde_json::from_str(description).unwrap_or_default();
    let Ok(shape) = serde_json::from_value::<Vec<usize>>(fields["shape"].clone()) else {
        return Ok(None);
    };
    let (total, page) = (product(shape.clone()), sides(pages[0]));
    let planes = total / product(page).max(1);
    if planes * product(page) != total || planes != pages.len() && !is_run(planes) {
        return Ok(None);
    }
    let letters = fields["axes"].as_str().filter(|letters| letters.len() == shape.len());
    let axes = match (letters, page) {
        (Some(letters), [.., 1]) => named(letters, &shape)?,
        (None, [.., 1]) => unnamed(&shape, request)?,
        // The decoder puts a page's own samples last, wherever the array had them.
        _ => {
            let count = (0..shape.len()).find(|&count| product(shape[..count].to_vec()) == planes);
            let outer = &shape[..count.unwrap_or(0)];
            let outer = match letters {
                Some(letters) => named(letters, outer)?.0,
                None if outer.iter().filter(|&&side| side > 1).count() > 1 => {
                    return Err(unclear(&shape).into());
                }
                None => vec![Name::Z.of_length(planes)],
            };
            Stack::along(pages.into(), outer).axes
        }
    };
    Ok(Some(Stack { pages: pages.into(), axes, spacing: None }))
}

fn named(letters: &str, shape: &[usize]) -> Result<Axes> {
    let letters = letters.to_uppercase();
    let axis = |(letter, &length): (char, &usize)| {
        let name = match letter {
            'T' => Name::Time,
            'Y' => Name::Y,
            'X' => Name::X,
            // Channels, samples and wavelengths.
            'C' | 'S' | 'E' => Name::Channel,
            'Z' => Name::Z,
            // A run of pages of no stated meaning.
            'I' | 'Q' if !letters.contains('Z') && letters.matches(['I', 'Q']).count() == 1 => {
                Name::Z
            }
            _ if length == 1 => Name::Z,
            _ => {
                return Err(format!(
                    "its axis {letter} of {letters} is not one of space, time or channels"
                ));
            }
        };
        Ok(name.of_length(length))
    };
    Ok(Axes(letters.chars().zip(shape).map(axis).collect::<std::result::Result<_, _>>()?))
}

/// As a bare array, but that pages are a volume unless something says otherwise.
fn unnamed(shape: &[usize], request: &Request<'_>) -> Result<Axes> {
    if matches!(request.layout.channel_axis, Some(ChannelAxis::At(_))) {
        return Axes::of_array(shape, request);
    }
    let (outer, last_two) = shape.split_at(shape.len().saturating_sub(2));
    let mut sides: Vec<_> =
        outer.iter().filter(|&&side| side > 1).chain(last_two).copied().collect();
    if let [_, _, .., 1] = sides[..] {
        sides.pop();
    }
    match sides[..] {
        // Many narrow pages are as likely a picture with its bands last.
        [first, second, last] if NARROW * last <= first.min(second) => {
            Axes::of_array(&sides, request)
        }
        [_, _] | [_, _, (5..)] => Axes::with_channels_at(&sides, None),
        [_, _, _] | [_, _, _, ..=4] => Axes::of_array(&sides, request),
        _ => Err(format!("{}, or give --channel-axis", unclear(shape)).into()),
    }
}

fn unclear(shape: &[usize]) -> String {
    format!("it does not say what the axes of its shape {shape:?} are; save it with their names")
}
