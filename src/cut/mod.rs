//! Splits one segment by a minimum cut.
