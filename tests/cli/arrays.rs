//! .npy arrays and their axes.

use crate::desk::{Desk, assert_follows_the_edge, grey};
use ndarray::{Array2, Array3, Array4};
use ndarray_npy::write_npy;
use std::fs;

#[test]
fn arrays_may_be_volumes_or_have_channels_anywhere() {
    let desk = Desk::new();
    let array = Array3::from_shape_fn((6, 16, 32), |(.., x)| if x < 8 { -70_000_i64 } else { 5 });
    write_npy(desk.path("a.npy"), &array).unwrap();
    write_npy(desk.path("last.npy"), &array.view().permuted_axes([1, 2, 0])).unwrap();
    for (arguments, name, axes) in [
        ("a.npy --spacing 3,1,1", "a", 3),
        ("a.npy --channel-axis 0", "a", 2),
        ("last.npy --channel-axis -1", "last", 2),
    ] {
        desk.run(&format!("{arguments} -k 4"));
        assert_eq!(desk.labels(name).ndim(), axes);
        assert_follows_the_edge(&desk.labels(name), arguments);
    }
    desk.assert_refuses("a.npy --channel-axis none --spacing 1,1", "Z,Y,X");
    desk.assert_refuses("a.npy --channel-axis 3", "no axis 3");
    desk.assert_refuses("a.npy --channel-axis none -w polygons", "2-D");
    let bytes = fs::read(desk.path("a.npy")).unwrap();
    fs::write(desk.path("a.npy"), &bytes[..bytes.len() - 1]).unwrap();
    desk.assert_refuses("a.npy --channel-axis none", "truncated");
}

#[test]
fn unclear_axes_are_refused_unless_a_mask_or_spacing_settles_them() {
    let desk = Desk::new();
    let value = |a: usize, b: usize, c: usize| (100 * a + 10 * b + c) as f64;
    write_npy(desk.path("a.npy"), &Array3::from_shape_fn((5, 6, 7), |(a, b, c)| value(a, b, c)))
        .unwrap();
    write_npy(desk.path("volume.npy"), &Array3::<u8>::ones((5, 6, 7))).unwrap();
    write_npy(desk.path("last.npy"), &Array2::<u8>::ones((5, 6))).unwrap();
    write_npy(desk.path("first.npy"), &Array2::<u8>::ones((6, 7))).unwrap();
    desk.assert_refuses("a.npy", "[5, 6, 7] are unclear; give --channel-axis none for a volume");
    desk.assert_refuses("a.npy --spacing 1,2", "unclear");
    write_npy(desk.path("b.npy"), &Array4::<u8>::ones((2, 5, 6, 7))).unwrap();
    desk.assert_refuses("b.npy", "--channel-axis 0 for channels first, or -1");
    desk.assert_sees("b.npy --depth-map volume.npy", &[5, 6, 7, 2], |_| 1.0);
    desk.assert_sees("a.npy --weights 1,1,1,1,1", &[6, 7, 5], |at| value(at[2], at[0], at[1]));
    for volume in ["--mask volume.npy", "--spacing 2,1,1", "--channel-axis none"] {
        desk.assert_sees(&format!("a.npy {volume}"), &[5, 6, 7, 1], |at| {
            value(at[0], at[1], at[2])
        });
    }
    desk.assert_sees("a.npy --mask last.npy", &[5, 6, 7], |at| value(at[0], at[1], at[2]));
    desk.assert_sees("a.npy --mask first.npy", &[6, 7, 5], |at| value(at[2], at[0], at[1]));
}

#[test]
fn big_endian_half_floats_in_fortran_order_are_read() {
    Desk::with(&["half.npy"]).assert_sees("half.npy", &[16, 32, 1], |at| grey(at[1]));
}

#[test]
fn an_array_with_one_channel_is_a_picture_in_every_role() {
    let desk = Desk::with(&["grey.png"]);
    let halves = Array3::from_shape_fn((16, 32, 1), |(_, x, _)| 1 + x as i32 / 16);
    write_npy(desk.path("halves.npy"), &halves).unwrap();
    desk.assert_sees("halves.npy --mask halves.npy", &[16, 32, 1], |at| (1 + at[1] / 16) as f64);
    desk.run("grey.png -m ergc --markers halves.npy");
    assert_eq!(desk.labels("grey").as_slice(), halves.as_slice());
    assert!(desk.run("evaluate halves.npy grey.png --json").contains(r#""accuracy":0.75"#));
}
