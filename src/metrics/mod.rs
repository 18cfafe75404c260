//! Quality measures of a label map.
