//! TIFF and BigTIFF, with what GDAL, ImageJ, OME and tifffile add to them.
//!
//! A file is a chain of pages. `stack` says which of them make up the image, and along which axes.
//! `pages` decodes them, `colour` says what their samples mean, and `image` joins the three.

mod blocks;
mod colour;
mod image;
mod imagej;
mod ome;
mod pages;
mod shaped;
mod stack;
mod units;

pub use image::read;
