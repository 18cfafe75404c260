//! Areas, boxes, moments, means, variances and extremes.

use super::*;

type Measures = (Vec<Region>, [Vec<f64>; 4]);

pub fn measure(map: &LabelMap<'_>, values: Values<'_>) -> superpix::Result<Measures> {
    let mut regions = vec![Region::default(); map.count];
    let mut tables = [(); 4].map(|()| vec![-1.0; map.count * values.channels]);
    let [means, variances, minima, maxima] = tables.each_mut().map(|all| Some(&mut all[..]));
    let outputs = Statistics { regions: Some(&mut regions), means, variances, minima, maxima };
    statistics(
        map,
        Some(values),
        &mut workspace(statistics_workspace_size(map, values.channels)),
        outputs,
    )?;
    Ok((regions, tables))
}

fn check_statistics<T: Element + Into<f64>>(map: &LabelMap<'_>, samples: &[T], channels: usize) {
    let measured = measure(map, Values::packed(samples, map.shape, channels)).unwrap();
    let (regions, [means, variances, minima, maxima]) = &measured;
    for (label, region) in regions.iter().enumerate() {
        let pixels = pixels_of(map, label);
        let along = |axis: usize| pixels.iter().map(move |&pixel| position(map.shape, pixel)[axis]);
        let centred = |axis: usize| along(axis).map(move |at| at as f64 - region.centroid[axis]);
        assert_eq!(region.area, pixels.len() as u64);
        for axis in 0..3 {
            assert_eq!(region.start[axis] as usize, along(axis).min().unwrap_or(0));
            assert_eq!(region.end[axis] as usize, along(axis).max().map_or(0, |last| last + 1));
            assert_close(region.centroid[axis], mean(along(axis).map(|at| at as f64)), 1e-12);
            for (moment, other) in [(axis, axis), (3 + axis, (axis + 1) % 3)] {
                let expected = mean(centred(axis).zip(centred(other)).map(|(a, b)| a * b));
                assert_close(region.moments[moment], expected, 1e-9);
            }
        }
        for channel in 0..channels {
            let values = || pixels.iter().map(|pixel| samples[pixel * channels + channel].into());
            let (centre, index) = (mean(values()), label * channels + channel);
            assert_close(means[index], centre, 1e-12);
            assert_eq!(minima[index], values().reduce(f64::min).unwrap_or(0.0));
            assert_eq!(maxima[index], values().reduce(f64::max).unwrap_or(0.0));
            assert_close(
                variances[index],
                mean(values().map(|value: f64| (value - centre).powi(2))),
                1e-6,
            );
        }
    }

    // Other layouts, as steps in samples between pixels and between channels, agree to the bit.
    let (pixels, all) = (map.shape.pixels() as isize, channels as isize);
    for (x, channel) in [(1, pixels), (all, -1), (all + 1, 1), (-all, 1), (2 * all, 2)] {
        let origin = (-x).max(0) * (pixels - 1) + (-channel).max(0) * (all - 1);
        let mut moved = vec![samples[0]; 2 * samples.len()];
        for (index, &sample) in (0..).zip(samples) {
            moved[(origin + index / all * x + index % all * channel) as usize] = sample;
        }
        let [x, channel, origin] = [x, channel, origin].map(|step| step * size_of::<T>() as isize);
        let y = x * map.shape.width as isize;
        let strides = Strides { x, y, z: y * map.shape.height as isize, channel };
        let view = View::strided(&moved, origin as usize, strides);
        assert_eq!(measure(map, Values { view, channels }).unwrap(), measured);
    }
}

#[test]
fn statistics_match_plain_sums_in_every_type_and_layout() {
    for_each_map(true, |map, rng| {
        let channels = [1, 2, 3, 3, 4, 5][rng.usize(..6)];
        let bytes: Vec<u8> = (0..map.labels.len() * channels).map(|_| rng.u8(..)).collect();
        fn convert<T>(bytes: &[u8], sample: impl Fn(u8) -> T) -> Vec<T> {
            bytes.iter().copied().map(sample).collect()
        }
        check_statistics(map, &bytes, channels);
        match rng.usize(..4) {
            0 => check_statistics(map, &convert(&bytes, |byte| u16::from(byte) * 257), channels),
            1 => check_statistics(map, &convert(&bytes, |byte| i16::from(byte) - 999), channels),
            2 => check_statistics(map, &convert(&bytes, |byte| f32::from(byte) / 7.0), channels),
            _ => check_statistics(
                map,
                &convert(&bytes, |byte| f64::from(byte) / 7.0 + 1e9),
                channels,
            ),
        }
    });
}

#[test]
fn statistics_span_strips_and_very_tall_columns() {
    for (shape, channels) in
        [(Shape::image(4200, 3), 3), (Shape::image(150, 2), 200), (Shape::image(2, 70_000), 3)]
    {
        let labels = draw(shape, |[x, ..]| (x / 50 % 3) as i32);
        let samples: Vec<u8> =
            (0..labels.len() * channels).map(|index| 255 - u8::from(index % 1001 == 0)).collect();
        check_statistics(&LabelMap::new(&labels, shape).unwrap(), &samples, channels);
    }
}
