//! OME's description of a file's images, in XML.

use super::stack::{Stack, sides};
use super::units::micrometres;
use crate::error::{Named, Result};
use crate::read::axes::{Axis, Name, product};
use roxmltree::{Document, Node};
use tiff_reader::Ifd;

const IN_OTHER_FILES: &str = "its OME stack is spread over several files; save it as one";

/// `None` if the description is not OME's, or has been copied from a file of another size.
pub fn stack<'a>(description: &str, pages: &'a [Ifd]) -> Result<Option<Stack<'a>>> {
    if !description.contains("<OME") && !description.contains(":OME ") {
        return Ok(None);
    }
    let document = Document::parse(description).named("its OME description is damaged")?;
    let root = document.root_element();
    if children(root, "BinaryOnly").next().is_some() {
        return Err(IN_OTHER_FILES.into());
    }
    // A block of pages names the file that holds it, unless that is this one.
    let is_here = |block: &Node<'_, '_>| {
        let holder = children(*block, "UUID").next().and_then(|uuid| uuid.text());
        holder.zip(root.attribute("UUID")).is_none_or(|(holder, own)| holder.trim() == own)
    };
    let images: Vec<_> = children(root, "Image")
        .flat_map(|image| children(image, "Pixels"))
        .filter(|&image| {
            let mut blocks = children(image, "TiffData").peekable();
            blocks.peek().is_none() || blocks.any(|block| is_here(&block))
        })
        .collect();

    // Smaller images are thumbnails, or photos of the slide.
    let area = |image| product(["SizeX", "SizeY"].map(|key| number(image, key).unwrap_or(0)));
    let largest = images.iter().copied().map(area).max();
    let image = match images
        .into_iter()
        .filter(|&image| Some(area(image)) == largest)
        .collect::<Vec<_>>()[..]
    {
        [] => return Ok(None),
        [image] => image,
        ref images => {
            let count = images.len();
            return Err(format!("it holds {count} separate OME images; save each as a file").into());
        }
    };
    if !children(image, "TiffData").all(|block| is_here(&block)) {
        return Err(IN_OTHER_FILES.into());
    }
    let first = children(image, "TiffData").next().and_then(|block| number(block, "IFD"));
    let Some([height, width, samples]) = pages.get(first.unwrap_or(0)).map(sides) else {
        return Ok(None);
    };
    if [Some(width), Some(height)] != ["SizeX", "SizeY"].map(|key| number(image, key)) {
        return Ok(None);
    }
    let outer = outer_axes(image, samples)?;
    let pages =
        planes(image, &outer, pages).ok_or("it lacks pages that its OME description lists")?;
    let outer = outer.into_iter().map(|(_, axis)| axis);
    Ok(Some(Stack { spacing: spacing(image), ..Stack::along(pages, outer) }))
}

fn children<'a, 'b>(node: Node<'a, 'b>, name: &'static str) -> impl Iterator<Item = Node<'a, 'b>> {
    node.children().filter(move |child| child.tag_name().name() == name)
}

fn number(node: Node<'_, '_>, key: &str) -> Option<usize> {
    node.attribute(key)?.parse().ok()
}

/// The axes that the pages run through, the slowest first, each with its letter.
fn outer_axes(image: Node<'_, '_>, samples: usize) -> Result<Vec<(char, Axis)>> {
    let axis = |letter| {
        let length = number(image, &format!("Size{letter}")).unwrap_or(1);
        let axis = match letter {
            'Z' => Name::Z.of_length(length),
            'T' => Name::Time.of_length(length),
            // The size counts the samples within a page too.
            'C' => Name::Channel.of_length(length.div_ceil(samples.max(1))),
            _ => return None,
        };
        Some((letter, axis))
    };
    let order = image.attribute("DimensionOrder").and_then(|order| order.strip_prefix("XY"));
    let axes = order.and_then(|order| order.chars().rev().map(axis).collect());
    Ok(axes.ok_or("its OME description has no valid DimensionOrder")?)
}

/// The page of each plane. Each block puts a run of pages at some position along the axes.
fn planes<'a>(
    image: Node<'_, '_>,
    outer: &[(char, Axis)],
    pages: &'a [Ifd],
) -> Option<Vec<&'a Ifd>> {
    let count = product(outer.iter().map(|(_, axis)| axis.length));
    let in_order = pages.get(..count).filter(|pages| !pages.is_empty())?;
    if children(image, "TiffData").next().is_none() {
        return Some(in_order.iter().collect());
    }
    let mut planes = vec![None; count];
    for block in children(image, "TiffData") {
        let start = outer.iter().try_fold(0, |start, (letter, axis)| {
            let index = number(block, &format!("First{letter}")).unwrap_or(0);
            (index < axis.length).then(|| start * axis.length + index)
        })?;
        let first = number(block, "IFD");
        let length = number(block, "PlaneCount").or(number(block, "NumPlanes"));
        let run = pages
            .iter()
            .skip(first.unwrap_or(0))
            .take(length.or(first.and(Some(1))).unwrap_or(count));
        planes[start..].iter_mut().zip(run).for_each(|(plane, page)| *plane = Some(page));
    }
    planes.into_iter().collect()
}

/// A size that is not stated is taken to be that along x.
fn spacing(image: Node<'_, '_>) -> Option<[f64; 3]> {
    let size = |axis| {
        let attribute = |ending| image.attribute(format!("PhysicalSize{axis}{ending}").as_str());
        Some(attribute("")?.parse::<f64>().ok()? * micrometres(attribute("Unit").unwrap_or("")))
    };
    let x = size('X')?;
    Some([x, size('Y').unwrap_or(x), size('Z').unwrap_or(x)])
}
