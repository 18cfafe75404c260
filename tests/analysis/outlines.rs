//! Boundary masks, overlays and polygons.

use super::*;

fn plain_mask(map: &LabelMap<'_>, style: Outline) -> Vec<u8> {
    let (mut mask, width) = (vec![0; map.labels.len()], map.shape.width);
    if matches!(style, Outline::Thin | Outline::Thick) {
        for (p, q) in
            neighbour_pairs(map.shape).into_iter().filter(|&(p, q)| map.labels[p] != map.labels[q])
        {
            mask[p] = 255;
            mask[if style == Outline::Thick { q } else { p }] = 255;
        }
        return mask;
    }
    for pixel in 0..mask.len() {
        let around = |at: usize, side: usize| at.saturating_sub(1)..side.min(at + 2);
        let others = around(pixel / width, map.shape.height)
            .flat_map(|y| around(pixel % width, width).map(move |x| y * width + x))
            .filter(|&other| mask[other] == 0 && map.labels[other] != map.labels[pixel]);
        mask[pixel] =
            255 * u8::from(others.count() > 1 + usize::from(style == Outline::OpencvThick));
    }
    mask
}

#[test]
fn outlines_follow_their_rules() {
    for_each_map(true, |map, _| {
        for style in [Outline::Thin, Outline::Thick, Outline::OpencvThin, Outline::OpencvThick] {
            let mut mask = vec![9; map.labels.len()];
            let result = boundary_mask(map, style, &mut mask);
            if map.shape.depth > 1 && style as i32 >= Outline::OpencvThin as i32 {
                assert_fails(result, Status::Volume, None);
                continue;
            }
            assert_eq!((result, &mask), (Ok(()), &plain_mask(map, style)), "{style:?}");

            let row_stride = 2 * map.shape.width + 1;
            let rows = mask.chunks(map.shape.width);
            let mut bytes = vec![0; rows.len() * row_stride - 1];
            let canvas = Canvas { bytes: &mut bytes, row_stride };
            overlay(map, style, &[1, 2], &mut workspace(overlay_workspace_size(map)), canvas)
                .unwrap();
            let drawn: Vec<Vec<u8>> = rows
                .map(|row| row.iter().flat_map(|mark| [mark & 1, mark & 2]).collect())
                .collect();
            assert_eq!(bytes, drawn.join(&0));
        }
    });
}

pub fn trace(map: &LabelMap<'_>) -> (Vec<Ring>, Vec<Point>) {
    let workspace = &mut workspace(polygons_workspace_size(map));
    let sizes = polygon_sizes(map, workspace).unwrap();
    let mut rings = vec![Ring::default(); sizes.rings];
    let mut points = vec![Point::default(); sizes.points];
    assert_eq!(polygons(map, workspace, &mut rings, &mut points), Ok(sizes));

    let most = polygon_max_sizes(map).unwrap();
    let mut roomy = (vec![Ring::default(); most.rings], vec![Point::default(); most.points]);
    assert_eq!(polygons(map, workspace, &mut roomy.0, &mut roomy.1), Ok(sizes));
    assert!(roomy.0.starts_with(&rings) && roomy.1.starts_with(&points));
    (rings, points)
}

#[test]
fn polygons_are_simple_and_rasterise_to_the_same_labels() {
    for_each_map(false, |map, _| {
        let ((rings, points), width) = (trace(map), map.shape.width);
        assert!(rings.is_sorted_by_key(|ring| ring.region));
        let (mut labels, mut areas) = (vec![-1; map.labels.len()], Vec::new());
        for polygon in rings.chunk_by(|_, next| next.is_hole == 1) {
            let mut windings = vec![0; labels.len()];
            for ring in polygon {
                let corners = &points[ring.first..][..ring.length];
                assert_eq!((corners.first(), ring.region), (corners.last(), polygon[0].region));
                assert!(
                    (1..ring.length).all(|index| !corners[index + 1..].contains(&corners[index]))
                );
                let doubled: i32 = corners
                    .windows(2)
                    .map(|edge| edge[0].x * edge[1].y - edge[1].x * edge[0].y)
                    .sum();
                assert_eq!(doubled < 0, ring.is_hole == 1);
                for &[from, to] in corners.array_windows() {
                    assert!((from.x == to.x) != (from.y == to.y));
                    for y in from.y.min(to.y)..from.y.max(to.y) {
                        let left = &mut windings[y as usize * width..][..from.x as usize];
                        left.iter_mut().for_each(|winding| *winding += (to.y - from.y).signum());
                    }
                }
            }
            for (label, winding) in
                labels.iter_mut().zip(&windings).filter(|(_, winding)| **winding != 0)
            {
                assert_eq!((*label, *winding), (-1, 1));
                *label = polygon[0].region;
            }
            areas.extend(piece_areas(&windings, 0, map.shape));
        }
        assert_eq!(labels, map.labels);
        assert_eq!(areas.len(), piece_areas(map.labels, -1, map.shape).len());
        assert_eq!(areas.len(), rings.iter().filter(|ring| ring.is_hole == 0).count());
    });
}
