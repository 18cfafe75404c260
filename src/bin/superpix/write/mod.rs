//! Writes the results of each input: all of them or none, and never over a file that the run reads.

mod crs;
mod destination;
mod draft;
mod labels;
mod pictures;
mod polygons;
mod statistics;

pub use destination::Destination;
pub use draft::staging_folder;
