//! Splitting pieces and merging the small ones.

use super::*;

pub fn repaired(map: &LabelMap<'_>, min_area: usize, min_percent: usize) -> (Vec<i32>, usize) {
    let mut labels = map.labels.to_vec();
    let count = repair(
        &mut labels,
        map.shape,
        min_area,
        min_percent,
        &mut workspace(repair_workspace_size(map.shape)),
    );
    (labels, count.unwrap())
}

#[test]
fn repair_leaves_connected_regions_that_are_large_or_cut_off() {
    for_each_map(true, |map, rng| {
        let pixels = [0, 2, 9, 60, usize::MAX][rng.usize(..5)];
        let (labels, count) = repaired(map, pixels, 0);
        let areas = piece_areas(&labels, -1, map.shape);
        let before = piece_areas(map.labels, -1, map.shape);
        assert_eq!((areas.len(), count_regions(&labels)), (count, Ok(count)));
        assert!(labels.iter().zip(map.labels).all(|(new, old)| (*new < 0) == (*old < 0)));
        assert!(count >= before.iter().filter(|&&area| area >= pixels).count());
        for (p, q) in
            neighbour_pairs(map.shape).into_iter().filter(|&(p, q)| labels[p] != labels[q])
        {
            assert_ne!(map.labels[p], map.labels[q]);
            let is_large = |pixel: usize| areas[labels[pixel] as usize] >= pixels;
            assert!(labels[p].min(labels[q]) < 0 || is_large(p) && is_large(q));
        }
    });
}

#[test]
fn a_small_piece_joins_the_neighbour_along_most_of_its_border() {
    #[rustfmt::skip]
    let labels = [
        1, 1, 1, 0, 0, 0,
        1, 2, 2, 0, 0, 0,
        1, 1, 1, 0, 0, 0,
    ];
    let map = LabelMap::new(&labels, Shape::image(6, 3)).unwrap();
    let halves = ([0, 0, 0, 1, 1, 1].repeat(3), 2);
    assert_eq!(repaired(&map, 3, 0), halves);
    assert_eq!(repaired(&map, 0, 50), halves);
    assert_eq!(repaired(&map, 2, 49).1, 3);
}
