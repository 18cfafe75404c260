//! The pooling of feature maps, against enlarging them first.

use super::*;

fn pooled(
    map: &LabelMap<'_>,
    features: &[f32],
    shape: Shape,
    pooling: Pooling,
) -> superpix::Result<Vec<f32>> {
    let channels = features.len() / shape.pixels();
    let mut pooled = vec![9.0; map.count * channels];
    let workspace = &mut workspace(pool_workspace_size(map, channels));
    let outcome = pool(
        map,
        Values::packed(features, shape, channels),
        shape,
        pooling,
        workspace,
        &mut pooled,
    );
    assert!(outcome.is_ok() || pooled.iter().all(|&value| value == 9.0));
    outcome.map(|()| pooled)
}

#[test]
fn pooling_equals_that_of_the_enlarged_map() {
    for_each_map(true, |map, rng| {
        let other = Shape::volume(rng.usize(1..9), rng.usize(1..30), rng.usize(1..3));
        let (shape, channels) = (if rng.bool() { map.shape } else { other }, rng.usize(1..12));
        let features: Vec<_> = (0..shape.pixels() * channels).map(|_| rng.f32() - 0.9).collect();
        let cell_under = |pixel| {
            let scaled =
                |at: usize, from, to| ((at as f64 + 0.5) * to as f64 / from as f64) as usize;
            let ([x, y, z], from) = (position(map.shape, pixel), map.shape);
            let row = scaled(z, from.depth, shape.depth) * shape.height
                + scaled(y, from.height, shape.height);
            row * shape.width + scaled(x, from.width, shape.width)
        };
        let means = pooled(map, &features, shape, Pooling::Mean).unwrap();
        let maxima = pooled(map, &features, shape, Pooling::Max).unwrap();
        for region in 0..map.count {
            let cells: Vec<_> = pixels_of(map, region).into_iter().map(cell_under).collect();
            for channel in 0..channels {
                let values = || cells.iter().map(|cell| features[cell * channels + channel]);
                let index = region * channels + channel;
                assert_close(means[index].into(), mean(values().map(f64::from)), 1e-6);
                assert_eq!(maxima[index], values().reduce(f32::max).unwrap_or(0.0));
            }
        }
    });
}

#[test]
fn there_is_no_limit_on_the_channels() {
    let map = LabelMap::new(&[0, 0, 0, 1], Shape::image(4, 1)).unwrap();
    let features = [[3.0; 2048], [6.0; 2048]].concat();
    let means = pooled(&map, &features, Shape::image(2, 1), Pooling::Mean).unwrap();
    assert_eq!(means, [[4.0; 2048], [6.0; 2048]].concat());
}

#[test]
fn nan_is_refused_unless_it_is_masked() {
    let (shape, features) = (Shape::image(2, 1), [1.0, f32::NAN]);
    for pooling in [Pooling::Mean, Pooling::Max] {
        let with =
            |labels| pooled(&LabelMap::new(labels, shape).unwrap(), &features, shape, pooling);
        assert_eq!(with(&[0, -1]), Ok(vec![1.0]));
        assert_fails(with(&[0, 0]), Status::NotFinite, None);
    }
}
