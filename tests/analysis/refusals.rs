//! Bad input.

use super::*;
use crate::{adjacency::graph, statistics::measure};

#[test]
fn only_masked_values_may_be_nan() {
    let (shape, samples) = (Shape::image(1, 4), [1.0, f32::NAN, 2.0, 4.0]);
    let values = Values::packed(&samples, shape, 1);
    let masked = LabelMap::new(&[0, -1, 0, 1], shape).unwrap();
    assert_eq!(measure(&masked, values).unwrap().1[0], [1.5, 4.0]);
    assert_eq!(graph(&masked, Contrast::Difference(values), 2).unwrap()[0].3, 2.0);
    let exposed = LabelMap::new(&[0, 1, 0, 1], shape).unwrap();
    assert_fails(measure(&exposed, values), Status::NotFinite, None);
    assert_fails(graph(&exposed, Contrast::Difference(values), 2), Status::NotFinite, None);
}

#[test]
fn each_fault_has_its_status_and_the_size_needed() {
    use Status::*;
    let (shape, mut mask) = (Shape::image(2, 2), [9; 4]);
    let map = LabelMap::new(&[0, 1, 2, -1], shape).unwrap();
    let mut outline = |map| boundary_mask(&map, Outline::Thin, &mut mask);
    assert_fails(outline(LabelMap { count: 2, ..map }), Label, Some(3));
    assert_fails(outline(LabelMap { labels: &[0, 0, 0, -2], ..map }), Label, Some(0));
    assert_fails(outline(LabelMap { labels: &[0, 0, 0, i32::MAX], ..map }), Label, Some(1 << 31));
    assert_fails(outline(LabelMap { labels: &[0; 3], ..map }), Length, None);
    assert_fails(outline(LabelMap { count: usize::MAX, ..map }), TooLarge, None);
    assert_fails(outline(LabelMap { shape: Shape::image(0, 2), ..map }), EmptyImage, None);
    assert_fails(boundary_mask(&map, Outline::Thin, &mut mask[..3]), OutputTooSmall, Some(4));
    assert_fails(paint(&map, &[0; 2], 1, &mut mask), Length, None);
    assert_fails(paint(&map, &[0; 6], 2, &mut mask), OutputTooSmall, Some(8));
    let room = &mut [0; 4096][..];
    let canvas = Canvas { bytes: &mut mask, row_stride: 3 };
    assert_fails(overlay(&map, Outline::Thin, &[1], room, canvas), OutputTooSmall, Some(5));
    assert_eq!(mask, [9; 4]);

    assert_fails(members(&map, &mut [0; 3], &mut [0; 3]), OutputTooSmall, Some(4));
    assert_fails(members(&map, &mut [0; 4], &mut [0; 2]), OutputTooSmall, Some(3));
    assert_fails(polygons(&map, room, &mut [], &mut []), OutputTooSmall, Some(3));
    assert_fails(
        polygons(&map, room, &mut [Ring::default(); 3], &mut []),
        OutputTooSmall,
        Some(15),
    );
    assert_fails(
        polygon_sizes(&LabelMap { shape: Shape::volume(2, 1, 2), ..map }, room),
        Volume,
        None,
    );
    assert_fails(measure(&map, Values::packed(&[0_u8; 3], shape, 1)), Strides, None);
    assert_fails(measure(&map, Values::packed(&[0_u8; 4], shape, 0)), Channels, None);
    let needed = statistics_workspace_size(&map, 0).unwrap();
    assert_fails(
        statistics(&map, None, &mut room[..needed - 1], Statistics::default()),
        WorkspaceTooSmall,
        Some(needed),
    );
    assert_fails(repair(&mut [0; 4], shape, 0, 101, room), Status::Option, None);
}
