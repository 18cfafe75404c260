//! The calls on label maps. Each sizes its workspace first, which refuses an absurd count before
//! any output is made for it.

use crate::arrays::{Array, Output, dense, filled, shape_of, values};
use crate::errors::refusal;
use crate::label_map::{Count, check, read, run, run_with_classes, with_count};
use crate::scalars::{OUTLINES, POOLINGS, whole};
use crate::workspace;
use numpy::PyUntypedArrayMethods;
use pyo3::prelude::*;
use pyo3::types::{PySlice, PyTuple};
use superpix::analysis::{self, Adjacency, Canvas, Contrast, Point, Region, Ring, Statistics};
use superpix::limits::MAX_REGIONS;
use superpix::{Error, Status};

#[pyfunction]
pub fn count_regions(labels: &Array<'_>) -> PyResult<usize> {
    Ok(read(labels, None)?.count)
}

/// The fields of `analysis.Statistics`.
#[pyfunction]
pub fn statistics<'py>(
    labels: &Array<'py>,
    image: Option<&Array<'py>>,
    count: Count<'_, 'py>,
) -> PyResult<Vec<Array<'py>>> {
    let (py, map, axes) = (labels.py(), read(labels, count)?, labels.ndim());
    let samples = image.map(|image| values(image, axes)).transpose()?;
    let channels = samples.map_or(0, |samples| samples.channels);
    let size = check(&map, analysis::statistics_workspace_size(&map, channels))?;
    let has_channels = image.is_none_or(|image| image.ndim() > axes);
    let table = || Output::new(py, &[map.count, channels][..1 + usize::from(has_channels)]);
    let mut tables = [table()?, table()?, table()?, table()?];
    let mut records = Output::<u64>::new(py, &[map.count, size_of::<Region>() / 8])?;
    let regions: &mut [Region] = bytemuck::cast_slice_mut(records.slice());

    let [means, variances, minima, maxima] = tables.each_mut().map(|table| Some(table.slice()));
    let outputs = Statistics { regions: Some(regions), means, variances, minima, maxima };
    run(py, &map, size, |workspace| analysis::statistics(&map, samples, workspace, outputs))?;
    let mut fields =
        if axes == 2 { geometry::<2>(py, regions) } else { geometry::<3>(py, regions) }?;
    fields.extend(tables.map(Output::into_array));
    Ok(fields)
}

/// The areas, starts, ends, centroids and covariance matrices, with their axes in NumPy's order.
fn geometry<'py, const AXES: usize>(
    py: Python<'py>,
    regions: &[Region],
) -> PyResult<Vec<Array<'py>>> {
    /// Where a `Region` keeps the covariance of two of x, y and z.
    const MOMENTS: [[usize; 3]; 3] = [[0, 3, 5], [3, 1, 4], [5, 4, 2]];
    fn turned<T, const AXES: usize>(along: impl Fn(usize) -> T) -> [T; AXES] {
        std::array::from_fn(|axis| along(AXES - 1 - axis))
    }
    fn column<T: bytemuck::Pod, Row: bytemuck::Pod>(
        regions: &[Region],
        row: impl Fn(&Region) -> Row,
    ) -> impl FnOnce(&mut [T]) {
        move |all| {
            bytemuck::cast_slice_mut(all)
                .iter_mut()
                .zip(regions)
                .for_each(|(to, from)| *to = row(from))
        }
    }
    let sides = [regions.len(), AXES, AXES];
    let moments = |region: &Region| {
        turned::<_, AXES>(|a| turned::<_, AXES>(|b| region.moments[MOMENTS[a][b]]))
    };
    Ok(vec![
        filled::<i64>(py, &sides[..1], column(regions, |region| region.area))?,
        filled::<i32>(
            py,
            &sides[..2],
            column(regions, |region| turned::<_, AXES>(|axis| region.start[axis])),
        )?,
        filled::<i32>(
            py,
            &sides[..2],
            column(regions, |region| turned::<_, AXES>(|axis| region.end[axis])),
        )?,
        filled::<f64>(
            py,
            &sides[..2],
            column(regions, |region| turned::<_, AXES>(|axis| region.centroid[axis])),
        )?,
        filled::<f64>(py, &sides, column(regions, moments))?,
    ])
}

#[pyfunction]
pub fn pool<'py>(
    labels: &Array<'py>,
    features: &Array<'py>,
    pooling: &Bound<'py, PyAny>,
    count: Count<'_, 'py>,
) -> PyResult<Array<'py>> {
    let (py, map, axes) = (labels.py(), read(labels, count)?, labels.ndim());
    let (samples, pooling) = (values(features, axes)?, POOLINGS.find("pooling", pooling)?);
    let (sides, channels) = features.shape().split_at(axes.min(features.ndim()));
    let shape = shape_of(sides)?;
    let size = check(&map, analysis::pool_workspace_size(&map, samples.channels))?;
    let mut output = Output::new(py, &[&[map.count], channels].concat())?;
    let pooled = output.slice();
    run(py, &map, size, |workspace| {
        analysis::pool(&map, samples, shape, pooling, workspace, pooled)
    })?;
    Ok(output.into_array())
}

/// `background` is one row of `values`.
#[pyfunction]
pub fn paint<'py>(
    labels: &Array<'py>,
    values: &Array<'py>,
    background: &Array<'py>,
) -> PyResult<Array<'py>> {
    let map = with_count(labels, values.shape().first().copied().unwrap_or(0))?;
    let sides = [labels.shape(), background.shape()].concat();
    let mut output = Output::<u8>::of_type(values.dtype(), &sides)?;
    let (values, background, painted) = (dense(values)?, dense(background)?, output.slice());
    check(&map, labels.py().detach(|| analysis::paint_with(&map, values, background, painted)))?;
    Ok(output.into_array())
}

#[pyfunction]
pub fn majority<'py>(
    labels: &Array<'py>,
    classes: &Array<'py>,
    count: Count<'_, 'py>,
) -> PyResult<Array<'py>> {
    let (py, map) = (labels.py(), read(labels, count)?);
    let mut output = Output::new(py, &[map.count.min(MAX_REGIONS)])?;
    let winners = output.slice();
    run_with_classes(&map, classes, analysis::majority_workspace_size, |classes, workspace| {
        analysis::majority(&map, classes, workspace, winners)
    })?;
    Ok(output.into_array())
}

#[pyfunction]
pub fn snap<'py>(
    labels: &Array<'py>,
    classes: &Array<'py>,
    count: Count<'_, 'py>,
) -> PyResult<Array<'py>> {
    let (py, map) = (labels.py(), read(labels, count)?);
    let mut output = Output::new(py, labels.shape())?;
    let snapped = output.slice();
    run_with_classes(&map, classes, analysis::majority_workspace_size, |classes, workspace| {
        analysis::snap(&map, classes, workspace, snapped)
    })?;
    Ok(output.into_array())
}

/// The number of entries, and the fields of `analysis.Adjacency` with room for at least those.
#[pyfunction]
pub fn adjacency<'py>(
    labels: &Array<'py>,
    image: Option<&Array<'py>>,
    edge_map: Option<&Array<'py>>,
    count: Count<'_, 'py>,
) -> PyResult<(usize, [Array<'py>; 5])> {
    let (py, map, axes) = (labels.py(), read(labels, count)?, labels.ndim());
    let contrast = match (image, edge_map) {
        (Some(image), _) => Contrast::Difference(values(image, axes)?),
        (None, Some(edges)) => Contrast::EdgeMap(values(edges, axes)?.view),
        (None, None) => Contrast::None,
    };
    // Connected regions fit the first guess. Otherwise the library says what does.
    let mut capacity = map.count.saturating_mul(if axes == 2 { 6 } else { 18 });
    loop {
        let size = check(&map, analysis::adjacency_workspace_size(&map, capacity))?;
        let mut offsets = Output::new(py, &[map.count + 1])?;
        let (mut neighbours, mut lengths) =
            (Output::new(py, &[capacity])?, Output::new(py, &[capacity])?);
        let (mut contrasts, mut affinities) =
            (Output::new(py, &[capacity])?, Output::new(py, &[capacity])?);
        let outputs = Adjacency {
            offsets: offsets.slice(),
            neighbours: neighbours.slice(),
            lengths: Some(lengths.slice()),
            contrasts: Some(contrasts.slice()),
            affinities: Some(affinities.slice()),
        };
        match workspace::run(py, size, |bytes| analysis::adjacency(&map, contrast, bytes, outputs))?
        {
            Err(Error { status: Status::OutputTooSmall, amount: Some(needed) }) => {
                capacity = needed as usize
            }
            entries => {
                let [offsets, neighbours, lengths] =
                    [offsets, neighbours, lengths].map(Output::into_array);
                let [contrasts, affinities] = [contrasts, affinities].map(Output::into_array);
                return Ok((
                    check(&map, entries)?,
                    [offsets, neighbours, lengths, contrasts, affinities],
                ));
            }
        }
    }
}

/// The offsets, room for every pixel, and how many are not masked.
#[pyfunction]
pub fn members<'py>(
    labels: &Array<'py>,
    count: Count<'_, 'py>,
) -> PyResult<(Array<'py>, Array<'py>, usize)> {
    let (py, map) = (labels.py(), read(labels, count)?);
    let mut offsets = Output::new(py, &[map.count.min(MAX_REGIONS) + 1])?;
    let mut pixels = Output::new(py, &[labels.len()])?;
    let lists = (offsets.slice(), pixels.slice());
    let valid = check(&map, py.detach(|| analysis::members(&map, lists.0, lists.1)))?;
    Ok((offsets.into_array(), pixels.into_array(), valid))
}

#[pyfunction]
pub fn boundary_mask<'py>(labels: &Array<'py>, style: &Bound<'py, PyAny>) -> PyResult<Array<'py>> {
    // With no array for each region, the greatest count spares finding the largest label.
    let (map, style) = (with_count(labels, MAX_REGIONS)?, OUTLINES.find("style", style)?);
    let mut output = Output::new(labels.py(), labels.shape())?;
    let mask = output.slice();
    check(&map, labels.py().detach(|| analysis::boundary_mask(&map, style, mask)))?;
    Ok(output.into_array())
}

/// Draws on `picture`. `colour` is one of its pixels.
#[pyfunction]
pub fn overlay<'py>(
    labels: &Array<'py>,
    picture: Array<'py>,
    colour: &Array<'py>,
    style: &Bound<'py, PyAny>,
) -> PyResult<()> {
    let (map, style) = (with_count(labels, MAX_REGIONS)?, OUTLINES.find("style", style)?);
    let size = check(&map, analysis::overlay_workspace_size(&map))?;
    let (colour, mut picture) = (dense::<u8>(colour)?, Output::reuse(picture)?);
    let canvas = Canvas { bytes: picture.slice(), row_stride: map.shape.width * colour.len() };
    run(labels.py(), &map, size, |workspace| {
        analysis::overlay(&map, style, colour, workspace, canvas)
    })
}

/// A named tuple of this `kind` for each piece. Its rings are views of one array.
#[pyfunction]
pub fn polygons<'py>(
    labels: &Array<'py>,
    count: Count<'_, 'py>,
    kind: &Bound<'py, PyAny>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let (py, map) = (labels.py(), read(labels, count)?);
    let size = check(&map, analysis::polygons_workspace_size(&map))?;
    let most = check(&map, py.detach(|| analysis::polygon_max_sizes(&map)))?;
    // Little of the room is ever touched, since NumPy does not clear it.
    let mut rings =
        Output::<usize>::new(py, &[most.rings, size_of::<Ring>() / size_of::<usize>()])?;
    let mut points = Output::<i32>::new(py, &[most.points, 2])?;
    let rings: &mut [Ring] = bytemuck::cast_slice_mut(rings.slice());
    let points: &mut [Point] = bytemuck::cast_slice_mut(points.slice());
    let used = run(py, &map, size, |workspace| analysis::polygons(&map, workspace, rings, points))?;

    let points: &[i32] = bytemuck::cast_slice(&points[..used.points]);
    let points = filled(py, &[used.points, 2], |all| all.copy_from_slice(points))?;
    let view = |ring: &Ring| {
        points.get_item(PySlice::new(
            py,
            ring.first as isize,
            (ring.first + ring.length) as isize,
            1,
        ))
    };
    // A named tuple's own constructor is written in Python, and would take longer than the rest.
    let make = py.get_type::<PyTuple>().getattr("__new__")?;
    let polygon = |rings: &[Ring]| {
        let holes = rings[1..].iter().map(view).collect::<PyResult<Vec<_>>>()?;
        make.call1((kind, (rings[0].region, view(&rings[0])?, holes)))
    };
    rings[..used.rings].chunk_by(|_, next| next.is_hole == 1).map(polygon).collect()
}

#[pyfunction]
pub fn repair<'py>(
    labels: &Array<'py>,
    min_area: &Bound<'py, PyAny>,
    min_percent: &Bound<'py, PyAny>,
) -> PyResult<Array<'py>> {
    let (py, map) = (labels.py(), with_count(labels, MAX_REGIONS)?);
    let (area, percent) = (whole("min_area", min_area)?, whole("min_percent", min_percent)?);
    let size = check(&map, analysis::repair_workspace_size(map.shape))?;
    let mut output = Output::new(py, labels.shape())?;
    let repaired = output.slice();
    let outcome = workspace::run(py, size, |workspace| {
        repaired.copy_from_slice(map.labels);
        analysis::repair(repaired, map.shape, area, percent, workspace)
    })?;
    if let Err(error @ Error { status: Status::Option, .. }) = outcome {
        return Err(refusal(error, &format!("got min_percent={percent}, which runs up to 100")));
    }
    check(&map, outcome).map(|_| output.into_array())
}
