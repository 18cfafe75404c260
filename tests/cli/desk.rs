//! A folder to run the tool in, and what `tests/fixtures/cli/make.py` puts in its files.

use ndarray::{ArrayD, Axis, Dimension};
use ndarray_npy::read_npy;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const TOOL: &str = env!("CARGO_BIN_EXE_superpix");

/// An empty folder to run the tool in.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With these fixtures in it.
    pub fn with(fixtures: &[&str]) -> Self {
        let desk = Self::new();
        fixtures.iter().for_each(|name| desk.copy(name, name));
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn copy(&self, fixture: &str, name: &str) {
        fs::write(self.path(name), saved(fixture)).unwrap();
    }

    /// Whether it succeeded, and all that it printed.
    pub fn try_run(&self, arguments: &str) -> (bool, String) {
        self.outcome(Command::new(TOOL), arguments)
    }

    /// Likewise under a limit, given as options of the shell's `ulimit`.
    #[cfg(target_os = "linux")]
    pub fn try_run_limited(&self, limit: &str, arguments: &str) -> (bool, String) {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!(r#"trap "" XFSZ; ulimit {limit}; exec "$0" "$@""#), TOOL]);
        self.outcome(shell, arguments)
    }

    fn outcome(&self, mut command: Command, arguments: &str) -> (bool, String) {
        let output =
            command.current_dir(&self.0).args(arguments.split_whitespace()).output().unwrap();
        assert!(matches!(output.status.code(), Some(0..=2)), "{output:?}");
        (
            output.status.success(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        let (succeeded, text) = self.try_run(arguments);
        assert!(succeeded, "{text}");
        text
    }

    #[track_caller]
    pub fn assert_refuses(&self, arguments: &str, cause: &str) {
        let (succeeded, text) = self.try_run(arguments);
        assert!(!succeeded && text.contains(cause) && !text.contains("panicked"), "{text}");
    }

    pub fn output(&self, name: &str) -> PathBuf {
        self.0.path().join("superpix-out").join(name)
    }

    #[track_caller]
    pub fn labels(&self, name: &str) -> ArrayD<i32> {
        read_npy(self.output(&format!("{name}.labels.npy"))).expect(name)
    }

    /// The names of what a folder holds, in order.
    pub fn listing(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        BTreeSet::from_iter(names).into_iter().collect()
    }

    /// What the tool sees in an input: it is given a region for each pixel, whose means are then the
    /// pixel's values. They come channels last, with NaN where the pixel is left out.
    #[track_caller]
    pub fn seen(&self, arguments: &str) -> ArrayD<f64> {
        let _ = fs::remove_dir_all(self.output(""));
        self.run(&format!("{arguments} -k 100000 -w labels,stats"));
        let files = self.listing("superpix-out");
        let name = files.iter().find_map(|file| file.strip_suffix(".stats.csv")).unwrap();
        let table = fs::read_to_string(self.output(&format!("{name}.stats.csv"))).unwrap();
        let rows: Vec<Vec<_>> = table.lines().map(|line| line.split(',').collect()).collect();
        let means: Vec<_> =
            (0..rows[0].len()).filter(|&at| rows[0][at].starts_with("mean")).collect();
        let labels = self.labels(name);
        let value = |label: i32, column: usize| match label {
            -1 => f64::NAN,
            _ => rows[label as usize + 1][column].parse().unwrap(),
        };
        let values =
            labels.iter().flat_map(|&label| means.iter().map(move |&column| value(label, column)));
        ArrayD::from_shape_vec([labels.shape(), &[means.len()]].concat(), values.collect()).unwrap()
    }

    /// `right` gives the value at each index of an array of this shape.
    #[track_caller]
    pub fn assert_sees(&self, arguments: &str, shape: &[usize], right: impl Fn(&[usize]) -> f64) {
        let seen = self.seen(arguments);
        assert_eq!(seen.shape(), shape, "{arguments}");
        for (index, &value) in seen.indexed_iter() {
            let right = right(index.slice());
            let agrees = (value - right).abs() < 0.01 || value.is_nan() && right.is_nan();
            assert!(agrees, "{arguments}: {value} at {index:?}, but right is {right}");
        }
    }
}

pub fn saved(fixture: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/cli").join(fixture))
        .unwrap()
}

pub fn distinct<T: Ord>(values: impl IntoIterator<Item = T>) -> usize {
    BTreeSet::from_iter(values).len()
}

/// Asserts that no region crosses the edge of the saved picture.
#[track_caller]
pub fn assert_follows_the_edge(labels: &ArrayD<i32>, name: &str) {
    assert!(labels.shape().ends_with(&[16, 32]), "{name}");
    let (left, right) = labels.view().split_at(Axis(labels.ndim() - 1), 8);
    assert_eq!(distinct(left) + distinct(right), distinct(labels), "{name}");
}

/// The saved picture in grey.
pub fn grey(x: usize) -> f64 {
    if x < 8 { 43.0 } else { 191.0 }
}

/// Its red, green and blue, and then further bands.
pub fn band(x: usize, band: usize) -> f64 {
    let colour = if x < 8 { [120.0, 10.0, 10.0] } else { [150.0, 200.0, 250.0] };
    colour.get(band).copied().unwrap_or(grey(x) + band as f64)
}

/// `value` inside the saved masks, and NaN outside.
pub fn in_patch(index: &[usize], value: f64) -> f64 {
    if (4..12).contains(&index[0]) && (4..20).contains(&index[1]) { value } else { f64::NAN }
}
