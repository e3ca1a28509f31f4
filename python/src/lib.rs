//! `carom._carom`, the native part of the Python package. Requests and answers cross as JSON, and arrays as buffers.
//!
//! No thread that is started here ever enters Python, so the interpreter can exit at any moment.

mod address;
mod answers;
mod batch;
mod chooser;
mod errors;
mod news;
mod record;
mod rules;
mod series;
mod visit;

#[pyo3::pymodule]
mod _carom {
    #[pymodule_export]
    use crate::answers::{draw, hint, simulate, solve, states};
    #[pymodule_export]
    use crate::batch::{Batch, core_count};
    #[pymodule_export]
    use crate::errors::Refused;
    #[pymodule_export]
    use crate::record::{fetch_record, record_rows};
    #[pymodule_export]
    use crate::series::play_series;
    #[pymodule_export]
    use crate::visit::Visit;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
