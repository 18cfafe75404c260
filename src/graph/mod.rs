//! Clustering of weighted graphs.
