//! Names a GeoTIFF's coordinate system in a way that GDAL understands in GeoJSON.
//!
//! Most have an EPSG code. Others, such as MODIS's sinusoidal grid, are spelled out in geokeys, whose
//! numbers here are those of the GeoTIFF standard. They become a PROJ string.

use crate::error::Result;
use geotiff_core::geokeys::{self, GeoKeyDirectory};

const PROJECTED: u16 = 1;
const GEOGRAPHIC: u16 = 2;
const USER_DEFINED: u16 = 32767;
const DEGREE: u16 = 9102;

const ELLIPSOID_MAJOR: u16 = 2057;
const ELLIPSOID_MINOR: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const PRIME_MERIDIAN: u16 = 2061;
const SHIFT_TO_WGS84: u16 = 2062;
const UNIT_SIZE: u16 = 3077;
const FIRST_PARALLEL: u16 = 3078;
const SECOND_PARALLEL: u16 = 3079;
/// Each projection has one of these: at its natural origin, its false origin, or its centre.
const LONGITUDES: &[u16] = &[3080, 3084, 3088, 3095];
const LATITUDES: &[u16] = &[3081, 3085, 3089];
const EASTINGS: &[u16] = &[3082, 3086, 3090];
const NORTHINGS: &[u16] = &[3083, 3087, 3091];
const SCALES: &[u16] = &[3092, 3093];

/// `None` if the file states no system.
pub fn name(keys: &GeoKeyDirectory) -> Result<Option<String>> {
    let model = keys.get_short(geokeys::GT_MODEL_TYPE);
    let is_projected = model == Some(PROJECTED)
        || model != Some(GEOGRAPHIC) && keys.get(geokeys::PROJECTED_CRS_TYPE).is_some();
    let epsg = match model {
        _ if is_projected => code(keys, geokeys::PROJECTED_CRS_TYPE),
        Some(GEOGRAPHIC) | None => code(keys, geokeys::GEODETIC_CRS_TYPE),
        _ => None,
    };
    let citation = keys.get_ascii(geokeys::PROJ_CITATION).unwrap_or_default();
    let name = match (epsg, citation.strip_prefix("ESRI PE String = ")) {
        (Some(code), _) => Some(format!("urn:ogc:def:crs:EPSG::{code}")),
        (_, Some(text)) => Some(text.into()),
        _ if is_projected => proj_string(keys, projection(keys)),
        _ if model == Some(GEOGRAPHIC) => proj_string(keys, Some("+proj=longlat".into())),
        _ => return Ok(None),
    };
    // Without a name, GDAL would take the coordinates for longitudes and latitudes.
    let cause = "GeoJSON cannot name this coordinate system; use gdal_polygonize on -w tif";
    Ok(Some(name.ok_or(cause)?))
}

fn code(keys: &GeoKeyDirectory, key: u16) -> Option<u16> {
    keys.get_short(key).filter(|code| (1..USER_DEFINED).contains(code))
}

/// The first of these keys that is there.
fn number(keys: &GeoKeyDirectory, choices: &[u16]) -> Option<f64> {
    choices.iter().find_map(|&key| keys.get_double(key)?.first().copied())
}

fn proj_string(keys: &GeoKeyDirectory, projection: Option<String>) -> Option<String> {
    let in_degrees = keys.get_short(geokeys::GEOG_ANGULAR_UNITS).is_none_or(|unit| unit == DEGREE);
    let from_greenwich = number(keys, &[PRIME_MERIDIAN]).is_none_or(|longitude| longitude == 0.0);
    (in_degrees && from_greenwich).then_some(format!("{} {} +type=crs", projection?, datum(keys)?))
}

fn datum(keys: &GeoKeyDirectory) -> Option<String> {
    let epsg = code(keys, geokeys::GEODETIC_CRS_TYPE).or(code(keys, geokeys::GEODETIC_DATUM));
    match epsg {
        Some(4326 | 6326) => return Some("+datum=WGS84".into()),
        Some(4269 | 6269) => return Some("+datum=NAD83".into()),
        Some(4267 | 6267) => return Some("+datum=NAD27".into()),
        _ => {}
    }
    let major = number(keys, &[ELLIPSOID_MAJOR])?;
    let mut datum = match number(keys, &[INVERSE_FLATTENING]).filter(|&inverse| inverse > 0.0) {
        Some(inverse) => format!("+a={major} +rf={inverse}"),
        None => format!("+a={major} +b={}", number(keys, &[ELLIPSOID_MINOR]).unwrap_or(major)),
    };
    if let Some(shift) = keys.get_double(SHIFT_TO_WGS84) {
        let shift: Vec<_> = shift.iter().map(f64::to_string).collect();
        datum += &format!(" +towgs84={}", shift.join(","));
    } else if epsg.is_some() && major != 6_378_137.0 {
        // A datum on an older ellipsoid lies up to hundreds of metres off, by a shift not stated.
        return None;
    }
    Some(datum)
}

fn projection(keys: &GeoKeyDirectory) -> Option<String> {
    let metres = match keys.get_short(geokeys::PROJ_LINEAR_UNITS) {
        None | Some(9001) => 1.0,
        Some(9002) => 0.3048,
        Some(9003) => 1200.0 / 3937.0,
        Some(9036) => 1000.0,
        Some(_) => number(keys, &[UNIT_SIZE])?,
    };
    let method = match code(keys, geokeys::PROJECTION) {
        Some(code @ 16001..=16060) => format!("utm +zone={}", code - 16000),
        Some(code @ 16101..=16160) => format!("utm +zone={} +south", code - 16100),
        _ => {
            let [longitude, x, y] =
                [LONGITUDES, EASTINGS, NORTHINGS].map(|key| number(keys, key).unwrap_or(0.0));
            format!("{} +lon_0={longitude} +x_0={} +y_0={}", method(keys)?, x * metres, y * metres)
        }
    };
    Some(format!("+proj={method} +to_meter={metres}"))
}

/// A projection's name, with its latitudes and scale.
fn method(keys: &GeoKeyDirectory) -> Option<String> {
    let (latitude, scale) =
        (number(keys, LATITUDES).unwrap_or(0.0), number(keys, SCALES).unwrap_or(1.0));
    let (first, second) = (number(keys, &[FIRST_PARALLEL]), number(keys, &[SECOND_PARALLEL]));
    let centred = |name| format!("{name} +lat_0={latitude}");
    let scaled = |name| format!("{} +k_0={scale}", centred(name));
    let conic = |name| Some(format!("{} +lat_1={} +lat_2={}", centred(name), first?, second?));
    let true_at_parallel = |name| format!("{} +lat_ts={}", centred(name), first.unwrap_or(0.0));
    Some(match keys.get_short(geokeys::PROJ_COORD_TRANS)? {
        1 => scaled("tmerc"),
        7 if first.is_some() => true_at_parallel("merc"),
        7 => scaled("merc"),
        8 => conic("lcc")?,
        9 => format!("{} +lat_1={latitude}", scaled("lcc")),
        10 => centred("laea"),
        11 => conic("aea")?,
        12 => centred("aeqd"),
        13 => conic("eqdc")?,
        14 => scaled("stere"),
        15 if latitude.abs() == 90.0 => scaled("stere"),
        15 => format!("stere +lat_0={} +lat_ts={latitude}", 90_f64.copysign(latitude)),
        16 => scaled("sterea"),
        17 => true_at_parallel("eqc"),
        18 => centred("cass"),
        21 => centred("ortho"),
        22 => centred("poly"),
        23 => "robin".into(),
        24 => "sinu".into(),
        28 => true_at_parallel("cea"),
        _ => return None,
    })
}
