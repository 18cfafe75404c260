//! NIfTI, in and out.

use crate::desk::{Desk, grey};
use nifti::{IntoNdArray, NiftiHeader, NiftiObject, ReaderOptions};

#[test]
fn scans_are_read_with_their_scaling_and_channels() {
    let desk = Desk::with(&["scan.nii.gz", "scaled.nii", "time.nii.gz"]);
    desk.assert_sees("scan.nii.gz", &[6, 16, 32, 1], |at| grey(at[2]) + at[0] as f64);
    desk.assert_sees("scaled.nii", &[16, 32, 1], |at| 1.5 * grey(at[1]) - 1000.0);
    desk.assert_sees("time.nii.gz --channel-axis 3", &[2, 16, 32, 3], |at| {
        grey(at[2]) + (at[0] + 2 * at[3]) as f64
    });
}

#[test]
fn labels_keep_the_affine_by_default() {
    for (file, name) in [("scan.nii.gz", "scan"), ("scaled.nii", "scaled")] {
        let desk = Desk::with(&[file]);
        desk.run(". -k 9");
        let input = NiftiHeader::from_file(desk.path(file)).unwrap();
        let output =
            ReaderOptions::new().read_file(desk.output(&format!("{name}.labels.nii.gz"))).unwrap();
        let place =
            |it: &NiftiHeader| (it.dim, it.pixdim, it.sform_code, it.srow_x, it.srow_y, it.srow_z);
        assert_eq!(place(output.header()), place(&input));
        assert_eq!(output.into_volume().into_ndarray::<i32>().unwrap().t(), desk.labels(name));
    }
}

#[test]
fn a_mask_must_lie_as_its_scan_does() {
    let desk = Desk::with(&["scan.nii.gz", "mirrored.nii.gz"]);
    desk.copy("scan.nii.gz", "masks/scan.nii.gz");
    desk.run("scan.nii.gz --mask masks");
    desk.assert_refuses("scan.nii.gz --mask mirrored.nii.gz", "other directions");
}
