//! What is left out: masks, alpha and nodata.

use crate::desk::{Desk, band, distinct, grey, in_patch};
use ndarray::{Array2, Array3};
use ndarray_npy::write_npy;

#[test]
fn masks_come_from_a_file_a_folder_or_alpha() {
    let desk = Desk::new();
    let valid = Array2::from_shape_fn((16, 32), |(y, x)| x > 3 || (x, y) == (0, 0));
    write_npy(desk.path("masks/a.npy"), &valid).unwrap();
    write_npy(desk.path("holed.npy"), &valid.mapv(|valid| if valid { 1.0 } else { f32::NAN }))
        .unwrap();
    let pixel = |x, y| image::Rgba([9, 9, 9, u8::from(valid[[y as usize, x as usize]])]);
    image::RgbaImage::from_fn(32, 16, pixel).save(desk.path("a.png")).unwrap();
    for (arguments, name) in [
        ("holed.npy --mask a.png", "holed"),
        ("a.png --mask masks", "a"),
        ("a.png --mask-transparent", "a"),
    ] {
        desk.run(&format!("{arguments} -k 5"));
        assert_eq!(desk.labels(name).mapv(|label| label >= 0), valid.view().into_dyn());
    }
    assert_eq!(image::open(desk.output("a.labels.png")).unwrap().into_luma16()[(1, 1)].0, [65535]);
    desk.assert_refuses("holed.npy", "NaN");
    desk.assert_refuses("holed.npy --mask masks", "no file named holed");
    desk.assert_refuses("--mask a.png", "a.png is 32x16, but must be 600x400");
    desk.assert_refuses("a.png --mask masks -k 1", "2 pieces");
    desk.run("a.png --mask masks -k 1 --min-island-area 2");
}

#[test]
fn masks_and_markers_are_read_by_their_stored_values() {
    for mask in [
        "mask-indexed.png",
        "mask-indexed.tif",
        "mask-indexed.bmp",
        "mask-boolean.tif",
        "mask-fax.tif",
    ] {
        let (desk, arguments) =
            (Desk::with(&["grey.png", mask]), format!("grey.png --mask {mask}"));
        desk.assert_sees(&arguments, &[16, 32, 1], |at| in_patch(at, grey(at[1])));
    }
    let desk = Desk::with(&["grey.png", "quarters.png"]);
    desk.run("grey.png -m ergc --markers quarters.png");
    assert_eq!([8, 16, 24].map(|x| desk.labels("grey")[[0, x]]), [1, 2, 3]);
}

#[test]
fn nodata_tags_and_internal_masks_count_by_default() {
    for name in ["nodata.tif", "nodata-nan.tif"] {
        let desk = Desk::with(&[name, "grey.png"]);
        for arguments in [name, &format!("grey.png --mask {name}")] {
            desk.assert_sees(arguments, &[16, 32, 1], |at| in_patch(at, grey(at[1])));
        }
    }
    for name in ["masked.tif", "cog.tif", "classes.tif"] {
        Desk::with(&[name]).assert_sees(name, &[16, 32, 3], |at| in_patch(at, band(at[1], at[2])));
    }
}

#[test]
fn blocks_that_a_sparse_file_leaves_out_hold_nodata() {
    let desk = Desk::with(&["sparse.tif", "mask-boolean.tif"]);
    let left_half = |at: &[usize], fill| if at[1] < 16 { grey(at[1]) } else { fill };
    desk.assert_sees("sparse.tif", &[16, 32, 1], |at| left_half(at, f64::NAN));
    desk.assert_sees("sparse.tif --nodata none", &[16, 32, 1], |at| left_half(at, -9999.0));
    desk.assert_sees("sparse.tif --mask mask-boolean.tif", &[16, 32, 1], |at| {
        in_patch(at, left_half(at, f64::NAN))
    });
}

#[test]
fn nodata_is_a_value_in_all_channels_or_nan_in_any() {
    let desk = Desk::new();
    let row = vec![-0.1, -0.1, -0.1, 5.0, f32::NAN, 5.0, 5.0, 5.0];
    write_npy(desk.path("a.npy"), &Array3::from_shape_vec((1, 4, 2), row).unwrap()).unwrap();
    for (nodata, kept) in [("-0.1", [false, true, false, true]), ("nan", [true, true, false, true])]
    {
        desk.run(&format!("a.npy --nodata {nodata}"));
        assert!(desk.labels("a").iter().map(|&label| label >= 0).eq(kept), "{nodata}");
    }
}

#[test]
fn the_default_count_is_raised_for_a_valid_part_in_many_pieces() {
    let desk = Desk::new();
    let islands = Array2::from_shape_fn((90, 90), |(y, x)| u8::from(y % 3 > 0 && x % 3 > 0));
    write_npy(desk.path("a.npy"), &islands).unwrap();
    for arguments in ["a.npy --nodata 0", "a.npy --mask a.npy --sequence"] {
        let said = desk.run(arguments);
        assert!(
            said.contains("raised the count to 1300: the valid part is in 900 pieces"),
            "{said}"
        );
        assert_eq!(desk.labels("a").mapv(|label| u8::from(label >= 0)), islands.view().into_dyn());
        assert_eq!(distinct(desk.labels("a")), 1301);
    }
    desk.assert_refuses("a.npy --nodata 0 -k 400", "900 pieces");
}

#[test]
fn a_tile_that_is_all_nodata_gives_no_regions() {
    let desk = Desk::new();
    write_npy(desk.path("a.npy"), &Array2::<f32>::zeros((9, 9))).unwrap();
    desk.run("a.npy --nodata 0 -w labels,png,tif,overlay,mean,stats,polygons");
    assert!(desk.labels("a").iter().all(|&label| label == -1));
}
