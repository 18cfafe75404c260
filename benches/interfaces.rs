//! Times each method through the Rust API on a file of packed RGB bytes, and prints the least
//! milliseconds: `cargo run --release --example time -- FILE WIDTH HEIGHT COUNT`

use std::time::Instant;
use superpix::{Format, Image, Method, Options, Shape};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [file, width, height, count] = &arguments[..] else {
        return Err("usage: time FILE WIDTH HEIGHT COUNT".into());
    };
    let (pixels, shape) = (std::fs::read(file)?, Shape::image(width.parse()?, height.parse()?));
    let (image, mut labels) = (Image::new(&pixels, shape, Format::Rgb), vec![0; shape.pixels()]);
    for method in [Method::Fast, Method::Accurate, Method::Ergc, Method::Cuts] {
        let options = Options::new(count.parse()?).with_method(method);
        let mut workspace = vec![0; superpix::workspace_size(&image, &options)?];
        let (mut least, first) = (f64::INFINITY, Instant::now());
        while first.elapsed().as_secs_f64() < 0.5 {
            let start = Instant::now();
            superpix::segment_into(&image, &options, &mut workspace, &mut labels[..])?;
            least = least.min(start.elapsed().as_secs_f64());
        }
        println!("{}", 1000.0 * least);
    }
    Ok(())
}
