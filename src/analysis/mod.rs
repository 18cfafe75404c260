//! Calls on any label map: statistics, adjacency, outlines and repair.
