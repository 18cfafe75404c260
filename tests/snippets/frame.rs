//! What the docs' Rust blocks may take as given.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (width, height) = (320_usize, 240_usize);
    let pixels: Vec<u8> = (0..3 * width * height).map(|index| (index / 7 % 251) as u8).collect();
    /* BLOCKS */
    Ok(())
}
