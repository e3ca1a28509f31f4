//! Many shots under one request.

use std::thread::available_parallelism;

use carom_shared::carom::{Ball, Layout, Places, Shot, WrittenShot};
use carom_shared::requests::{Request, RequestError};
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use serde_json::json;

use crate::errors::bad_value;

/// A request that has been read once, for any number of threads to play rows under.
#[pyclass(frozen, module = "carom._carom")]
pub(crate) struct Batch {
    request: Request,
    /// Those on the table, in the order of the arrays.
    balls: Vec<Ball>,
    /// It has the stroke, and each row fills in the rest.
    blank: WrittenShot,
}

/// Shots, layouts, elevations and seeds, as arrays with equally many rows.
type Given = (PyBuffer<f64>, Option<PyBuffer<f64>>, Option<PyBuffer<f64>>, Option<PyBuffer<u64>>);
/// Whether each scored, where the balls stopped, and the digests.
type Wanted = (PyBuffer<u8>, PyBuffer<f64>, PyBuffer<u64>);

/// A copy of the arrays, which another Python thread could otherwise change. An optional one may be empty.
struct Rows {
    shots: Vec<f64>,
    balls_mm: Vec<f64>,
    elevations_deg: Vec<f64>,
    seeds: Vec<u64>,
}

struct Played {
    scored: Vec<u8>,
    rest_mm: Vec<[f64; 2]>,
    digests: Vec<u64>,
}

#[pymethods]
impl Batch {
    #[new]
    fn new(request: &str, stroke: &str) -> PyResult<Self> {
        let request = Request::read(request.as_bytes()).map_err(bad_value)?;
        if request.has_shot() {
            return Err(bad_value("the request must have no shot, because the shots are given as rows"));
        }
        let blank = serde_json::from_value(json!({ "aim_deg": 0, "stroke": stroke }))
            .map_err(|cause| bad_value(format!("stroke cannot be read: {cause}")))?;
        let balls = request.layout.balls_mm().iter().map(|(ball, _)| ball).collect();
        Ok(Self { request, balls, blank })
    }

    #[getter]
    fn balls(&self) -> Vec<String> {
        self.balls.iter().map(Ball::to_string).collect()
    }

    #[getter]
    fn size_mm(&self) -> [f64; 2] {
        self.request.layout.table().size_mm()
    }

    #[getter]
    fn radius_mm(&self) -> f64 {
        self.request.layout.table().ball_radius_mm()
    }

    /// Plays the rows on this thread, without the GIL. `first_row` is for naming a row that is at fault.
    fn play(&self, py: Python<'_>, first_row: usize, given: Given, wanted: Wanted) -> PyResult<()> {
        let (shots, balls_mm, elevations_deg, seeds) = given;
        let rows = Rows {
            shots: shots.to_vec(py)?,
            balls_mm: balls_mm.map_or(Ok(Vec::new()), |array| array.to_vec(py))?,
            elevations_deg: elevations_deg.map_or(Ok(Vec::new()), |array| array.to_vec(py))?,
            seeds: seeds.map_or(Ok(Vec::new()), |array| array.to_vec(py))?,
        };
        let played = py
            .detach(|| self.play_all(&rows))
            .map_err(|(row, cause)| bad_value(format!("row {}: {cause}", first_row + row)))?;
        wanted.0.copy_from_slice(py, &played.scored)?;
        wanted.1.copy_from_slice(py, played.rest_mm.as_flattened())?;
        wanted.2.copy_from_slice(py, &played.digests)
    }
}

impl Batch {
    fn play_all(&self, rows: &Rows) -> Result<Played, (usize, RequestError)> {
        let (count, mut request, mut contacts) = (rows.shots.len() / 4, self.request.clone(), Vec::new());
        let mut played = Played {
            scored: Vec::with_capacity(count),
            rest_mm: Vec::with_capacity(count * self.balls.len()),
            digests: Vec::with_capacity(count),
        };
        for row in 0..count {
            let shot = self.set_up(&mut request, rows, row).map_err(|cause| (row, cause))?;
            let (scored, rest, digest) = request.play(shot, &mut contacts);
            let Places { white, yellow, red1, red2 } = rest.balls_mm();
            for at_mm in [white, yellow, red1, red2].into_iter().flatten() {
                played.rest_mm.push(*at_mm);
            }
            played.scored.push(scored.into());
            played.digests.push(digest.bits());
        }
        Ok(played)
    }

    /// Gives the request this row's layout and seed, and gives the row's shot as it is played.
    fn set_up(&self, request: &mut Request, rows: &Rows, row: usize) -> Result<Shot, RequestError> {
        let width = 2 * self.balls.len();
        if let Some(numbers) = rows.balls_mm.get(row * width..(row + 1) * width) {
            // Field by field, which is faster than collecting them.
            let (mut given, on_table) =
                (numbers.as_chunks().0.iter().copied(), self.request.layout.balls_mm());
            let mut next = |is_on: &Option<[f64; 2]>| is_on.and_then(|_| given.next());
            let places = Places {
                white: next(&on_table.white),
                yellow: next(&on_table.yellow),
                red1: next(&on_table.red1),
                red2: next(&on_table.red2),
            };
            request.layout = Layout::new(request.layout.table(), places)?;
        }
        request.error_seed = rows.seeds.get(row).copied().or(self.request.error_seed);
        let mut shot = self.blank;
        [shot.aim_deg, shot.power_pct, shot.side, shot.top] = rows.shots.as_chunks().0[row];
        shot.elevation_deg = rows.elevations_deg.get(row).copied().unwrap_or(0.0);
        request.checked(Shot::try_from(shot)?)
    }
}

/// Unlike `os.cpu_count`, it knows of a container's limit.
#[pyfunction]
pub(crate) fn core_count() -> usize {
    available_parallelism().map_or(1, usize::from)
}
