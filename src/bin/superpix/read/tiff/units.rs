//! The units of length that microscopes state.

/// The micrometres in a unit. One that is not known counts as a micrometre, OME's default.
pub fn micrometres(unit: &str) -> f64 {
    match unit.trim() {
        "pm" => 1e-6,
        "Å" | "\\u00C5" => 1e-4,
        "nm" => 1e-3,
        "mm" => 1e3,
        "cm" => 1e4,
        "in" | "inch" => 25_400.0,
        "m" | "meter" => 1e6,
        _ => 1.0,
    }
}
