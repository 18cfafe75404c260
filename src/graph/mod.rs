//! Clusters the vertices of a weighted graph by ERGC, as its paper's equation 1 and conclusion
//! propose.
//!
//! ```
//! use superpix::graph::{self, ClusterOptions, Graph};
//!
//! // A path of four vertices, whose middle edge is weak.
//! let path = Graph { weights: Some(&[1.0, 0.01, 1.0]), ..Graph::new(&[0, 1, 2, 3, 3], &[1, 2, 3]) };
//! let options = ClusterOptions::new(2);
//! let mut workspace = vec![0; graph::cluster_workspace_size(path.size(), &options)?];
//! let mut labels = [0; 4];
//! graph::cluster(&path, &options, &mut workspace, &mut labels, None)?;
//! assert_eq!(labels, [0, 0, 1, 1]);
//! # Ok::<(), superpix::Error>(())
//! ```

mod adjacency;
mod description;
mod eikonal;
mod potential;
mod recipe;

pub use description::{ClusterOptions, Graph, GraphSize, Norm, VertexSeed};
pub use recipe::{cluster, cluster_workspace_size};
