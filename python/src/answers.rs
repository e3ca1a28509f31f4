//! One request at a time.

use carom_client::tools::Picture;
use carom_shared::requests::{self, Answerer, Request};
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;

use crate::errors::bad_value;

fn answer(py: Python<'_>, answerer: Answerer, request: &str) -> PyResult<String> {
    let mut text = Vec::new();
    py.detach(|| answerer(request.as_bytes(), &mut text)).map_err(bad_value)?;
    String::from_utf8(text).map_err(bad_value)
}

#[pyfunction]
pub(crate) fn simulate(py: Python<'_>, request: &str) -> PyResult<String> {
    answer(py, requests::simulate, request)
}

#[pyfunction]
pub(crate) fn solve(py: Python<'_>, request: &str) -> PyResult<String> {
    answer(py, requests::solve, request)
}

#[pyfunction]
pub(crate) fn hint(py: Python<'_>, request: &str) -> PyResult<String> {
    answer(py, requests::hint, request)
}

#[pyfunction]
pub(crate) fn draw(request: &str) -> PyResult<String> {
    let request = Request::read(request.as_bytes()).map_err(bad_value)?;
    Ok(Picture::new(request.layout, request.terms, request.shot().map_err(bad_value)?).to_string())
}

/// Fills `out` with each ball's place, velocity and spin at each time: seven numbers for each.
#[pyfunction]
pub(crate) fn states(py: Python<'_>, request: &str, t_s: PyBuffer<f64>, out: PyBuffer<f64>) -> PyResult<()> {
    let request = Request::read(request.as_bytes()).map_err(bad_value)?;
    let run = request.terms.play(&request.layout, request.shot().map_err(bad_value)?);
    let mut numbers = Vec::with_capacity(out.item_count());
    for t_s in t_s.to_vec(py)? {
        for state in request.layout.balls_mm().iter().filter_map(|(ball, _)| run.state_at(ball, t_s)) {
            numbers.extend(state.at_mm.into_iter().chain(state.v_mps).chain(state.spin_radps));
        }
    }
    out.copy_from_slice(py, &numbers)
}
