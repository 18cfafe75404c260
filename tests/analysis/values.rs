//! Members, painting and majorities.

use super::*;

#[test]
fn members_and_paint_agree_with_the_labels() {
    for_each_map(true, |map, rng| {
        let valid = map.labels.iter().filter(|&&label| label >= 0).count();
        let mut offsets = vec![9; map.count + 1];
        let mut pixels = vec![9; valid];
        assert_eq!(members(map, &mut offsets, &mut pixels), Ok(valid));
        for (region, ends) in offsets.windows(2).enumerate() {
            let listed = &pixels[ends[0] as usize..ends[1] as usize];
            assert!(listed.iter().map(|&pixel| pixel as usize).eq(pixels_of(map, region)));
        }

        let channels = rng.usize(1..8);
        let values: Vec<u16> = (0..map.count * channels).map(|_| rng.u16(1..)).collect();
        let mut painted = vec![0; map.labels.len() * channels];
        paint(map, &values, channels, &mut painted).unwrap();
        for (&label, pixel) in map.labels.iter().zip(painted.chunks(channels)) {
            assert_eq!(
                pixel,
                values.chunks(channels).nth(label as usize).unwrap_or(&[0; 8][..channels])
            );
        }
        let mut filled = vec![9; painted.len()];
        paint_with(map, &values, &[0; 8][..channels], &mut filled).unwrap();
        assert_eq!(filled, painted);
    });
}

#[test]
fn the_majority_wins_at_any_resolution() {
    for_each_map(true, |map, rng| {
        let coarse = Shape::volume(rng.usize(1..9), rng.usize(1..30), rng.usize(1..3));
        let shape = if rng.bool() { map.shape } else { coarse };
        let classes = draw(shape, |_| rng.i32(-1..4));
        let class_at = |pixel| {
            let scaled =
                |at: usize, from, to| ((at as f64 + 0.5) * to as f64 / from as f64) as usize;
            let ([x, y, z], from) = (position(map.shape, pixel), map.shape);
            let row = scaled(z, from.depth, shape.depth) * shape.height
                + scaled(y, from.height, shape.height);
            classes[row * shape.width + scaled(x, from.width, shape.width)]
        };
        let winner = |region| {
            let votes = |&class: &i32| {
                pixels_of(map, region).into_iter().filter(|&pixel| class_at(pixel) == class).count()
            };
            (0..4).rev().max_by_key(votes).filter(|class| votes(class) > 0).unwrap_or(-1)
        };
        let classes = LabelMap { labels: &classes, shape, count: 4 };
        let workspace = &mut workspace(majority_workspace_size(map, &classes));
        let mut winners = vec![9; map.count];
        let mut snapped = vec![9; map.labels.len()];
        majority(map, &classes, workspace, &mut winners).unwrap();
        snap(map, &classes, workspace, &mut snapped).unwrap();
        assert_eq!(winners, (0..map.count).map(winner).collect::<Vec<_>>());
        assert!(
            map.labels.iter().map(|&label| *winners.get(label as usize).unwrap_or(&-1)).eq(snapped)
        );
    });
}
