//! The command-line tool, run as people run it.

#![cfg(feature = "cli")]

mod arrays;
mod desk;
mod evaluate;
mod geotiff;
mod masks;
mod methods;
mod pictures;
mod results;
mod scans;
mod tiff;
