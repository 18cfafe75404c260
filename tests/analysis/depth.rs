//! Missing values, and the planes of regions.

use super::*;

const CAMERA: Intrinsics = Intrinsics { fx: 50.0, fy: 60.0, cx: 20.5, cy: 9.0 };

fn fit<T: Element>(
    map: &LabelMap<'_>,
    depths: &[T],
    camera: Intrinsics,
) -> superpix::Result<Vec<Plane>> {
    let mut fitted = vec![Plane::default(); map.count];
    let room = &mut workspace(planes_workspace_size(map));
    planes(map, View::packed(depths, map.shape, 1), camera, room, &mut fitted).map(|()| fitted)
}

fn point([x, y, _]: [usize; 3], z: f64) -> [f64; 3] {
    [(x as f64 - CAMERA.cx) * z / CAMERA.fx, (y as f64 - CAMERA.cy) * z / CAMERA.fy, z]
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn without_nodata<T: Element>(samples: &[T], channels: usize, nodata: f64) -> Vec<i32> {
    let (map, mut masked) =
        (LabelMap::new(&[0, 1, 2, -1], Shape::image(4, 1)).unwrap(), vec![9; 4]);
    let shape = Shape::image(samples.len() / channels, 1);
    let values = Values::packed(samples, shape, channels);
    let valid = mask_nodata(&map, values, shape, nodata, &mut masked).unwrap();
    assert_eq!(valid, masked.iter().filter(|&&label| label >= 0).count());
    masked
}

#[test]
fn nodata_needs_every_channel_and_nan_only_one() {
    assert_eq!(without_nodata(&[0_u8, 0, 0, 5, 5, 0, 1, 1], 2, 0.0), [-1, 1, 2, -1]);
    assert_eq!(without_nodata(&[1_i16, -9999, 3, 4], 1, -9999.0), [0, -1, 2, -1]);
    assert_eq!(without_nodata(&[0_u8, 241, 255, 4], 1, -9999.0), [0, 1, 2, -1]);
    let floats = [0.1, 0.1, 0.1, f32::NAN, 0.1, 7.0, 0.0, 0.0];
    assert_eq!(without_nodata(&floats, 2, 0.1), [-1, -1, 2, -1]);
    assert_eq!(without_nodata(&floats, 2, f64::NAN), [0, -1, 2, -1]);
}

#[test]
fn nodata_covers_the_map_at_any_resolution() {
    assert_eq!(without_nodata(&[0_u8, 1], 1, 0.0), [-1, -1, 2, -1]);
    assert_eq!(without_nodata(&[0_u8, 1, 1, 0, 0, 1, 1, 1], 1, 0.0), [0, -1, 2, -1]);
}

#[test]
fn missing_readings_do_not_bring_a_region_nearer() {
    let (shape, mut labels) = (Shape::image(6, 1), [0; 6]);
    let depths = [2.0, 0.0, -1.0, f32::NAN, f32::INFINITY, 4.0];
    let (map, values) = (LabelMap::new(&[0; 6], shape).unwrap(), Values::packed(&depths, shape, 1));
    assert_fails(
        mask_missing_depth(&map, values.view, &mut [0; 5]),
        Status::OutputTooSmall,
        Some(6),
    );
    assert_eq!(mask_missing_depth(&map, values.view, &mut labels), Ok(2));
    let (_, [means, ..]) =
        statistics::measure(&LabelMap { labels: &labels, ..map }, values).unwrap();
    assert_eq!(means, [3.0]);
}

#[test]
fn a_slanted_plane_is_found_in_any_unit() {
    let (shape, normal) = (Shape::image(40, 20), [2.0 / 7.0, -3.0 / 7.0, -6.0 / 7.0]);
    let labels = draw(shape, |[x, ..]| x as i32 / 10);
    for distance in [1e-9, 1.0, 3000.0, 1e30] {
        let depths = draw(shape, |at| -distance / dot(normal, point(at, 1.0)));
        for plane in fit(&LabelMap::new(&labels, shape).unwrap(), &depths, CAMERA).unwrap() {
            (0..3).for_each(|axis| assert_close(plane.normal[axis], normal[axis], 1e-9));
            assert_close(dot(plane.centroid, normal) / distance, -1.0, 1e-12);
            assert!(plane.readings == 200 && plane.error < 1e-7 * distance);
        }
    }
}

#[test]
fn no_other_plane_fits_better() {
    for_each_map(false, |map, rng| {
        let depths: Vec<i16> = map.labels.iter().map(|_| rng.i16(-20..100)).collect();
        for (region, plane) in fit(map, &depths, CAMERA).unwrap().iter().enumerate() {
            let read = pixels_of(map, region).into_iter().filter(|&pixel| depths[pixel] > 0);
            let points: Vec<_> =
                read.map(|pixel| point(position(map.shape, pixel), depths[pixel].into())).collect();
            assert_eq!(plane.readings, points.len() as u64);
            for axis in 0..3 {
                assert_close(plane.centroid[axis], mean(points.iter().map(|p| p[axis])), 1e-9);
            }
            let error = |normal: [f64; 3]| {
                let distances =
                    points.iter().map(|&p| dot(p, normal) - dot(plane.centroid, normal));
                (mean(distances.map(|distance| distance * distance)) / dot(normal, normal)).sqrt()
            };
            if plane.normal != [0.0; 3] {
                assert_close(dot(plane.normal, plane.normal), 1.0, 1e-12);
                assert_close(plane.error, error(plane.normal), 1e-5);
                assert!(dot(plane.normal, plane.centroid) <= 0.0);
                for reach in [0.001, 0.1, 100.0] {
                    let tilted = plane.normal.map(|part| part + reach * (rng.f64() - 0.5));
                    assert!(error(tilted) >= plane.error - 1e-5);
                }
            }
        }
    });
}

#[test]
fn pixels_on_one_line_fix_no_plane() {
    let labels = [0, 1, 1, 2, 0, 1, 2, 3, 0];
    let map = LabelMap::new(&labels, Shape::image(3, 3)).unwrap();
    let fitted = fit(&map, &[5_u16, 7, 7, 6, 9, 7, 6, 0, 4], CAMERA).unwrap();
    let found: Vec<_> = fitted.iter().map(|plane| (plane.readings, plane.normal[2])).collect();
    assert_eq!(found, [(3, 0.0), (3, -1.0), (2, 0.0), (0, 0.0)]);
    assert_eq!((fitted[0].centroid[2], fitted[3]), (6.0, Plane::default()));
}

#[test]
fn planes_refuse_bad_cameras_volumes_and_overflow() {
    let map = LabelMap::new(&[0; 4], Shape::image(2, 2)).unwrap();
    for camera in [Intrinsics { fy: 0.0, ..CAMERA }, Intrinsics { cx: f64::NAN, ..CAMERA }] {
        assert_fails(fit(&map, &[1_u8; 4], camera), Status::Option, None);
    }
    assert_fails(fit(&map, &[1_u8; 3], CAMERA), Status::Strides, None);
    assert_fails(fit(&map, &[1.0, 1e300, 1.0, 1.0], CAMERA), Status::NotFinite, None);
    let volume = LabelMap { shape: Shape::volume(2, 1, 2), ..map };
    assert_fails(planes_workspace_size(&volume), Status::Volume, None);
}
