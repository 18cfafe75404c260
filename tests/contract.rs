//! What every call owes its caller: no allocation, a bounded workspace and stack, clear refusals.

mod common;

use common::{Content, METHODS, mask, on_threads, picture, try_segment};
use fastrand::Rng;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Mutex;
use superpix::limits::{MAX_CHANNELS, MAX_PIXELS, MAX_REGIONS, MAX_SIDE};
use superpix::{
    Execution, Format, Image, Options, Shape, Status, View, segment_into, workspace_size,
};

const SHAPE: Shape = Shape::image(130, 90);

struct Counting;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

// SAFETY: it passes every call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(address, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn no_method_allocates_or_minds_a_reused_workspace() {
    let rng = &mut Rng::with_seed(0);
    let pixels = picture(Content::Patches, SHAPE, 3, rng);
    let valid = mask(0, SHAPE, rng);
    let plain = Image::new(&pixels, SHAPE, Format::Rgb);
    let mut workspace = vec![0; 1 << 24];
    for image in [plain, Image { mask: Some(View::packed(&valid, SHAPE, 1)), ..plain }] {
        for options in METHODS.map(|method| Options::new(40).with_method(method)) {
            let mut labels = vec![0; SHAPE.pixels()];
            let before = ALLOCATIONS.get();
            let count = segment_into(&image, &options, &mut workspace, &mut labels[..]);
            assert_eq!((count, ALLOCATIONS.get()), (Ok(40), before));
            assert!(labels == superpix::segment(&image, &options).unwrap().labels);
        }
    }
}

#[test]
fn a_workspace_or_an_output_one_short_is_refused_with_the_size() {
    let pixels = vec![0_u8; SHAPE.pixels() * 3];
    let image = Image::new(&pixels, SHAPE, Format::Rgb);
    for options in METHODS.map(|method| Options::new(40).with_method(method)) {
        let size = workspace_size(&image, &options).unwrap();
        let mut workspace = vec![0; size];
        let mut labels = vec![7; SHAPE.pixels()];
        let short =
            segment_into(&image, &options, &mut workspace[1..], &mut labels[..]).unwrap_err();
        assert_eq!((short.status, short.amount), (Status::WorkspaceTooSmall, Some(size as u64)));
        let short = segment_into(&image, &options, &mut workspace, &mut labels[1..]).unwrap_err();
        assert_eq!(
            (short.status, short.amount),
            (Status::OutputTooSmall, Some(SHAPE.pixels() as u64))
        );
        assert!(labels.iter().all(|&label| label == 7));
    }
}

fn described(shape: Shape, format: Format) -> Image<'static> {
    Image::new::<u8>(&[], shape, format)
}

#[test]
fn the_workspace_of_fast_stays_within_its_bytes_a_pixel() {
    let bytes_each = |image: Image<'_>, area: usize| {
        let pixels = image.shape.pixels();
        let options = Options::new((pixels / area).max(1));
        let masked = Image { mask: Some(View::default()), ..image };
        let sizes = [image, masked].map(|image| workspace_size(&image, &options).unwrap());
        sizes[0].max(sizes[1]) as f64 / pixels as f64
    };
    for area in [150, 200, 240, 400, 1000, 20_000] {
        for (width, height) in
            [(128, 96), (160, 120), (320, 240), (481, 321), (1920, 1080), (8000, 6000)]
        {
            let bytes = bytes_each(described(Shape::image(width, height), Format::Rgb), area);
            assert!(bytes <= 12.0, "{bytes} on {width}x{height} with regions of {area}");
        }
        for shape in
            [Shape::volume(122, 101, 30), Shape::volume(256, 256, 25), Shape::volume(512, 512, 300)]
        {
            let bytes = bytes_each(described(shape, Format::Plain), area.max(217));
            assert!(bytes <= 10.0, "{bytes} on {shape:?} with regions of {area}");
        }
    }
}

#[test]
fn sizes_beyond_the_limits_are_refused_at_once() {
    let size = |image: Image<'_>, count| {
        workspace_size(&image, &Options::new(count)).map_err(|error| error.status)
    };
    let grey = |shape| described(shape, Format::Plain);
    assert!(size(grey(Shape::image(MAX_SIDE, 1)), 9).is_ok());
    for shape in [
        Shape::image(MAX_SIDE + 1, 1),
        Shape::image(MAX_PIXELS / 1024 + 1, 1024),
        Shape::volume(usize::MAX, usize::MAX, 2),
    ] {
        assert_eq!(size(grey(shape), 9), Err(Status::TooLarge));
    }
    assert_eq!(size(Image { channels: MAX_CHANNELS + 1, ..grey(SHAPE) }, 9), Err(Status::TooLarge));
    assert_eq!(size(grey(Shape::image(16_384, 16_384)), MAX_REGIONS + 1), Err(Status::TooLarge));
    assert_eq!(size(grey(SHAPE), usize::MAX), size(grey(SHAPE), SHAPE.pixels()));
}

#[test]
fn each_bad_input_has_its_own_status_and_changes_nothing() {
    let pixels = vec![0_u8; SHAPE.pixels() * 3];
    let wide = vec![0_u16; SHAPE.pixels() * 3];
    let rgb = Image::new(&pixels, SHAPE, Format::Rgb);
    let options = Options::new(40);
    let no_threads = Execution { threads: 0, ..Execution::default() };
    let cases = [
        (Image { shape: Shape::image(0, 5), ..rgb }, options, Status::EmptyImage),
        (Image { channels: 2, ..rgb }, options, Status::Channels),
        (Image::new(&pixels[1..], SHAPE, Format::Rgb), options, Status::Strides),
        (Image::with_row_stride(&pixels, SHAPE, usize::MAX, Format::Rgb), options, Status::Strides),
        (Image::new(&wide, SHAPE, Format::Lab), options, Status::Sample),
        (Image { mask: Some(View::packed(&wide, SHAPE, 1)), ..rgb }, options, Status::Sample),
        (Image::new(&pixels, Shape::image(5, 4), Format::Yuyv), options, Status::OddWidth),
        (Image::new(&pixels, Shape::volume(4, 4, 4), Format::Nv12), options, Status::Volume),
        (Image { spacing: [1.0, f32::NAN, 1.0], ..rgb }, options, Status::Spacing),
        (Image { range: Some([3.0, 3.0]), ..rgb }, options, Status::Range),
        (Image { weights: Some(&[1.0; 3]), ..rgb }, options, Status::Weights),
        (
            Image { weights: Some(&[1.0, -1.0, 1.0]), format: Format::Plain, ..rgb },
            options,
            Status::Weights,
        ),
        (rgb, Options::new(0), Status::Count),
        (rgb, Options { compactness: f32::NAN, ..options }, Status::Compactness),
        (rgb, Options { execution: no_threads, ..options }, Status::Threads),
        (rgb, Options { cuts: Some(Default::default()), ..options }, Status::WrongMethod),
    ];
    let mut workspace = vec![0; 1 << 22];
    let mut labels = vec![7; SHAPE.pixels()];
    for (image, options, status) in cases {
        assert_eq!(
            segment_into(&image, &options, &mut workspace, &mut labels[..]),
            Err(status.into())
        );
        assert!(labels.iter().all(|&label| label == 7), "{status:?}");
    }
}

#[test]
fn progress_rises_and_can_cancel_at_any_poll() {
    let rng = &mut Rng::with_seed(1);
    let pixels = picture(Content::Patches, SHAPE, 3, rng);
    for (method, threads) in METHODS.into_iter().flat_map(|method| [(method, 1), (method, 3)]) {
        let mut run = |allowed: usize| {
            let shares = Mutex::new(Vec::new());
            let progress = |share| {
                shares.lock().unwrap().push(share);
                shares.lock().unwrap().len() <= allowed
            };
            let execution = Execution {
                threads,
                progress: Some(&progress),
                parallel_for: Some(&common::on_threads),
                ..Execution::default()
            };
            let options = Options { execution, ..Options::new(40).with_method(method) };
            let result = try_segment(&Image::new(&pixels, SHAPE, Format::Rgb), &options, rng);
            (result.map(drop), shares.into_inner().unwrap())
        };
        let (result, shares) = run(usize::MAX);
        assert!(
            result.is_ok()
                && shares.len() > 3
                && shares.iter().all(|share| (0.0..=1.0).contains(share))
        );
        assert!(shares.is_sorted_by(|a, b| *a <= b + 1e-6), "{method:?}: {shares:?}");
        for allowed in [0, shares.len() / 2, shares.len() - 1] {
            let (result, polls) = run(allowed);
            // A worker skips its report while another's is running, so this run may have had fewer.
            if threads > 1 && allowed > shares.len() / 2 && polls.len() <= allowed {
                assert_eq!(result, Ok(()), "{method:?}");
                continue;
            }
            assert_eq!(
                (result, polls.len()),
                (Err(Status::Cancelled.into()), allowed + 1),
                "{method:?}"
            );
        }
    }
}

#[test]
fn calls_with_separate_workspaces_run_at_once() {
    let pixels = picture(Content::Patches, SHAPE, 3, &mut Rng::with_seed(2));
    let segment = || {
        METHODS.map(|method| {
            superpix::segment(
                &Image::new(&pixels, SHAPE, Format::Rgb),
                &Options::new(40).with_method(method),
            )
            .unwrap()
        })
    };
    let expected = segment();
    common::on_threads(4, &|_| assert!(segment() == expected));
}

/// The callback waits until the other worker has gone on to ask for more, which it could not do
/// if the callback held the lock on the queue.
#[test]
fn a_slow_progress_callback_holds_up_no_other_worker() {
    use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
    use std::time::{Duration, Instant};
    let shape = Shape::image(640, 480);
    let pixels = picture(Content::Noise, shape, 3, &mut Rng::with_seed(0));
    let (finished, waited, overtaken) =
        (AtomicUsize::new(0), AtomicBool::new(false), AtomicBool::new(false));
    let parallel_for = |count: usize, task: &(dyn Fn(usize) + Sync)| {
        on_threads(count, &|index| {
            task(index);
            finished.fetch_add(1, SeqCst);
        })
    };
    let progress = |_| {
        if !waited.swap(true, SeqCst) {
            let start = Instant::now();
            while finished.load(SeqCst) == 0 && start.elapsed() < Duration::from_secs(30) {
                std::thread::yield_now();
            }
            overtaken.store(finished.load(SeqCst) > 0, SeqCst);
        }
        true
    };
    let mut options = Options::new(100);
    options.execution.threads = 2;
    options.execution.parallel_for = Some(&parallel_for);
    options.execution.progress = Some(&progress);
    superpix::segment(&Image::new(&pixels, shape, Format::Rgb), &options).unwrap();
    assert!(overtaken.load(SeqCst));
}
